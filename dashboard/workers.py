"""Celery's workers and scheduler as threads of the server, for the mode with no Redis."""

import threading

from celery import beat

from dashboard.celery import app, new_app

# Each queue has a worker of its own, so that none can hold up another.
POOLS: dict[str, dict[str, object]] = {
    "analysis": {"pool": "solo"},
    "dispatch": {"pool": "solo"},
    "deliveries": {"pool": "threads", "concurrency": 32},
    "upkeep": {"pool": "solo"},
}


def start_embedded() -> None:
    app.loader.import_default_modules()
    for name, pool in POOLS.items():
        # The choice of queues belongs to an app, so each worker needs its own.
        worker = new_app().WorkController(
            hostname=f"{name}@lapse",
            queues=[name],
            prefetch_multiplier=0,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            **pool,
        )
        threading.Thread(target=worker.start, name=name, daemon=True).start()
    beat.EmbeddedService(app, thread=True).start()
