"""The data folder, whose files only their owner can read, and writing a file so that no one sees half of it."""

import os
import secrets
import stat
from contextlib import suppress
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


def secret(name: str) -> str:
    """A random text, made on first use and the same from then on."""
    path = prepare() / name
    with lock(name):
        if not path.exists():
            replace_file(path, secrets.token_urlsafe(48).encode(), private=True)
    return path.read_text("ascii").strip()


def replace_file(path: Path, content: bytes, private: bool = False) -> None:
    """Atomically. Unless `private`, a file that exists keeps its mode and, where allowed, its owner."""
    before = path.stat() if not private and path.exists() else None
    draft = path.with_name(f".lapse-{secrets.token_hex(8)}.tmp")
    draft.touch(mode=0o600 if private or before else 0o666, exist_ok=False)
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if before:
            # Windows has no chown.
            with suppress(AttributeError, OSError):
                os.chown(draft, before.st_uid, before.st_gid)
            draft.chmod(stat.S_IMODE(before.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def private_file(name: str) -> Path:
    """Created empty where it is missing. SQLite gives its journal files the permissions of their database."""
    path = prepare() / name
    if not path.exists():
        path.touch(mode=0o600)
    return path
