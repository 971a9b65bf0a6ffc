"""Makes whole the windows that a file gives as changes to an earlier one."""

from dataclasses import replace

from memory_core import limits
from memory_core.errors import BadInput, TooLarge
from memory_core.events import Items, Snapshot
from memory_core.jsonio import RawJson, dumps, loads

Window = dict[str, RawJson | Items]


class Deltas:
    """A snapshot whose base is not in the file is left as it is, for a server that may know the base."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, str | int | None], Snapshot] = {}
        self._chains: dict[tuple[str, str], Snapshot] = {}

    def resolve(self, snapshot: Snapshot) -> Snapshot:
        session = snapshot.session
        if snapshot.base is not None:
            if not (base := self._turns.get((session, snapshot.base))):
                return snapshot
            snapshot = replace(snapshot, window=_applied(snapshot, base.window), base=None, same=())
        links = (snapshot.response_id, snapshot.details.conversation)
        if link := snapshot.previous_response_id or snapshot.details.conversation:
            snapshot = _continued(snapshot, self._chains.get((session, link)))
        self._turns.update({(session, name): snapshot for name in (snapshot.turn, snapshot.id) if name})
        self._chains.update({(session, name): snapshot for name in links if name})
        return snapshot


def _applied(snapshot: Snapshot, base: Window) -> Window:
    window = {name: base[name] for name in snapshot.same if name in base}
    for name, value in snapshot.window.items():
        window[name] = _filled(value, base.get(name), snapshot.turn) if isinstance(value, list) else value
    return window


def _filled(items: Items, base: RawJson | Items | None, turn: int | None) -> Items:
    filled: Items = []
    for item in items:
        if not isinstance(item, range):
            filled.append(item)
        elif isinstance(base, list) and 0 <= item.start <= item.stop <= len(base):
            filled += base[item.start : item.stop]
        else:
            raise BadInput(f"turn {turn} copies [{item.start}, {item.stop}], which its base does not have")
        _check_size(filled, turn)
    return filled


def _continued(snapshot: Snapshot, before: Snapshot | None) -> Snapshot:
    """The provider keeps the history, so the request holds only what was added to it."""
    if not before:
        snapshot.details.incomplete |= bool(snapshot.previous_response_id) and snapshot.turn != 1
        return snapshot
    items: Items = [*_input(before), *before.response, *_input(snapshot)]
    _check_size(items, snapshot.turn)
    snapshot.details.incomplete |= before.details.incomplete
    snapshot.details.conversation = ""
    return replace(snapshot, window={**snapshot.window, "input": items}, previous_response_id="")


def _input(snapshot: Snapshot) -> Items:
    value = snapshot.window.get("input", [])
    return value if isinstance(value, list) else [dumps({"role": "user", "content": loads(value)})]


def _check_size(items: Items, turn: int | None) -> None:
    if len(items) > limits.MAX_WINDOW_MESSAGES:
        raise TooLarge(f"turn {turn} has more than {limits.MAX_WINDOW_MESSAGES:,} messages")
