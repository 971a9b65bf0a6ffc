"""Stored windows, read back: as they were posted, and as frames for analysis and replay."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec

from dashboard.agent_sessions import models
from dashboard.agent_sessions.packing import decompress, ids_in, unpack_layout
from dashboard.db import Columns
from memory_core.events import Details
from memory_core.jsonio import dumps
from memory_core.window.blocks import Message, Slot
from memory_core.window.messages import restore
from memory_core.window.timeline import Frame, Report

TURNS_PER_READ = 100

_MESSAGES = Columns(models.Message, "id slot digest counts body")
_BODIES = Columns(models.Message, "id body")
_TURNS = Columns(models.Turn, "id key number time received layout response details")
_REPORTS = Columns(models.Report, "turn reason summary messages")


class StoredFrame(NamedTuple):
    id: int
    time: datetime
    received: datetime
    frame: Frame


def load_messages(ids: Collection[int]) -> dict[int, Message]:
    return {
        pk: restore(decompress(body), Slot(slot), digest, counts, pk)
        for pk, slot, digest, counts, body in _MESSAGES.select_in("id", list(ids))
    }


def load_json(ids: Collection[int]) -> dict[int, bytes]:
    return {pk: decompress(body) for pk, body in _BODIES.select_in("id", list(ids))}


def window_of(turn: models.Turn) -> list[Message]:
    ids = ids_in(unpack_layout(turn.layout))
    messages = load_messages(set(ids))
    return [messages[pk] for pk in ids]


def snapshot_json(session: models.Session, turn: models.Turn) -> bytes:
    """The window's fields as they were posted. The result can be posted again."""
    layout = unpack_layout(turn.layout)
    stored = {pk: msgspec.Raw(json) for pk, json in load_json(set(ids_in(layout))).items()}
    fields = {name: stored[ids] if isinstance(ids, int) else [stored[pk] for pk in ids] for name, ids in layout.items()}
    model = turn.get_details().model
    return dumps({"session": session.name, "turn": turn.number, **({"model": model} if model else {}), **fields})


class FrameReader:
    """Reads a session's turns in order. A message that is still in use is not decoded again, and stays one object."""

    def __init__(self, session_id: int) -> None:
        self._session_id = session_id
        self._in_use: WeakValueDictionary[int, Message] = WeakValueDictionary()

    def after(self, number: int) -> Iterator[StoredFrame]:
        more = True
        while more:
            where = "session_id = %s AND number > %s ORDER BY number LIMIT %s"
            rows = _TURNS.select(where, [self._session_id, number, TURNS_PER_READ])
            if not rows:
                return
            more, first, number = len(rows) == TURNS_PER_READ, number, rows[-1][2]
            where = "session_id = %s AND turn > %s AND turn <= %s ORDER BY turn, digest"
            reported = _REPORTS.select(where, [self._session_id, first, number])
            windows = [ids_in(unpack_layout(row[5])) for row in rows]
            wanted = set().union(*windows, *(row[6] for row in rows), *(row[3] for row in reported))
            held = self._load(wanted)
            reports = defaultdict(list)
            for turn, reason, summary, ids in reported:
                # A report for a turn that never came belongs to the first window that shows the loss.
                shown_at = next(row[2] for row in rows if row[2] >= turn)
                reports[shown_at].append(Report(reason, [held[pk] for pk in ids], summary))
            for (pk, key, at, time, received, _, response, details), ids in zip(rows, windows, strict=True):
                window, reply = [held[pk] for pk in ids], [held[pk] for pk in response]
                frame = Frame(key, at, window, msgspec.convert(details, Details), reply, reports[at])
                yield StoredFrame(pk, time, received, frame)

    def _load(self, ids: set[int]) -> dict[int, Message]:
        held = {pk: message for pk in ids if (message := self._in_use.get(pk))}
        loaded = load_messages(ids - held.keys())
        self._in_use.update(loaded)
        return held | loaded
