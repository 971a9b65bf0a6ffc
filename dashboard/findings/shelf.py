"""Keeps analyses in memory between turns. One that is dropped is rebuilt from the database."""

import time
from collections import OrderedDict

from dashboard.findings.progress import Progress

# Busy sessions may take much room, since rebuilding each at every turn would cost far more. Quiet ones share little.
BUSY_BYTES = 512 * 1024 * 1024
QUIET_BYTES = 48 * 1024 * 1024
QUIET_AFTER_SECONDS = 20


class Shelf:
    def __init__(self) -> None:
        self._held: OrderedDict[str, tuple[float, Progress]] = OrderedDict()
        self._weight = 0

    def take(self, session: str) -> Progress | None:
        """It is off the shelf while in use, so that a failure leaves no half-fed analysis behind."""
        _, progress = self._held.pop(session, (0, None))
        self._weight -= progress.weight if progress else 0
        return progress

    def put(self, session: str, progress: Progress) -> None:
        now = time.monotonic()
        self._held[session] = (now, progress)
        self._weight += progress.weight
        while len(self._held) > 1:
            oldest, (used, _) = next(iter(self._held.items()))
            if self._weight <= (QUIET_BYTES if now - used > QUIET_AFTER_SECONDS else BUSY_BYTES):
                return
            self.take(oldest)
