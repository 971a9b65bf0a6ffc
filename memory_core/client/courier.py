"""Takes batches of events to the server, and brings back what became of each."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from memory_core.client.lines import Packed, encode
from memory_core.client.server import Answer, Server, Unavailable
from memory_core.errors import BadInput
from memory_core.events import EvictionReport, Snapshot
from memory_core.jsonio import decode
from memory_core.limits import MAX_BODY_BYTES

BATCH_BYTES = 1024 * 1024
BATCH_EVENTS = 500
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS, LONGEST_RETRY_AFTER_SECONDS = 0.2, 15.0, 300.0
# After this many answers of 500 to one batch, which take about half a minute, the fault must lie with an event.
MAX_SERVER_ERRORS = 8


class Receipt(msgspec.Struct):
    status: int
    url: str = ""
    detail: str = ""
    code: str | None = None

    @property
    def is_stored(self) -> bool:
        return self.status in (200, 201)


class _Results(msgspec.Struct):
    results: list[Receipt]


def pause_after(error: Unavailable, failures: int) -> float:
    """Seconds to wait. The jitter keeps the senders of a server that comes back from arriving together."""
    backoff = min(FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 20), LONGEST_PAUSE_SECONDS)
    return max(backoff, min(error.retry_after, LONGEST_RETRY_AFTER_SECONDS)) * random.uniform(1, 1.25)


def next_batch(waiting: Iterable[Packed]) -> list[Packed]:
    """The events at the front that can share a request."""
    batch: list[Packed] = []
    size, sessions = 0, set()
    for packed in waiting:
        event, size = packed.event, size + len(packed.line)
        # The server gives such a report the next turn, which is right only once the earlier ones are stored.
        must_lead = isinstance(event, EvictionReport) and not event.turn and event.session in sessions
        if batch and (must_lead or size > BATCH_BYTES or len(batch) == BATCH_EVENTS):
            break
        batch.append(packed)
        if isinstance(event, Snapshot):
            sessions.add(event.session)
    return batch


class Courier:
    """After Unavailable, deliver the same events again: the server stores none of them twice."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._server_errors = 0
        # Sessions whose last snapshot was refused, so that their next delta has no base.
        self._broken: set[str] = set()

    def deliver(self, batch: Sequence[Packed]) -> list[Receipt]:
        broken = self._broken.copy()
        lines = []
        for event, line in batch:
            is_whole = isinstance(event, Snapshot) and event.session in broken
            lines.append(encode(event) if is_whole else line)
            if is_whole:
                broken.remove(event.session)
        receipts = self._post(lines)
        self._send_stranded(batch, receipts)
        for (event, _), receipt in zip(batch, receipts, strict=True):
            if isinstance(event, Snapshot):
                (broken.discard if receipt.is_stored else broken.add)(event.session)
        self._broken, self._server_errors = broken, 0
        return receipts

    def _send_stranded(self, batch: Sequence[Packed], receipts: list[Receipt]) -> None:
        """Where the server lacked a base, one whole window gives the deltas after it theirs."""
        stranded = defaultdict(list)
        for place, receipt in enumerate(receipts):
            if receipt.code == "unknown_base":
                stranded[batch[place].event.session].append(place)
        for places in stranded.values():
            while places:
                head, *places = places
                [receipts[head]] = self._post([encode(batch[head].event)])
                if receipts[head].is_stored and places:
                    for place, receipt in zip(places, self._post([batch[p].line for p in places]), strict=True):
                        receipts[place] = receipt
                    places = [place for place in places if receipts[place].code == "unknown_base"]

    def _post(self, lines: Sequence[bytes]) -> list[Receipt]:
        if len(lines) == 1 and len(lines[0]) > MAX_BODY_BYTES:
            return [Receipt(413, detail=f"The event is larger than {MAX_BODY_BYTES >> 20} MiB.")]
        answer = self._server.request("batch", b"".join(lines))
        self._server_errors += answer.status == 500
        if len(receipts := _receipts(answer)) == len(lines):
            return receipts
        if answer.status == 500 and self._server_errors < MAX_SERVER_ERRORS:
            raise Unavailable(f"the server failed: {answer.detail}", is_busy=True)
        if answer.status not in (413, 500):
            raise Unavailable(f"{self._server.address()[0]} does not answer as a Lapse server does: {answer.detail}")
        if len(lines) == 1:
            return [Receipt(answer.status, detail=answer.detail)]
        # A proxy's limit, or one event that the server cannot take.
        middle = len(lines) // 2
        return self._post(lines[:middle]) + self._post(lines[middle:])


def _receipts(answer: Answer) -> list[Receipt]:
    try:
        return decode(answer.body, _Results).results
    except BadInput:
        return []
