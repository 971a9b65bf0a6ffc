"""Wakes the workers. A burst becomes a few tasks, and a slow broker never delays an acknowledgement."""

import logging
import threading
import time
from collections.abc import Collection
from functools import cache

from django.conf import settings

from dashboard import db, presence

logger = logging.getLogger(__name__)

# The first wake-up goes at once. Those that follow within this time go together.
INTERVAL_SECONDS = 0.1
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
    from dashboard.celery import app

    while True:
        with _changed:
            _changed.wait_for(lambda: _sessions or _alerts.is_set())
            tasks = [
                ("dashboard.findings.tasks.analyze", [ids]) for ids in db.chunks(list(_sessions), SESSIONS_PER_TASK)
            ]
            tasks += [("dashboard.alerts.tasks.dispatch", [])] * _alerts.is_set()
            _sessions.clear()
            _alerts.clear()
        try:
            # Without a worker they would only pile up in Redis.
            if settings.REDIS_URL and not presence.is_running(presence.WORKER):
                tasks = []
            for name, arguments in tasks:
                app.send_task(name, arguments, expires=LIFETIME_SECONDS)
        except Exception as error:
            logger.warning("The broker is away (%s). The sweep will start this work.", type(error).__name__)
        time.sleep(INTERVAL_SECONDS)
