"""Brings a session's findings up to date with what is stored."""

import threading
import time
from datetime import timedelta

from cachetools import LRUCache, TTLCache
from django.db.models import F, QuerySet
from django.utils import timezone

from dashboard import db, live
from dashboard.agent_sessions.models import Session
from dashboard.findings.progress import Progress, past_changed
from dashboard.findings.results import Results
from memory_core.detectors.registry import VERSION

# An alert cannot be recalled, so a missing turn gets this long to arrive.
GAP_WAIT = timedelta(seconds=2)
# After analysing a session again from its start, rest this many times as long: a burst costs one pass, not one each.
REPLAY_REST = 3
RETRY_SECONDS = 60
# What the analyses in memory may weigh together. One that is dropped is rebuilt from the database.
CACHE_BYTES = 128 * 1024 * 1024

_cache: LRUCache[str, Progress] = LRUCache(CACHE_BYTES, lambda progress: min(progress.weight, CACHE_BYTES // 2))
_resting_until: TTLCache[str, float] = TTLCache(10_000, ttl=600)
_one_at_a_time = threading.Lock()


def analyze_again(sessions: QuerySet[Session]) -> int:
    """Have these sessions analysed from their start, as after a change to settings or detectors."""
    with db.writing():
        db.lock_projects(sessions.values_list("project_id", flat=True).distinct())
        return sessions.update(revision=F("revision") + 1, reset_revision=F("revision") + 1)


def analyze(session_id: int) -> None:
    with _one_at_a_time, db.holding(db.Lock.ANALYSIS, session_id) as is_mine:
        session = Session.objects.filter(pk=session_id).first() if is_mine else None
        if not session or session.analyzed:
            return
        try:
            _advance(session)
        except db.UNAVAILABLE:
            raise
        except Exception:
            _resting_until[session.public_id] = time.monotonic() + RETRY_SECONDS
            raise


def _advance(session: Session) -> None:
    started = time.thread_time()
    is_reset = session.reset_revision > session.analyzed_revision or session.detector_version != VERSION
    rewrite = is_reset or past_changed(session, session.analyzed_revision, session.analyzed_turn)
    # Taken out while in use, so that a failure leaves no half-fed analysis behind.
    progress = _cache.pop(session.public_id, None)
    if not progress or rewrite or not progress.is_current(session):
        if _resting_until.get(session.public_id, 0) > time.monotonic():
            return
        progress = Progress.begin(session)
    results = Results(session, progress, rewrite=rewrite, is_reset=is_reset)
    is_complete = _feed(progress, session, results)
    progress.revision = session.revision
    if is_complete or progress.turn > results.stored_up_to:
        if not results.save(is_complete):
            return
        live.publish(session.project_id, {"event": "session", "session": session.public_id, "turn": progress.turn})
    _cache[session.public_id] = progress
    if rewrite and session.analyzed_turn:
        _resting_until[session.public_id] = time.monotonic() + REPLAY_REST * (time.thread_time() - started)


def _feed(progress: Progress, session: Session, results: Results) -> bool:
    """Returns False where it stopped to wait for a missing turn."""
    for stored in progress.reader.after(progress.turn):
        number = stored.frame.number
        follows_gap = number > progress.turn + 1 and number > session.analyzed_turn
        if follows_gap and timezone.now() - stored.received < GAP_WAIT:
            return False
        results.add(stored.id, *progress.feed(stored))
    return True
