"""Gets Django and the database ready for a command."""

import os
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

    if _has_unapplied_migrations():
        with _migration_lock():
            call_command("migrate", interactive=False, skip_checks=True, verbosity=0)


def _has_unapplied_migrations() -> bool:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    # The first connection turns on WAL, which two processes cannot do at once.
    with _migration_lock():
        executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _migration_lock() -> Iterator[None]:
    from dashboard import db
    from memory_core import data_folder

    with data_folder.lock("migrate"), db.holding(db.Lock.MIGRATION, wait=True):
        yield
