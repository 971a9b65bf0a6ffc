"""Keeps analyses in memory between turns. One that is dropped is rebuilt from the database."""

import gc
import time
from collections import OrderedDict

from dashboard.findings.progress import Progress

# Running sessions may take much room, since rebuilding each at every turn would cost far more. Others share little.
RUNNING_BYTES = 512 * 1024 * 1024
QUIET_BYTES = 24 * 1024 * 1024
TIDY_SECONDS = 1


class Shelf:
    def __init__(self) -> None:
        self._held: OrderedDict[str, tuple[float, Progress]] = OrderedDict()
        self._next_tidy = 0.0
        self._garbage = 0

    def take(self, session: str) -> Progress | None:
        """It is off the shelf while in use, so that a failure leaves no half-fed analysis behind."""
        return self._held.pop(session, (0, None))[1]

    def put(self, session: str, progress: Progress) -> None:
        now = time.monotonic()
        self._held[session] = (now + progress.seconds_until_quiet, progress)
        if now >= self._next_tidy:
            self._next_tidy = now + TIDY_SECONDS
            self._tidy(now)

    def _tidy(self, now: float) -> None:
        """The most recently used stay, and the one in hand whatever it weighs."""
        room, kept = {True: RUNNING_BYTES, False: QUIET_BYTES}, 0
        for session, (quiet_at, progress) in reversed(list(self._held.items())):
            room[quiet_at > now] -= progress.weight
            if kept and room[quiet_at > now] < 0:
                del self._held[session]
                self._garbage += progress.weight
            else:
                kept += progress.weight
        # An analysis is full of cycles, and holds much text in few objects, so Python would be slow to free it.
        if self._garbage > max(QUIET_BYTES, kept // 4):
            self._garbage = 0
            gc.collect()
