"""Finds the sightings that are one model call, and gives each call one id and one session."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import msgspec
from cachetools import LRUCache

from memory_core.events import Snapshot, Usage
from memory_core.formats.otlp.sightings import Sighting
from memory_core.jsonio import RawJson

REMEMBERED_CALLS = 5_000
REMEMBERED_CLUES = 4 * REMEMBERED_CALLS
REMEMBERED_TRACES = 10_000
WAITING_BYTES = 16 << 20
_CALLS_PER_CLUE = 16
# Any two signs also hold for calls that differ: parallel samples, a loop, or a server that repeats its ids.
_SIGNS_NEEDED = 3


@dataclass(slots=True, eq=False)
class _Call:
    """What its sightings have told so far, less the messages."""

    trace: str
    start: int
    end: int
    id: str = ""
    tail: str = ""
    session: str = ""
    response_id: str = ""
    model: str = ""
    usage: Usage | None = None
    whole: bool = False
    spans: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    origins: tuple[tuple[str, str], ...] = ()

    def absorb(self, seen: Sighting) -> None:
        snapshot = seen.snapshot
        self.id = self.id or snapshot.id or ""
        self.tail = self.tail if self.whole else seen.tail or self.tail
        self.whole |= bool(snapshot.window) and not snapshot.details.incomplete
        self.session = self.session or snapshot.session
        self.response_id = self.response_id or snapshot.response_id
        self.model, self.usage = self.model or snapshot.details.model, self.usage or snapshot.details.usage
        self.start, self.end = min(self.start, seen.start), max(self.end, seen.end)
        self.spans, self.parents = _plus(self.spans, seen.span), _plus(self.parents, seen.parent)
        self.origins = (*self.origins, seen.origin)[-_CALLS_PER_CLUE:]

    def signs(self, seen: Sighting) -> int:
        """How many things say that the sighting is of this call."""
        same_trace = seen.trace == self.trace
        if not same_trace and not (self.session and seen.snapshot.session == self.session):
            return 0
        if same_trace and seen.span in self.spans and (not self.whole or not seen.tail):
            return _SIGNS_NEEDED
        return sum(
            (
                bool(self.tail) and seen.tail == self.tail,
                bool(self.response_id) and seen.snapshot.response_id == self.response_id,
                _holds_middle(self, seen) or _holds_middle(seen, self),
                same_trace and (seen.parent in self.spans or seen.span in self.parents),
                seen.origin not in self.origins,
            )
        )


class Correlator:
    """Remembers recent calls, since their sightings may come in different requests."""

    def __init__(self) -> None:
        self._by_id: LRUCache[str, _Call] = LRUCache(REMEMBERED_CALLS)
        self._by_clue: LRUCache[Hashable, list[_Call]] = LRUCache(REMEMBERED_CLUES)
        self._trace_sessions: LRUCache[str, str] = LRUCache(REMEMBERED_TRACES)
        # Windows from log records, until their span brings the usage or the conversation's id.
        self._waiting: LRUCache[_Call, Snapshot] = LRUCache(WAITING_BYTES, _size)

    def name_trace(self, trace: str, session: str) -> None:
        """A trace's calls that name no session stay together in the first one that it had."""
        if trace:
            self._trace_sessions.setdefault(trace, session)

    def snapshots(self, sightings: Iterable[Sighting]) -> list[Snapshot]:
        """One for each call with content, in order of time. A repeat comes out again, under the same id."""
        best: dict[_Call, Snapshot] = {}
        for seen in sorted(sightings, key=lambda seen: (not seen.tail, seen.end)):
            call = self._call_of(seen)
            if seen.snapshot.window:
                best[call] = _merged(best.get(call, seen.snapshot), seen.snapshot)
                if seen.is_log and not (call.usage and call.session) and _size(seen.snapshot) <= WAITING_BYTES:
                    self._waiting[call] = seen.snapshot
            elif call not in best and call in self._waiting:
                best[call] = self._waiting[call]
        return [self._completed(best[call], call) for call in sorted(best, key=lambda call: call.start)]

    def _call_of(self, seen: Sighting) -> _Call:
        clues = _clues(seen)
        call = self._by_id.get(seen.snapshot.id or "")
        if not call:
            candidates = [call for clue in clues for call in self._by_clue.get(clue, ())]
            call = max(candidates, key=lambda call: call.signs(seen), default=None)
            if not call or call.signs(seen) < _SIGNS_NEEDED:
                call = _Call(seen.trace, seen.start, seen.end)
        call.absorb(seen)
        if seen.snapshot.id:
            self._by_id[seen.snapshot.id] = call
        for clue in clues:
            others = [other for other in self._by_clue.get(clue, ()) if other is not call]
            self._by_clue[clue] = [call, *others[: _CALLS_PER_CLUE - 1]]
        return call

    def _completed(self, snapshot: Snapshot, call: _Call) -> Snapshot:
        self.name_trace(call.trace, call.session or call.trace)
        session = call.session or self._trace_sessions.get(call.trace) or snapshot.agent or "untraced"
        details = msgspec.structs.replace(snapshot.details, model=call.model, usage=call.usage)
        return replace(snapshot, session=session, id=call.id, details=details, response_id=call.response_id)


def _clues(seen: Sighting) -> list[Hashable]:
    """Hashes of what a sighting may share with another of the same call."""
    places = [place for place in (seen.trace, seen.snapshot.session) if place]
    shared = [(place, value) for place in places for value in (seen.tail, seen.snapshot.response_id) if value]
    return [hash(clue) for clue in (*shared, *((seen.trace, span) for span in (seen.span, seen.parent) if span))]


def _holds_middle(outer: _Call | Sighting, inner: _Call | Sighting) -> bool:
    return 2 * outer.start <= inner.start + inner.end <= 2 * outer.end


def _plus(ids: tuple[str, ...], new: str) -> tuple[str, ...]:
    return (*ids, new)[-_CALLS_PER_CLUE:] if new and new not in ids else ids


def _merged(first: Snapshot, later: Snapshot) -> Snapshot:
    """The first whole window, so that the same instrumentation wins however the spans are batched."""
    kept = later if first.details.incomplete and not later.details.incomplete else first
    return replace(kept, response=first.response or later.response)


def _raws(snapshot: Snapshot) -> list[RawJson]:
    values = [item for value in snapshot.window.values() for item in (value if isinstance(value, list) else [value])]
    return [item for item in (*values, *snapshot.response) if not isinstance(item, range)]


def _size(snapshot: Snapshot) -> int:
    return 1_000 + sum(len(raw) + 100 for raw in _raws(snapshot))
