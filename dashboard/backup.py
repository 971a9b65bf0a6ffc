"""A consistent copy of the database, taken while the server runs."""

import os
import subprocess
import tempfile
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from dashboard import db


def back_up(target: Path) -> None:
    """The file appears only once it is whole, readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".lapse-backup-") as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        if db.is_sqlite():
            db.query("VACUUM INTO %s", [str(draft)])
        else:
            _dump_postgres(draft)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def _dump_postgres(target: Path) -> None:
    parameters = connection.get_connection_params()
    # On a command line, other users could read the password.
    password = parameters.pop("password", "")
    address = make_conninfo("", **{name: value for name, value in parameters.items() if isinstance(value, str | int)})
    command = ["pg_dump", "--format=custom", f"--file={target}", f"--dbname={address}"]
    subprocess.run(command, env=os.environ | {"PGPASSWORD": password}, check=True, capture_output=True, text=True)
