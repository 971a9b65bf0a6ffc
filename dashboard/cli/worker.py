from typing import Annotated

import typer

from dashboard import bootstrap
from dashboard.cli.database import fail, open_database


def worker(
    scheduler: Annotated[bool, typer.Option(help="Also run the scheduler. One is enough, and more do no harm.")] = True,
) -> None:
    """Analyse sessions and deliver alerts, for web processes that share its database and Redis."""
    open_database()
    from django.conf import settings
    from django.db import connection

    from dashboard import workers

    if not settings.REDIS_URL:
        fail("set LAPSE_REDIS_URL. Without Redis, `lapse serve` runs its own worker.")
    connection.close()
    bootstrap.exit_on_signals()
    print("The worker is running.", flush=True)
    workers.run(scheduler=scheduler)
