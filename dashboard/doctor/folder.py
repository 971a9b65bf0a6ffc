"""The data folder and its disk. These checks run before Django, which would create what is missing."""

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from dashboard.doctor.results import Result, fault, note, ok
from memory_core.paths import data_dir

ACCESS = "Access"
MIN_FREE_BYTES, LOW_FREE_BYTES = 100 * 10**6, 10**9
_PRIVATE = ("lapse.sqlite3*", "secret_key", "client.json", "context_*")


def check() -> Iterator[Result]:
    folder = data_dir()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (os.access(nearest, os.R_OK | os.W_OK | os.X_OK) and nearest.is_dir()):
        yield fault(ACCESS, f"{nearest} is not a folder that you can write to", "Set LAPSE_DATA_DIR to one that is.")
        return
    files = sorted(path for pattern in _PRIVATE for path in folder.glob(pattern))
    if locked := [path for path in files if not os.access(path, os.R_OK | os.W_OK)]:
        yield fault(ACCESS, f"you cannot read and write {locked[0]}", "Run Lapse as the user who owns it.")
    elif exposed := [str(path) for path in files if os.name == "posix" and path.stat().st_mode & 0o077]:
        yield fault("Data folder", "other users have access to private files", shlex.join(["chmod", "600", *exposed]))
    else:
        yield ok("Data folder", str(folder) if nearest == folder else f"{folder} will be created")
    yield _disk(nearest)


def _disk(folder: Path) -> Result:
    free = shutil.disk_usage(folder).free
    detail = f"{free / 1e9:,.1f} GB free"
    if free >= LOW_FREE_BYTES:
        return ok("Disk", detail)
    return (fault if free < MIN_FREE_BYTES else note)("Disk", detail, "Free some space: a full disk stops ingest.")
