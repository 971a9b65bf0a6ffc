"""A plain file of requests to a model, or of the events that the batch endpoint takes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Raw, Struct

from memory_core import wire
from memory_core.errors import BadInput
from memory_core.events import Event, EvictionReport, Items, RuleFiles, Snapshot
from memory_core.jsonio import RawJson, decode, dumps, loads
from memory_core.logs.deltas import Deltas
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.transcript import run_name

# Proxies and batch files keep the request under one of these, beside its response.
_WRAPPERS = ("request", "body")
_WINDOWS = ("messages", "input", "contents")


class _BatchLine(Struct):
    type: Literal["snapshot", "eviction", "rules"]
    session: str


class Requests(Reader):
    """Lines may be in any order, so all wait for the end of the file."""

    agent = "requests"
    signatures = (_BatchLine,)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._name = ""
        self._waiting: dict[str, dict[tuple[int, int, int], Event]] = defaultdict(dict)
        self._last: dict[str, int] = defaultdict(int)
        self._numbers: dict[tuple[str, str], int] = {}
        self._shared: dict[bytes, bytes] = {}
        self._deltas = Deltas()

    @classmethod
    def recognizes(cls, record: RawJson) -> bool:
        try:
            return super().recognizes(record) or _is_request(_fields(record))
        except BadInput:
            return False

    def read(self, record: RawJson) -> tuple[()]:
        event = wire.read_event(record) if super().recognizes(record) else self._request(record)
        waiting = self._waiting[event.session]
        if isinstance(event, RuleFiles):
            waiting[0, 0, len(waiting)] = event
        elif isinstance(event, EvictionReport):
            event.messages = [self._share(raw) for raw in event.messages]
            event.turn = event.turn or self._number(event.session, event.before)
            waiting[event.turn, 0, len(waiting)] = event
        else:
            self._hold(event)
        return ()

    def flush(self) -> Iterator[Event]:
        sessions, self._waiting = self._waiting, defaultdict(dict)
        for events in sessions.values():
            for place in sorted(events):
                event = events.pop(place)
                yield self._deltas.resolve(event) if isinstance(event, Snapshot) else event

    def _request(self, record: RawJson) -> Snapshot:
        fields = _fields(record)
        if "session" not in fields:
            self._name = self._name or run_name(self.origin.stem, loads(record))
            fields["session"] = Raw(dumps(self._name))
        return wire.read_snapshot(dumps(fields))

    def _hold(self, snapshot: Snapshot) -> None:
        """Numbered here, so that importing again finds the same turns. A turn that comes twice is one turn."""
        session = snapshot.session
        number = snapshot.turn or self._number(session, snapshot.id or "")
        snapshot.turn, self._last[session] = number, max(number, self._last[session])
        if snapshot.id:
            self._numbers[session, snapshot.id] = number
        snapshot.window = {name: self._share_field(value) for name, value in snapshot.window.items()}
        first = self._waiting[session].setdefault((number, 1, 0), snapshot)
        if isinstance(first, Snapshot):
            first.response = snapshot.response or first.response
            first.details.usage = snapshot.details.usage or first.details.usage

    def _number(self, session: str, call_id: str) -> int:
        return self._numbers.get((session, call_id)) or self._last[session] + 1

    def _share_field(self, value: RawJson | Items) -> RawJson | Items:
        if isinstance(value, list):
            return [item if isinstance(item, range) else self._share(item) for item in value]
        return self._share(value)

    def _share(self, raw: RawJson) -> bytes:
        """Each request repeats the history, which is kept once."""
        data = bytes(raw)
        return self._shared.setdefault(data, data)


def _fields(record: RawJson) -> dict[str, Raw]:
    fields = decode(record, dict[str, Raw])
    wrapper = next((name for name in _WRAPPERS if name in fields), None)
    return (
        fields | decode(fields[wrapper], dict[str, Raw]) if wrapper and fields.keys().isdisjoint(_WINDOWS) else fields
    )


def _is_request(fields: dict[str, Raw]) -> bool:
    window = next((loads(fields[name]) for name in _WINDOWS if name in fields), None)
    if isinstance(window, str):
        return "model" in fields or "session" in fields
    first = window[0] if isinstance(window, list) and window else None
    return isinstance(first, dict) and not first.keys().isdisjoint(("role", "parts", "content", "call_id", "kwargs"))
