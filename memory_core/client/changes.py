"""Tells which logs may have changed."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import watchfiles

from memory_core.logs import find_logs, log_of

# How often the paths that were named are looked at. What lies in a folder is reported by the operating system.
TICK_MS = 500
_QUIET_MS = 200


def changed_logs(paths: Sequence[Path], stop: threading.Event) -> Iterator[list[Path]]:
    """All the logs at first, then those that were written to. A path may appear, or be replaced, at any time."""
    while not stop.is_set():
        folders = _folders(paths)
        files = None
        for touched in _ticks(list(folders), stop):
            now = {path: _stamp(path) for path in paths if path not in folders}
            if files is None:
                # Only now are the folders being watched, so nothing falls between this look and the next event.
                touched = list(paths)
            else:
                touched += [path for path, stamp in now.items() if stamp != files[path]]
            files = now
            if logs := find_logs(path for path in touched if _stamp(path)):
                yield logs
            if _folders(paths) != folders:
                break


def _ticks(folders: list[Path], stop: threading.Event) -> Iterator[list[Path]]:
    if not folders:
        yield []
        while not stop.wait(TICK_MS / 1000):
            yield []
        return
    for changes in watchfiles.watch(
        *folders,
        watch_filter=_matters,
        step=_QUIET_MS,
        stop_event=stop,
        rust_timeout=TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        yield sorted({log_of(Path(name)) or Path(name) for _, name in changes})


def _matters(change: watchfiles.Change, name: str) -> bool:
    """A new folder may have been filled before it was watched."""
    return bool(log_of(Path(name))) or (change is watchfiles.Change.added and os.path.isdir(name))  # noqa: PTH112


def _folders(paths: Sequence[Path]) -> dict[Path, int]:
    """The folders named and those of the named files' subagents, with their identities."""
    stamps = {each: _stamp(each) for path in paths for each in (path, path.parent / path.stem / "subagents")}
    return {path: stamp[0] for path, stamp in stamps.items() if stamp and path.is_dir()}


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
