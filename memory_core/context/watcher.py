"""Tells what has changed in some folders, up to the very moment of asking."""

import tempfile
import time
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import watchfiles

_PATIENCE_SECONDS = 0.5


class Watcher:
    """Events arrive late but in order. So each call touches a file of its own, and waits to hear of that."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="lapse-watch-")
        self._marks = (Path(self._scratch.name).resolve() / str(number) for number in count())
        self._batches = watchfiles.watch(
            next(self._marks).parent,
            *folders,
            # A recursive watch would follow links, and spend the system's watches on ignored folders.
            recursive=False,
            watch_filter=None,
            debounce=1,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
        )
        self._started = self._next_batch()

    def changes(self) -> set[tuple[watchfiles.Change, str]] | None:
        """None where it cannot tell, as when the system has run out of watches."""
        heard, self._started = self._started, set()
        mark, deadline = next(self._marks), time.monotonic() + _PATIENCE_SECONDS
        try:
            mark.touch()
            mark.unlink()
        except OSError:
            return None
        while heard is not None and time.monotonic() < deadline and (batch := self._next_batch()) is not None:
            heard |= batch
            if any(path == str(mark) for _, path in batch):
                return {change for change in heard if not change[1].startswith(str(mark.parent))}
        return None

    def close(self) -> None:
        self._batches.close()
        self._scratch.cleanup()

    def _next_batch(self) -> set[tuple[watchfiles.Change, str]] | None:
        try:
            return next(self._batches, None)
        except (OSError, RuntimeError):
            return None
