"""Deletes sessions, and the text that no other session holds, in transactions short enough not to stall ingest."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from dashboard import db, live
from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Holding, Message, Session
from dashboard.agent_sessions.windows import load_messages
from dashboard.search import index
from dashboard.search.terms import terms_of

MESSAGES_PER_BATCH = 200
SESSIONS_PER_RETENTION_RUN = 200


def delete_sessions(sessions: Iterable[Session]) -> int:
    count = 0
    for session in sessions:
        count += 1
        with db.writing():
            db.lock_projects([session.project_id])
            # The row is locked first, as analysis does, so that no analysis adds to what is being deleted.
            doomed = Session.objects.select_for_update().filter(pk=session.pk)
            held = list(Holding.objects.filter(session__in=list(doomed)).values_list("message_id", flat=True))
            doomed.delete()
        _delete_unheld(session.project_id, held)
        live.publish(session.project_id, {"event": "deleted", "session": session.public_id})
    if count:
        _scrub()
    return count


def with_subagents(session: Session) -> list[Session]:
    family = {session.name: session}
    generation = [session.name]
    while generation:
        children = session.project.sessions.filter(parent__in=generation).exclude(name__in=list(family))
        family |= (found := {child.name: child for child in children})
        generation = list(found)
    return list(family.values())


def delete_project(project: Project) -> None:
    # Without keys, nothing more arrives.
    with db.writing():
        project.keys.all().delete()
    while delete_sessions(project.sessions.all()[:SESSIONS_PER_RETENTION_RUN]):
        pass
    delete_leftovers(project)
    with db.writing():
        project.delete()


def apply_retention(project: Project) -> bool:
    """Deletes some of the sessions to which nothing has arrived for too long. Returns whether more may be due."""
    if not project.retention_days:
        return False
    expired = project.sessions.filter(updated__lt=timezone.now() - timedelta(days=project.retention_days))
    # Each is looked up again as its time comes, in case a turn has just arrived.
    due = list(expired.values_list("pk", flat=True)[:SESSIONS_PER_RETENTION_RUN])
    delete_sessions(session for pk in due for session in expired.filter(pk=pk))
    return len(due) == SESSIONS_PER_RETENTION_RUN


def delete_leftovers(project: Project) -> None:
    """Finishes a deletion that a crash cut short."""
    if ids := list(_unheld(Message.objects.filter(project=project)).values_list("pk", flat=True)):
        _delete_unheld(project.pk, ids)
        _scrub()


def _unheld(messages: QuerySet[Message]) -> QuerySet[Message]:
    return messages.filter(~Exists(Holding.objects.filter(message=OuterRef("pk"))))


def _delete_unheld(project_id: int, ids: list[int]) -> None:
    for chunk in db.chunks(ids, MESSAGES_PER_BATCH):
        unheld = _unheld(Message.objects.filter(pk__in=chunk)).values_list("pk", flat=True)
        terms = {pk: terms_of(message) for pk, message in load_messages(list(unheld.all())).items()}
        with db.writing():
            db.lock_projects([project_id])
            # A new session may have taken one up in the meantime.
            doomed = [pk for pk in unheld.all() if pk in terms]
            index.remove([(pk, terms[pk]) for pk in doomed])
            Message.objects.filter(pk__in=doomed).delete()


def _scrub() -> None:
    index.scrub()
    if db.is_sqlite():
        db.empty_journal()
