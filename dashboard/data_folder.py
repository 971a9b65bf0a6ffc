"""The data folder, whose files only their owner can read."""

import secrets
import tempfile
from pathlib import Path

from filelock import FileLock

from memory_core.paths import data_dir


def prepare() -> Path:
    folder = data_dir()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that already holds other things is not ours to close.
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    return folder


def lock(name: str) -> FileLock:
    return FileLock(prepare() / f"{name}.lock", mode=0o600)


def write_private(path: Path, content: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)


def secret_key() -> str:
    path = prepare() / "secret_key"
    with lock("secret_key"):
        if not path.exists():
            write_private(path, secrets.token_urlsafe(48).encode())
    return path.read_text("ascii").strip()


def sqlite_file() -> Path:
    """SQLite gives its journal files the permissions of this one."""
    path = prepare() / "lapse.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return path
