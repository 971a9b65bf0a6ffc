"""Celery's workers and scheduler as threads, in the server's process or in `lapse worker`."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from celery import beat
from django.conf import settings

from dashboard import presence
from dashboard.alerts.outbox import SENDING_THREADS
from dashboard.celery import app, new_app

logger = logging.getLogger(__name__)

# Each queue has a worker of its own, so that none can hold up another. Analysis scales by adding processes.
POOLS: dict[str, dict[str, object]] = {
    "analysis": {"pool": "solo"},
    "dispatch": {"pool": "solo"},
    "deliveries": {"pool": "threads", "concurrency": SENDING_THREADS},
    "upkeep": {"pool": "solo"},
}
WATCH_SECONDS = 1.5

_NAME = secrets.token_hex(8)


def run(*, scheduler: bool = True) -> NoReturn:
    """A part that stops is started again, since nothing else may be watching this process."""
    app.loader.import_default_modules()
    makers: dict[str, Callable[[], Callable[[], None]]] = {queue: partial(_worker, queue) for queue in POOLS}
    if scheduler:
        makers["scheduler"] = _scheduler
    threads: dict[str, threading.Thread] = {}
    while True:
        stopped = [name for name in makers if name not in threads or not threads[name].is_alive()]
        for name in stopped:
            if name in threads:
                logger.error("The worker's %s thread has stopped, and is started again.", name)
            threads[name] = threading.Thread(target=makers[name](), name=name, daemon=True)
        for name in stopped:
            threads[name].start()
        if settings.REDIS_URL:
            presence.announce(_NAME, [presence.WORKER, presence.SCHEDULER] if scheduler else [presence.WORKER])
        time.sleep(WATCH_SECONDS)


def _worker(queue: str) -> Callable[[], None]:
    # The choice of queues belongs to an app, so each worker needs its own.
    own_app, queues = new_app(), [queue]
    if queue == "analysis" and settings.REDIS_URL:
        own_queue = presence.queue_of(_NAME)
        own_app.amqp.queues.add(own_queue)
        queues.append(own_queue.name)
    worker = own_app.WorkController(
        hostname=f"{queue}@lapse",
        queues=queues,
        use_eventloop=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        **POOLS[queue],
    )
    return worker.start


def _scheduler() -> Callable[[], None]:
    # The default scheduler would keep a file in the working folder.
    return beat.Service(app, scheduler_cls=beat.Scheduler).start
