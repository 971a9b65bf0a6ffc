"""Celery's workers and scheduler as threads, in the server's process or in `lapse worker`."""

import threading

from celery import beat

from dashboard.celery import app, new_app

# Each queue has a worker of its own, so that none can hold up another. Analysis scales by adding processes.
POOLS: dict[str, dict[str, object]] = {
    "analysis": {"pool": "solo"},
    "dispatch": {"pool": "solo"},
    "deliveries": {"pool": "threads", "concurrency": 32},
    "upkeep": {"pool": "solo"},
}


def start(*, scheduler: bool = True) -> list[threading.Thread]:
    app.loader.import_default_modules()
    threads = []
    for name, pool in POOLS.items():
        # The choice of queues belongs to an app, so each worker needs its own.
        worker = new_app().WorkController(
            hostname=f"{name}@lapse",
            queues=[name],
            use_eventloop=False,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            **pool,
        )
        threads.append(threading.Thread(target=worker.start, name=name, daemon=True))
    if scheduler:
        threads.append(beat.EmbeddedService(app, thread=True))
    for thread in threads:
        thread.start()
    return threads
