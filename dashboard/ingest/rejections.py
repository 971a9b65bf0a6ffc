"""Keeps recent refusals for the Connect page, so that a wrong set-up is never silent."""

import contextlib
import threading

from cachetools import TTLCache
from django.utils import timezone

from dashboard import db, live
from dashboard.accounts.models import Project
from dashboard.ingest.models import Rejection
from memory_core.text import clip

KEPT_PER_PROJECT = 50
_REASON_CHARS = 400
_PER_BURST = 20

# What was noted in the last few seconds, by project: a flood of bad requests must not become a flood of writes.
_bursts: TTLCache[int | None, set[tuple[str, str]]] = TTLCache(maxsize=1_000, ttl=10)
_guard = threading.Lock()


def note(project: Project | int | None, path: str, status: int, reason: str) -> None:
    """With a project's row, `reason` may quote the request, and is redacted."""
    project_id = project.pk if isinstance(project, Project) else project
    with _guard:
        noted = _bursts.setdefault(project_id, set())
        if (path, reason) in noted or len(noted) >= _PER_BURST:
            return
        noted.add((path, reason))
    if isinstance(project, Project):
        reason = project.redactor.text(reason)
    with contextlib.suppress(*db.UNAVAILABLE), db.reconnecting(), db.writing():
        Rejection.objects.create(
            project_id=project_id, time=timezone.now(), path=path, status=status, reason=clip(reason, _REASON_CHARS)
        )
        own = Rejection.objects.filter(project=project_id)
        own.filter(pk__in=list(own.values_list("pk", flat=True)[KEPT_PER_PROJECT:])).delete()
    if project_id:
        live.publish(project_id, {"event": "rejection"})
