import time
from typing import Annotated

import typer

from dashboard.cli.database import fail, open_database


def worker(
    scheduler: Annotated[bool, typer.Option(help="Also run the scheduler. One is enough, and more do no harm.")] = True,
) -> None:
    """Analyse sessions and deliver alerts, for web processes that share its database and Redis."""
    open_database()
    from django.conf import settings

    from dashboard import workers

    if not settings.REDIS_URL:
        fail("set LAPSE_REDIS_URL. Without Redis, `lapse serve` runs its own worker.")
    threads = workers.start(scheduler=scheduler)
    print("The worker is running.", flush=True)
    while all(thread.is_alive() for thread in threads):
        time.sleep(1)
    fail("a part of the worker has stopped.")
