"""Sends a log's events a batch at a time, and counts what became of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from memory_core.client.courier import BATCH_BYTES, Courier, Receipt, next_batch
from memory_core.client.lines import Encoder, Packed
from memory_core.client.server import Server, Unavailable
from memory_core.errors import BadInput
from memory_core.events import Event, RuleFile, RuleFiles, Snapshot

# Each waiting event holds a list of its whole window.
MAX_WAITING_EVENTS = 100

# Given an outage and the number of failures in a row, it pauses before the next try, or raises.
Wait = Callable[[Unavailable, int], None]


@dataclass
class Tally:
    """What the server made of one session's events."""

    url: str = ""
    new_turns: int = 0
    known_turns: int = 0
    refused: int = 0
    first_refusal: str = ""
    # The server has another run under this name, to which none of these turns may be added.
    is_taken: bool = False

    def count(self, event: Event, receipt: Receipt) -> None:
        self.url = receipt.url or self.url
        if receipt.code == "conflict" and _is_first_turn(event):
            self.is_taken = True
        elif not receipt.is_stored:
            self.refused += 1
            self.first_refusal = self.first_refusal or receipt.detail
        elif isinstance(event, Snapshot):
            self.new_turns += receipt.status == 201
            self.known_turns += receipt.status == 200


@dataclass
class Outcome:
    """`error` says why the log could not be read to its end. What came before that place was sent."""

    sessions: dict[str, Tally]
    error: BadInput | None = None

    def refusals(self) -> Iterator[str]:
        for name, tally in self.sessions.items():
            if tally.is_taken:
                yield f"the server has another run named {name!r}. Delete that session, or use another project's key."
            if tally.refused:
                yield f"the server refused {tally.refused} of its events. The first: {tally.first_refusal}"


class Uploader:
    def __init__(self, server: Server, wait: Wait) -> None:
        self._courier, self._encoder, self._wait = Courier(server), Encoder(), wait
        self.has_sent = False

    def send(self, events: Iterable[Event]) -> Outcome:
        outcome = Outcome(defaultdict(Tally))
        waiting: list[Packed] = []
        size = 0
        for event in _until_error(events, outcome):
            if event.session in outcome.sessions and outcome.sessions[event.session].is_taken:
                continue
            waiting.append(self._encoder.pack(event))
            size += len(waiting[-1].line)
            if size >= BATCH_BYTES or len(waiting) >= MAX_WAITING_EVENTS or _is_first_turn(event):
                self._deliver(waiting, outcome)
                waiting, size = [], 0
        self._deliver(waiting, outcome)
        return outcome

    def _deliver(self, waiting: list[Packed], outcome: Outcome) -> None:
        failures = 0
        while batch := next_batch(waiting):
            try:
                receipts = self._courier.deliver(batch)
            except Unavailable as error:
                failures += 1
                self._wait(error, failures)
                continue
            for packed, receipt in zip(batch, receipts, strict=True):
                outcome.sessions[packed.event.session].count(packed.event, receipt)
            waiting, failures, self.has_sent = waiting[len(batch) :], 0, True


def with_rules(events: Iterable[Event], rules_of: Callable[[Snapshot], Sequence[RuleFile]]) -> Iterator[Event]:
    """The events, with each session's rule files ahead of its first snapshot. Any that the log itself has stay."""
    logged: dict[str, tuple[RuleFile, ...]] = {}
    seen: set[str] = set()
    for event in events:
        if isinstance(event, RuleFiles) and event.session not in seen:
            logged[event.session] = event.files
            continue
        if isinstance(event, Snapshot) and event.session not in seen:
            seen.add(event.session)
            if files := tuple(dict.fromkeys((*rules_of(event), *logged.pop(event.session, ())))):
                yield RuleFiles(event.session, files)
        yield event
    yield from (RuleFiles(session, files) for session, files in logged.items())


def _is_first_turn(event: Event) -> bool:
    return isinstance(event, Snapshot) and event.turn == 1


def _until_error(events: Iterable[Event], outcome: Outcome) -> Iterator[Event]:
    try:
        yield from events
    except BadInput as error:
        outcome.error = error
    except OSError as error:
        outcome.error = BadInput(error.strerror or str(error))
