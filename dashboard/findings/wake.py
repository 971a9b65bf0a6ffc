"""Wakes analysis. A burst of turns becomes a few tasks, and a slow broker never delays an acknowledgement."""

import logging
import threading
import time
from collections.abc import Collection
from functools import cache

from dashboard import db

logger = logging.getLogger(__name__)

# The first wake-up goes at once. Those that follow within this time go together.
INTERVAL_SECONDS = 0.1
SESSIONS_PER_TASK = 10

_waiting: set[int] = set()
_changed = threading.Condition()


def sessions(ids: Collection[int]) -> None:
    if ids:
        with _changed:
            _sender()
            _waiting.update(ids)
            _changed.notify()


def send(ids: list[int], expires: float | None = None) -> None:
    from dashboard.celery import app

    for chunk in db.chunks(ids, SESSIONS_PER_TASK):
        app.send_task("dashboard.findings.tasks.analyze", [chunk], expires=expires)


@cache
def _sender() -> threading.Thread:
    thread = threading.Thread(target=_send_forever, name="wake", daemon=True)
    thread.start()
    return thread


def _send_forever() -> None:
    while True:
        with _changed:
            _changed.wait_for(lambda: _waiting)
            ids = list(_waiting)
            _waiting.clear()
        try:
            send(ids)
        except Exception as error:
            logger.warning("The broker is away (%s). The sweep will start this analysis.", type(error).__name__)
        time.sleep(INTERVAL_SECONDS)
