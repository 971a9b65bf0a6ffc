"""The one place where events are written, whichever way they came in."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from cachetools import LRUCache
from django.utils import timezone

from dashboard import db
from dashboard.agent_sessions.models import Report, Session, session_path
from dashboard.ingest.catalog import Catalog
from dashboard.ingest.preparing import Prepared, Preparer
from dashboard.ingest.session_rows import OpenSession, create_session, find_session
from dashboard.ingest.turns import store_snapshot, unknown_base
from dashboard.problems import Problem
from memory_core.events import EvictionReport, RuleFiles, Snapshot
from memory_core.jsonio import Json, dumps

# Messages that the catalogs remember in all, at about 200 bytes each.
CATALOG_ENTRIES = 60_000

_REPORTS = db.Columns(Report, "session_id turn digest revision reason summary messages")


@dataclass(frozen=True, slots=True)
class Stored:
    created: bool
    session: str
    path: str
    turn: int | None = None
    tokens: int | None = None

    @property
    def status(self) -> int:
        return 201 if self.created else 200

    def document(self, base_url: str) -> Json:
        numbers = {name: value for name, value in (("turn", self.turn), ("tokens", self.tokens)) if value is not None}
        return {"session": self.session, **numbers, "url": base_url + self.path}


Outcome = Stored | Problem


@dataclass(frozen=True, slots=True)
class Request:
    """One request's events. Those that were refused before this point keep their places."""

    preparer: Preparer
    events: Sequence[Prepared | Problem]


class Store:
    """Used by one thread."""

    def __init__(self) -> None:
        self._catalogs: LRUCache[str, Catalog] = LRUCache(CATALOG_ENTRIES, lambda catalog: len(catalog.tokens) + 10)
        self._open: dict[tuple[int, str], OpenSession] = {}
        self._now = timezone.now()

    def write(self, requests: Sequence[Request]) -> tuple[list[list[Outcome]], list[int]]:
        """Commit the requests together. Returns each event's outcome, and the ids of the sessions that changed."""
        self._open, self._now = {}, timezone.now()
        with db.reconnecting(), db.writing():
            db.lock_projects(request.preparer.project.pk for request in requests)
            outcomes = [[self._outcome(event, request.preparer) for event in request.events] for request in requests]
            changed = [session for session in self._open.values() if session.changed]
            for session in changed:
                session.save()
        # Catalogs go back only after the commit, so none ever lists a row that was rolled back.
        for session in self._open.values():
            if len(session.catalog.tokens) < CATALOG_ENTRIES // 2:
                self._catalogs[session.row.public_id] = session.catalog
        return outcomes, [session.row.id for session in changed]

    def _outcome(self, prepared: Prepared | Problem, preparer: Preparer) -> Outcome:
        if isinstance(prepared, Problem):
            return prepared
        event, project_id = prepared.event, preparer.project.pk
        try:
            session = self._session(project_id, prepared)
            path = session_path(project_id, session.row.public_id)
            if isinstance(event, Snapshot):
                turn, created = store_snapshot(session, event, prepared, preparer, self._now)
                return Stored(created, event.session, path, turn.number, turn.tokens)
            if isinstance(event, EvictionReport):
                event = event if event.turn else replace(event, turn=session.number_of(event.before))
                return Stored(self._report(session, event, prepared.others, preparer), event.session, path, event.turn)
            return Stored(self._rule_files(session, event), event.session, path)
        except Problem as problem:
            return problem

    def _session(self, project_id: int, prepared: Prepared) -> OpenSession:
        event = prepared.event
        key = (project_id, event.session)
        if key not in self._open:
            row = find_session(*key)
            if not row and isinstance(event, Snapshot) and event.base is not None:
                raise unknown_base(event)
            row = row or create_session(*key, self._now)
            self._open[key] = OpenSession(row, self._catalogs.pop(row.public_id, Catalog(project_id, row.id)))
        return self._open[key]

    def _report(self, session: OpenSession, report: EvictionReport, digests: list[bytes], preparer: Preparer) -> bool:
        identity = hashlib.blake2b(dumps([report.reason, report.summary, digests]), digest_size=8).digest()
        if _REPORTS.select("session_id = %s AND turn = %s AND digest = %s", [session.row.id, report.turn, identity]):
            return False
        session.catalog.add(digests, preparer.body)
        ids = [session.catalog.ids[digest] for digest in digests]
        revision = session.next_revision(self._now, report.turn)
        _REPORTS.insert([(session.row.id, report.turn, identity, revision, report.reason, report.summary, ids)])
        return True

    def _rule_files(self, session: OpenSession, event: RuleFiles) -> bool:
        files, row = list(msgspec.to_builtins(event.files)), Session.objects.filter(pk=session.row.id)
        if row.values_list("rule_files", flat=True).get() == files:
            return False
        row.update(rule_files=files)
        session.next_revision(self._now, None)
        return True
