"""Events to the lines of a batch: the inverse of `memory_core.wire`."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec
from cachetools import LRUCache
from msgspec import Raw

from memory_core.events import Event, EvictionReport, Items, RuleFiles, Snapshot
from memory_core.jsonio import Json, RawJson, dumps

# The size of the windows that an encoder keeps as bases. A session that falls out sends its next window whole.
MAX_BASE_BYTES = 64 * 1024 * 1024

_Window = dict[str, Any]


class Packed(NamedTuple):
    """`event` has its whole window, whose unchanged messages share memory with the turn before."""

    event: Event
    line: bytes


@dataclass(slots=True)
class _Base:
    key: str | int
    window: _Window
    size: int


class Encoder:
    """Writes each snapshot as a delta against the one before it in its session. A delta stays as it is."""

    def __init__(self) -> None:
        self._bases: LRUCache[str, _Base] = LRUCache(MAX_BASE_BYTES, lambda base: min(base.size, MAX_BASE_BYTES // 2))

    def line(self, event: Event) -> bytes:
        return self.pack(event).line

    def pack(self, event: Event) -> Packed:
        if not isinstance(event, Snapshot):
            return Packed(event, encode(event))
        if event.base is not None:
            self._bases.pop(event.session, None)
            return Packed(event, encode(event))
        key, base = event.id or event.turn, self._bases.pop(event.session, None)
        window = {name: _as_bytes(value) for name, value in event.window.items()}
        whole = delta = replace(event, window=window)
        # Of two instrumentations' spellings of one call, the server keeps the first.
        is_repeat = base is not None and base.key == key and event.details.traced
        if base:
            delta = _against(base, whole)
        if key and not is_repeat and not event.details.incomplete:
            self._bases[event.session] = _base(key, whole)
        return Packed(whole, encode(delta))


def encode(event: Event) -> bytes:
    """The event as it is, on one line that ends in a newline."""
    if isinstance(event, RuleFiles):
        body: Json = {"type": "rules", "session": event.session, "files": event.files}
    else:
        body = _eviction(event) if isinstance(event, EvictionReport) else _snapshot(event)
    # In valid JSON a raw line break can only be white space.
    return dumps(body).replace(b"\n", b" ") + b"\n"


def _eviction(report: EvictionReport) -> Json:
    told = {
        "turn": report.turn,
        "before": report.before,
        "reason": report.reason,
        "messages": _field([*report.messages]),
        "summary": report.summary,
    }
    return {"type": "eviction", "session": report.session, **_given(told)}


def _snapshot(snapshot: Snapshot) -> Json:
    names = ("turn", "id", "time", "agent", "parent", "title", "tags", "base", "same", "previous_response_id")
    told = {name: getattr(snapshot, name) for name in names} | msgspec.structs.asdict(snapshot.details)
    response = {"id": snapshot.response_id, "output": _field([*snapshot.response])}
    if clearing := told.pop("clearing"):
        edit = {
            "type": "clear_tool_uses",
            "exclude_tools": clearing.exclude_tools,
            "clear_tool_inputs": clearing.inputs,
        }
        told["context_management"] = {"edits": [edit]}
        response["context_management"] = {"applied_edits": [{"cleared_tool_uses": clearing.results}]}
    if any(response.values()):
        told["response"] = response
    window = {name: _field(value) for name, value in snapshot.window.items()}
    return {"type": "snapshot", "session": snapshot.session, **_given(told), **window}


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def _field(value: RawJson | Items) -> Any:
    if not isinstance(value, list):
        return Raw(value)
    return [(item.start, item.stop) if isinstance(item, range) else Raw(item) for item in value]


def _as_bytes(value: Any) -> Any:
    """A `Raw` would keep alive the whole body that it is a view of."""
    return list(map(bytes, value)) if isinstance(value, list) else bytes(value)


def _base(key: str | int, snapshot: Snapshot) -> _Base:
    window: _Window = dict(snapshot.window)
    if snapshot.previous_response_id or snapshot.details.conversation:
        # The server puts the earlier turns in front, so its places in this field are not ours.
        window.pop("input", None)
    size = sum(sum(map(len, value)) if isinstance(value, list) else len(value) for value in window.values())
    return _Base(key, window, size + 1000)


def _against(base: _Base, snapshot: Snapshot) -> Snapshot:
    """The delta. What `snapshot` has in common with the base is replaced in it by the base's own objects."""
    changed: _Window = {}
    same = []
    window: _Window = snapshot.window
    for name, value in window.items():
        before = base.window.get(name)
        if value == before:
            same.append(name)
            window[name] = before
        elif isinstance(value, list) and isinstance(before, list):
            changed[name] = _runs(value, before)
        else:
            changed[name] = value
    if any(_holds_array(value) for value in changed.values()):
        return snapshot
    return replace(snapshot, window=changed, base=base.key, same=tuple(same))


def _runs(items: list[bytes], before: list[bytes]) -> list[bytes | range]:
    if before and items[: len(before)] == before:
        items[: len(before)] = before
        return [range(len(before)), *items[len(before) :]]
    places = {item: place for place, item in enumerate(before)}
    # The server lets each item of the base be copied once.
    unused: list[bytes | None] = [*before, None]
    runs: list[bytes | range] = []
    index = 0
    while index < len(items):
        if (start := places.get(items[index])) is None or unused[start] is None:
            runs.append(items[index])
            index += 1
            continue
        stop = start
        while index < len(items) and items[index] == unused[stop]:
            items[index], unused[stop] = before[stop], None
            index, stop = index + 1, stop + 1
        runs.append(range(start, stop))
    return runs


def _holds_array(value: Any) -> bool:
    """An array is no message, and in a delta the server would take it for a range instead of refusing it."""
    return isinstance(value, list) and any(type(item) is bytes and item.startswith(b"[") for item in value)
