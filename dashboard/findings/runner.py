"""Brings a session's findings up to date with what is stored."""

import threading
import time

from cachetools import LRUCache
from django.db.models import F, QuerySet

from dashboard import db, live, wakeups
from dashboard.agent_sessions.models import Session
from dashboard.findings.pacing import Pacing
from dashboard.findings.progress import Progress, past_changed
from dashboard.findings.results import Results
from dashboard.findings.shelf import Shelf
from memory_core.detectors.registry import VERSION

SLICE_SECONDS = 1

# Building this query with the ORM would cost more than analysing a turn.
_ONE_SESSION = f"SELECT * FROM {Session._meta.db_table} WHERE id = %s"

_shelf = Shelf()
_pacings: LRUCache[str, Pacing] = LRUCache(10_000)
_one_at_a_time = threading.Lock()


def analyze_again(sessions: QuerySet[Session]) -> int:
    """Have these sessions analysed from their start, as after a change to settings or detectors."""
    with db.writing():
        db.lock_projects(sessions.values_list("project_id", flat=True).distinct())
        return sessions.update(revision=F("revision") + 1, reset_revision=F("revision") + 1)


def analyze(session_id: int) -> None:
    with _one_at_a_time, db.holding(db.Lock.ANALYSIS, session_id) as is_mine:
        session = next(iter(Session.objects.raw(_ONE_SESSION, [session_id])), None) if is_mine else None
        if not session or session.analyzed:
            return
        pacing = _pacings.setdefault(session.public_id, Pacing())
        try:
            _advance(session, pacing)
        except db.UNAVAILABLE:
            raise
        except Exception:
            pacing.failed()
            raise


def _advance(session: Session, pacing: Pacing) -> None:
    started = time.thread_time()
    is_reset = session.reset_revision > session.analyzed_revision or session.detector_version != VERSION
    is_amended = past_changed(session, session.analyzed_revision, session.analyzed_turn)
    progress = _shelf.take(session.public_id)
    if not progress or is_reset or is_amended or not progress.is_current(session):
        if pacing.is_resting:
            return
        progress = Progress.begin(session)
    results = Results(session, progress, rewrite=is_reset or is_amended, is_reset=is_reset)
    is_complete = _feed(progress, session, results, pacing)
    progress.revision = session.revision
    if is_amended:
        newest_only = not past_changed(session, session.analyzed_revision, session.analyzed_turn - 1)
        pacing.passed_again(time.thread_time() - started, newest_only)
    elif progress.turn > session.analyzed_turn and session.amended_revision <= session.analyzed_revision:
        pacing.went_on_unamended()
    if is_complete or progress.turn > results.stored_up_to:
        if not results.save(is_complete):
            return
        live.publish(session.project_id, {"event": "session", "session": session.public_id, "turn": progress.turn})
    _shelf.put(session.public_id, progress)


def _feed(progress: Progress, session: Session, results: Results, pacing: Pacing) -> bool:
    """Returns False where it stopped to wait, or to let other sessions have their turn."""
    deadline = time.monotonic() + SLICE_SECONDS
    for stored in progress.reader.after(progress.turn):
        if pacing.waits_before(stored, progress.turn, session):
            return False
        # What was stored before is always brought up to date in one go.
        if progress.turn > session.analyzed_turn and time.monotonic() > deadline:
            wakeups.analysis([session.pk])
            return False
        results.add(stored.id, *progress.feed(stored))
    return True
