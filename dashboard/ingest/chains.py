"""Requests that hold only what was added to a history which the provider keeps."""

import msgspec

from dashboard.agent_sessions.packing import ids_in, pack_layout, unpack_layout
from dashboard.ingest.session_rows import OpenSession, TurnRow
from memory_core.events import Details, Snapshot
from memory_core.limits import MAX_WINDOW_MESSAGES


def history_of(session: OpenSession, snapshot: Snapshot, number: int | None) -> list[int]:
    """What goes in front of the snapshot's `input`. Where that has not all arrived, it is marked as awaiting it."""
    number = number or session.row.last_turn + 1
    if link := snapshot.previous_response_id:
        previous = session.find_turn("response_id", link)
    elif snapshot.details.conversation:
        previous, link = session.find_turn("number", number - 1), _link_to(number - 1)
        if previous and previous.get_details().conversation != snapshot.details.conversation:
            return []
    else:
        return []
    if not snapshot.details.incomplete:
        if previous:
            snapshot.details = _as_whole_as(previous, snapshot.details)
        elif number > 1:
            snapshot.details = msgspec.structs.replace(snapshot.details, incomplete=True, awaits=link)
    return _history(previous) if previous else []


def complete_later_turns(session: OpenSession, turn: TurnRow) -> None:
    """A turn that came late gives its history to those that await it. It has already had the session analysed anew."""
    conversation = turn.get_details().conversation
    if turn.number >= session.row.last_turn or not (turn.response_id or conversation) or not _input(turn):
        return
    history = _history(turn)
    for later in session.turns_awaiting([turn.response_id, _link_to(turn.number)], after=turn.number):
        details, layout, tokens_before = later.get_details(), unpack_layout(later.layout), later.tokens
        is_continued = details.awaits == turn.response_id or details.conversation == conversation
        joined = [*(history if is_continued else ()), *_input(later)]
        if len(joined) <= MAX_WINDOW_MESSAGES:
            layout["input"] = joined
            later.layout, later.counted = pack_layout(layout), session.catalog.count(ids_in(layout))
            later.details = _as_whole_as(turn if is_continued else None, details)
            later.revision = turn.revision
            session.amend_turn(later, tokens_before)
            session.latest = None


def _as_whole_as(previous: TurnRow | None, details: Details) -> Details:
    earlier = previous.get_details() if previous else Details()
    return msgspec.structs.replace(details, incomplete=earlier.incomplete, awaits=earlier.awaits)


def _link_to(number: int) -> str:
    return f"#{number}"


def _history(turn: TurnRow) -> list[int]:
    return [*_input(turn), *turn.response]


def _input(turn: TurnRow) -> list[int]:
    ids = unpack_layout(turn.layout).get("input", [])
    return ids if isinstance(ids, list) else [ids]
