"""Wakes the workers. A burst becomes a few tasks, and a slow broker never delays an acknowledgement."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from django.conf import settings

from dashboard import db, presence

logger = logging.getLogger(__name__)

# The first wake-up goes at once. Those that follow within this time go together.
INTERVAL_SECONDS = 0.2
SESSIONS_PER_TASK = 10
# The sweep sends a wake-up again, so an old one is of no use.
LIFETIME_SECONDS = 5

_sessions: set[int] = set()
_alerts = threading.Event()
_changed = threading.Condition()


def analysis(session_ids: Collection[int]) -> None:
    with _changed:
        _sessions.update(session_ids)
        _notify()


def alerts() -> None:
    with _changed:
        _alerts.set()
        _notify()


def _notify() -> None:
    _sender()
    _changed.notify()


@cache
def _sender() -> threading.Thread:
    thread = threading.Thread(target=_send_forever, name="wake-ups", daemon=True)
    thread.start()
    return thread


def _send_forever() -> None:
    while True:
        with _changed:
            _changed.wait_for(lambda: _sessions or _alerts.is_set())
            session_ids, has_alerts = list(_sessions), _alerts.is_set()
            _sessions.clear()
            _alerts.clear()
        try:
            _send(session_ids, has_alerts)
        except Exception as error:
            logger.warning("The broker is away (%s). The sweep will start this work.", type(error).__name__)
        time.sleep(INTERVAL_SECONDS)


def _send(session_ids: list[int], has_alerts: bool) -> None:
    from dashboard.celery import app

    if has_alerts:
        app.send_task("dashboard.alerts.tasks.dispatch", expires=LIFETIME_SECONDS)
    for queue, own in _by_queue(session_ids):
        for ids in db.chunks(own, SESSIONS_PER_TASK):
            app.send_task("dashboard.findings.tasks.analyze", [ids], queue=queue, expires=LIFETIME_SECONDS)


def _by_queue(session_ids: list[int]) -> list[tuple[Any, list[int]]]:
    """With no worker running nothing is sent, as it would only pile up in Redis."""
    if not settings.REDIS_URL:
        return [(None, session_ids)]
    workers, shares = presence.running(presence.WORKER), defaultdict(list)
    for session_id in session_ids if workers else ():
        shares[presence.owner(session_id, workers)].append(session_id)
    return [(presence.queue_of(worker), own) for worker, own in shares.items()]
