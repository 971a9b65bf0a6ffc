"""The background thread that sends an agent's events, and the bounded queue in front of it."""

import atexit
import contextlib
import logging
import os
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from memory_core.client.courier import Courier, next_batch, pause_after
from memory_core.client.lines import Encoder, Packed
from memory_core.client.server import Server, Unavailable
from memory_core.events import Event, Snapshot

logger = logging.getLogger("lapse")

MAX_WAITING_BYTES = 64 * 1024 * 1024
# With more whole requests than this at hand, the caller helps to reduce them to deltas.
MAX_RAW_EVENTS, MAX_RAW_BYTES = 64, 16 * 1024 * 1024
# Work starts this long after a call, when the agent is most likely waiting for its model again.
LINGER_SECONDS = 0.05
# At exit: how long to wait without any progress, and how long for a server that is down.
EXIT_SECONDS, EXIT_OUTAGE_SECONDS = 10.0, 2.0
WARNING_INTERVAL_SECONDS = 30.0
_EVENT_OVERHEAD_BYTES = 2_000


class Job(NamedTuple):
    """An event that is yet to be parsed, and the size of the bytes that it holds."""

    read: Callable[[], Event]
    size: int


class Sender:
    """One for each server in a process. Events reach the server in the order of their submission."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.reset()

    def reset(self) -> None:
        self.dropped = 0
        self.outage: Unavailable | None = None
        # Calls under way, by what ends them.
        self.unfinished: dict[Callable[[], None], bool] = {}
        self._raw: deque[Job] = deque()
        self._waiting: deque[Packed] = deque()
        self._waiting_bytes = self._settled = self._packed = 0
        self._encoder = Encoder()
        self._changed = threading.Condition()
        self._work: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._hurry = threading.Event()
        self._thread: threading.Thread | None = None
        self._next_warning = 0.0

    def prepare(self) -> None:
        """Call before `submit`. It holds up only a caller who outruns the thread, or a server that is up."""
        if not self._thread:
            self._start()
        if len(self._raw) > MAX_RAW_EVENTS or sum(job.size for job in self._raw.copy()) > MAX_RAW_BYTES:
            with self._changed:
                self._changed.wait_for(self._has_room, EXIT_OUTAGE_SECONDS)
                self._pack(2)

    def submit(self, job: Job) -> None:
        """Takes no lock, because the garbage collector calls it for a stream that was abandoned."""
        self._raw.append(job)
        if self._work.empty():
            self._work.put(None)

    def flush(self, timeout: float) -> bool:
        """Whether all that was submitted so far has been answered or dropped."""
        with self._changed:
            self._pack(len(self._raw))
            goal = self._packed
            if self._settled < goal:
                self._hurry.set()
                self._work.put(None)
            return self._changed.wait_for(lambda: self._settled >= goal, timeout)

    def drop(self, why: object) -> None:
        with self._changed:
            self.dropped += 1
            if time.monotonic() >= self._next_warning:
                self._next_warning = time.monotonic() + WARNING_INTERVAL_SECONDS
                logger.warning("Lapse dropped an event (%d so far): %s", self.dropped, why)

    def close(self) -> None:
        for finish in self.unfinished.copy():
            finish()
        progress, patience = self._settled, EXIT_SECONDS
        while not self.flush(EXIT_OUTAGE_SECONDS):
            patience = EXIT_SECONDS if self._settled > progress else patience - EXIT_OUTAGE_SECONDS
            if patience <= 0 or (self.outage and not self.outage.is_busy):
                break
            progress = self._settled
        if self._waiting:
            cause = self.outage or "the server is too slow."
            logger.warning("Lapse dropped %d unsent events at exit: %s", len(self._waiting), cause)
        if self.dropped > 1:
            logger.warning("Lapse dropped %d events while the program ran.", self.dropped)

    def _start(self) -> None:
        with self._changed:
            if self._thread:
                return
            thread = threading.Thread(target=self._run, name="lapse-sender", daemon=True)
            thread.start()
            self._thread = thread
        # A process that multiprocessing started ends without running atexit's functions.
        if (processes := sys.modules.get("multiprocessing")) and processes.parent_process():
            from multiprocessing.util import Finalize

            Finalize(None, _close_all, exitpriority=0)

    def _has_room(self) -> bool:
        return self._waiting_bytes < MAX_WAITING_BYTES // 2 or bool(self.outage and not self.outage.is_busy)

    def _pack(self, count: int) -> None:
        with self._changed:
            for _ in range(min(count, len(self._raw))):
                try:
                    self._enqueue(self._raw.popleft())
                except Exception as error:
                    self.drop(error)

    def _enqueue(self, job: Job) -> None:
        if self._waiting_bytes >= MAX_WAITING_BYTES:
            self.drop(f"{MAX_WAITING_BYTES >> 20} MiB of events are already waiting for the server.")
            return
        packed = self._encoder.pack(job.read())
        self._waiting.append(packed)
        self._waiting_bytes += _weight(packed)
        self._packed += 1

    def _run(self) -> None:
        courier = Courier(self.server)
        while True:
            self._work.get()
            self._pause(LINGER_SECONDS)
            failures = 0
            while self._raw or self._waiting:
                try:
                    self._send_batch(courier)
                    failures = 0
                except Exception as error:
                    failures += 1
                    self._back_off(error if isinstance(error, Unavailable) else Unavailable(repr(error)), failures)

    def _send_batch(self, courier: Courier) -> None:
        for _ in range(len(self._raw)):
            self._pack(1)
        with self._changed:
            batch = next_batch(self._waiting)
        receipts = courier.deliver(batch) if batch else []
        with self._changed:
            for packed, receipt in zip(batch, receipts, strict=True):
                self._waiting.popleft()
                self._waiting_bytes -= _weight(packed)
                if not receipt.is_stored:
                    self.drop(f"the server refused it, in session {packed.event.session!r}: {receipt.detail}")
            self._settled += len(batch)
            self.outage = None
            self._changed.notify_all()

    def _back_off(self, error: Unavailable, failures: int) -> None:
        with self._changed:
            self.outage = error
            self._changed.notify_all()
        if failures == (5 if error.is_busy else 1):
            logger.warning("Lapse keeps its events until it can send them: %s", error)
        (time.sleep if error.retry_after else self._pause)(pause_after(error, failures))

    def _pause(self, seconds: float) -> None:
        """A flush cuts it short."""
        self._hurry.wait(seconds)
        self._hurry.clear()


def _weight(packed: Packed) -> int:
    """What is new is held twice, in the line and in the whole window. The rest costs a pointer a message."""
    fields = packed.event.window.values() if isinstance(packed.event, Snapshot) else ()
    return (
        2 * len(packed.line)
        + 8 * sum(len(items) for items in fields if isinstance(items, list))
        + _EVENT_OVERHEAD_BYTES
    )


_senders: dict[Server, Sender] = {}


def sender_for(server: Server) -> Sender:
    return _senders.get(server) or _senders.setdefault(server, Sender(server))


@atexit.register
def _close_all() -> None:
    with contextlib.suppress(KeyboardInterrupt):
        for sender in list(_senders.values()):
            sender.close()


def _leave_events_to_parent() -> None:
    for sender in _senders.values():
        sender.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_events_to_parent)
