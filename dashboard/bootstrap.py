"""Gets Django and the database ready for a command."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def load_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    django.setup()


def open_database() -> None:
    """Load Django and apply migrations. Any number of processes may do so at once."""
    load_django()
    from django.core.management import call_command

    # The first connection turns on WAL, which two processes cannot do at once.
    with _migration_lock():
        if unapplied_migrations():
            call_command("migrate", interactive=False, skip_checks=True, verbosity=0)
        _share_secret_key()


def unapplied_migrations() -> int:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def exit_on_signals() -> None:
    """Ctrl-C and SIGTERM end the process without waiting for its threads, whose work the database lists as due."""

    def leave(*_: object) -> None:
        sys.stdout.flush()
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)


def _share_secret_key() -> None:
    """Hosts that share a database must accept each other's sign-ins, so all take the key that the first generated."""
    from django.conf import settings

    from dashboard import db
    from dashboard.accounts.models import Installation

    if not db.is_sqlite() and settings.SECRET_KEY_IS_GENERATED:
        shared, _ = Installation.objects.get_or_create(pk=1, defaults={"secret_key": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.secret_key


@contextmanager
def _migration_lock() -> Iterator[None]:
    from dashboard import db
    from memory_core import data_folder

    with data_folder.lock("migrate"), db.holding(db.Lock.MIGRATION, wait=True):
        yield
