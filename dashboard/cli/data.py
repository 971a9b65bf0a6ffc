import os
import subprocess
import sys
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.database import ProjectName, SessionNames, chosen_sessions, existing_project, fail, open_database

Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


def export(
    sessions: SessionNames = None,
    project: ProjectName = "default",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
    force: Force = False,
) -> None:
    """Write sessions as JSON Lines, which `lapse import` reads back whole."""
    open_database()
    from dashboard.agent_sessions.export import export_lines

    chosen = chosen_sessions(existing_project(project).sessions.order_by("id"), sessions)
    try:
        mode = "wb" if force else "xb"
        with open(output, mode, opener=_private) if output else nullcontext(sys.stdout.buffer) as target:
            target.writelines(export_lines(chosen))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"cannot write {output}: {error.strerror}.")


def backup(
    path: Annotated[Path | None, typer.Argument(help="A file, or a folder for a dated one. Default: here.")] = None,
    force: Force = False,
) -> None:
    """Copy the whole database to one file. Safe while the server runs."""
    open_database()
    from django.conf import settings
    from django.db import DatabaseError

    from dashboard import db
    from dashboard.backup import back_up

    target = path or Path()
    if target.is_dir():
        target /= f"lapse-{datetime.now(UTC):%Y%m%d-%H%M%S}.{'sqlite3' if db.is_sqlite() else 'dump'}"
    if target.resolve() == Path(settings.DATABASES["default"]["NAME"]).resolve():
        fail(f"{target} is the database itself.")
    if target.exists() and not force:
        fail(f"{target} exists. Add --force to replace it.")
    try:
        back_up(target.absolute())
    except subprocess.CalledProcessError as error:
        fail(f"pg_dump failed: {error.stderr.strip()}")
    except (OSError, DatabaseError) as error:
        fail(f"cannot back up to {target}: {error}")
    print(target)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
