"""Stores one snapshot. Whatever can refuse it comes before the first write."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from django.db.models import F, Min, Q

from dashboard.agent_sessions.models import Turn
from dashboard.agent_sessions.packing import Layout, ids_in, pack_layout, unpack_layout
from dashboard.ingest import chains
from dashboard.ingest.preparing import Prepared, Preparer
from dashboard.ingest.session_rows import OpenSession, TurnRow
from dashboard.problems import Problem
from memory_core.events import Snapshot
from memory_core.limits import MAX_TURN, MAX_WINDOW_MESSAGES
from memory_core.window.blocks import WINDOW_FIELDS

# A layout in the making: ids for what is copied from an earlier turn, digests for what was sent.
Draft = dict[str, Any]


def unknown_base(snapshot: Snapshot) -> Problem:
    return Problem(409, f"Turn {snapshot.base!r} is not stored. Send the whole window.", "base", "unknown_base")


def store_snapshot(
    session: OpenSession, snapshot: Snapshot, prepared: Prepared, preparer: Preparer, now: datetime
) -> tuple[TurnRow, bool]:
    """The turn, and whether it is new."""
    try:
        existing = _existing(session, snapshot)
        draft = _draft(session, snapshot, prepared, existing.number if existing else snapshot.turn)
        preparer.stored_messages.spend(sum(len(_as_list(value)) for value in draft.values()))
        if existing:
            _repeat(session, existing, snapshot, draft, prepared, preparer, now)
            return existing, False
    except Problem:
        session.contested.update((snapshot.id, snapshot.turn))
        raise
    if snapshot.turn is None and session.row.last_turn >= MAX_TURN:
        raise Problem(422, f"The session has reached turn {MAX_TURN:,}.", "turn")
    time = snapshot.time or now
    number = snapshot.turn or _place(session, snapshot, time)
    catalog = session.catalog
    catalog.add([*_digests(draft), *prepared.others], preparer.body)
    layout = _layout(draft, catalog.ids)
    ids, response = ids_in(layout), [catalog.ids[digest] for digest in prepared.others]
    usage = snapshot.details.usage
    turn = TurnRow(
        session_id=session.row.id,
        key=snapshot.id or f"#{number}",
        number=number,
        revision=session.next_revision(now, number),
        time=time,
        received=now,
        layout=pack_layout(layout),
        response=response,
        response_id=snapshot.response_id,
        details=snapshot.details,
        counted=catalog.count(ids),
        reported=usage.input if usage else None,
    )
    preparer.stored_messages.spend(catalog.crowding(ids))
    session.row.describe(snapshot, is_latest=number > session.row.last_turn)
    session.add_turn(turn)
    chains.complete_later_turns(session, turn)
    catalog.trim([*ids, *response])
    return turn, True


def _existing(session: OpenSession, snapshot: Snapshot) -> TurnRow | None:
    by_id = session.find_turn("key", snapshot.id) if snapshot.id else None
    if by_id and snapshot.turn not in (None, by_id.number):
        raise Problem(409, f"This id is already stored as turn {by_id.number}.", "id", "conflict")
    if by_id or snapshot.turn is None:
        return by_id
    return session.find_turn("number", snapshot.turn)


def _repeat(
    session: OpenSession,
    turn: TurnRow,
    snapshot: Snapshot,
    draft: Draft,
    prepared: Prepared,
    preparer: Preparer,
    now: datetime,
) -> None:
    """A stored turn came again. It may bring a response and usage, or a trace's whole window in place of a part."""
    catalog, before = session.catalog, turn.get_details()
    completes = before.incomplete and not snapshot.details.incomplete
    # Two instrumentations spell one call's window differently.
    if not completes and not snapshot.details.traced:
        known = catalog.ids | catalog.find(_digests(draft))
        if any(digest not in known for digest in _digests(draft)) or _layout(draft, known) != unpack_layout(
            turn.layout
        ):
            raise Problem(409, f"Turn {turn.number} is already stored with another window.", "turn", "conflict")
    takes_response = not (snapshot.details.traced and turn.response)
    catalog.add([*(_digests(draft) if completes else ()), *(prepared.others if takes_response else ())], preparer.body)
    response = [catalog.ids[digest] for digest in prepared.others if takes_response] or turn.response
    told = {name: value for name in ("usage", "clearing") if (value := getattr(snapshot.details, name))}
    if snapshot.details.traced and before.usage:
        told.pop("usage", None)
    details = msgspec.structs.replace(
        before, model=before.model or snapshot.details.model, incomplete=before.incomplete and not completes, **told
    )
    if details == before and response == turn.response:
        return
    tokens_before = turn.tokens
    if completes:
        layout, details.awaits = _layout(draft, catalog.ids), ""
        turn.layout, turn.counted = pack_layout(layout), catalog.count(ids_in(layout))
    turn.response, turn.response_id, turn.details = response, snapshot.response_id or turn.response_id, details
    turn.reported = details.usage.input if details.usage else None
    turn.revision = session.next_revision(now, turn.number)
    session.row.describe(snapshot, is_latest=False)
    session.amend_turn(turn, tokens_before)
    chains.complete_later_turns(session, turn)


def _place(session: OpenSession, snapshot: Snapshot, time: datetime) -> int:
    """The next number, unless a span has come late: then the turns that it precedes move up."""
    row = session.row
    if not snapshot.details.traced or not snapshot.id or not row.ended or time > row.ended:
        return row.last_turn + 1
    turns = Turn.objects.filter(session_id=row.id)
    later = turns.filter(Q(time__gt=time) | Q(time=time, key__gt=snapshot.id)).aggregate(first=Min("number"))["first"]
    if later is None:
        return row.last_turn + 1
    turns.filter(number__gte=later).update(number=F("number") + 1)
    row.last_turn, session.latest = row.last_turn + 1, None
    return int(later)


def _draft(session: OpenSession, snapshot: Snapshot, prepared: Prepared, number: int | None) -> Draft:
    draft: Draft = dict(prepared.window)
    if snapshot.base is not None:
        _copy_from_base(draft, session, snapshot)
    if history := chains.history_of(session, snapshot, number):
        draft["input"] = [*history, *_as_list(draft.get("input", []))]
        _check_length("input", draft["input"])
    return {name: draft[name] for name in WINDOW_FIELDS if name in draft}


def _copy_from_base(draft: Draft, session: OpenSession, snapshot: Snapshot) -> None:
    base = snapshot.base and session.find_turn("key" if isinstance(snapshot.base, str) else "number", snapshot.base)
    if not base or snapshot.base in session.contested:
        raise unknown_base(snapshot)
    layout = unpack_layout(base.layout)
    for name, items in draft.items():
        if isinstance(items, list):
            draft[name] = _expand(name, items, layout.get(name))
    for name in snapshot.same:
        if name not in layout:
            raise Problem(422, f"The base turn has no `{name[:40]}`.", "same")
        draft[name] = layout[name]


def _expand(name: str, items: list[bytes | range], base: int | list[int] | None) -> list[bytes | int]:
    expanded: list[bytes | int] = []
    for item in items:
        if not isinstance(item, range):
            expanded.append(item)
        elif isinstance(base, list) and 0 <= item.start <= item.stop <= len(base):
            expanded += base[item.start : item.stop]
        else:
            raise Problem(422, f"The base turn's `{name}` has no items {item.start} to {item.stop}.", name)
        _check_length(name, expanded)
    return expanded


def _check_length(name: str, items: list[Any]) -> None:
    if len(items) > MAX_WINDOW_MESSAGES:
        raise Problem(413, f"{name}: more than {MAX_WINDOW_MESSAGES:,} items", name)


def _digests(draft: Draft) -> Iterator[bytes]:
    return (item for value in draft.values() for item in _as_list(value) if type(item) is bytes)


def _layout(draft: Draft, ids: dict[Any, Any]) -> Layout:
    """Digests become ids, and ids stay as they are."""
    return {
        name: list(map(ids.get, value, value)) if isinstance(value, list) else int(ids.get(value) or value)
        for name, value in draft.items()
    }


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
