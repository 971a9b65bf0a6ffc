"""The columns of a session and of a turn that ingest reads and writes."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from operator import attrgetter
from typing import Any

import msgspec
from django.db.models import Max
from django.db.models.functions import Coalesce

from dashboard.agent_sessions.models import Session, Turn
from dashboard.db import Columns, row_lock
from dashboard.ingest.catalog import Catalog
from memory_core.events import Details, Snapshot


@dataclass(slots=True)
class TurnRow:
    session_id: int
    key: str
    number: int
    revision: int
    time: datetime
    received: datetime
    layout: bytes
    response: list[int]
    response_id: str
    details: Any
    counted: int
    reported: int | None

    @property
    def tokens(self) -> int:
        return self.counted if self.reported is None else self.reported

    def get_details(self) -> Details:
        return self.details if isinstance(self.details, Details) else msgspec.convert(self.details, Details)


@dataclass(slots=True)
class SessionRow:
    id: int
    public_id: str
    title: str
    agent: str
    model: str
    parent: str
    tags: list[str]
    turn_count: int
    last_turn: int
    peak_tokens: int
    started: datetime | None
    ended: datetime | None
    updated: datetime
    revision: int
    amended_revision: int
    reset_revision: int

    def describe(self, snapshot: Snapshot, is_latest: bool) -> None:
        """The latest turn names the session, whatever the order of arrival; an earlier one only fills gaps."""
        told = {"title": snapshot.title, "agent": snapshot.agent, "model": snapshot.details.model}
        for name, value in (told | {"parent": snapshot.parent}).items():
            if value and (is_latest or not getattr(self, name)):
                setattr(self, name, value)
        if snapshot.tags:
            self.tags = sorted({*self.tags, *snapshot.tags})[:MAX_SESSION_TAGS]


MAX_SESSION_TAGS = 200
_TURN_NAMES = [column.name for column in fields(TurnRow)]
_SESSION_NAMES = [column.name for column in fields(SessionRow)]
_TURNS = Columns(Turn, " ".join(_TURN_NAMES))
_SESSIONS = Columns(Session, " ".join(_SESSION_NAMES))
_turn_values, _session_values = attrgetter(*_TURN_NAMES), attrgetter(*_SESSION_NAMES)


def stored_text(text: str) -> str:
    return str(Session._meta.get_field("name").get_prep_value(text))


def find_session(project_id: int, name: str) -> SessionRow | None:
    """The row is locked before any of its turns, in the order that analysis uses, so the two cannot deadlock."""
    rows = _SESSIONS.select("project_id = %s AND name = %s" + row_lock(), [project_id, stored_text(name)])
    return SessionRow(*rows[0]) if rows else None


def create_session(project_id: int, name: str, now: datetime) -> SessionRow:
    return SessionRow(*_session_values(Session.objects.create(project_id=project_id, name=name, updated=now)))


@dataclass(slots=True)
class OpenSession:
    """A session inside a write transaction. `latest` spares a delta the search for its base."""

    row: SessionRow
    catalog: Catalog
    latest: TurnRow | None = None
    changed: bool = field(default=False)
    # The ids and numbers of snapshots that were refused. What is stored under them is not what a delta means.
    contested: set[str | int | None] = field(default_factory=set)

    def number_of(self, key: str) -> int:
        """The number that the turn with this key has, or will get if it comes next."""
        turn = self.find_turn("key", key)
        return turn.number if turn else self.row.last_turn + 1

    def find_turn(self, column: str, value: str | int) -> TurnRow | None:
        if self.latest and getattr(self.latest, column) == value:
            return self.latest
        if not self.row.turn_count or (isinstance(value, int) and value > self.row.last_turn):
            return None
        wanted = stored_text(value) if isinstance(value, str) else value
        # A partial index serves only a query that repeats its condition.
        indexed = " AND response_id > ''" if column == "response_id" else ""
        rows = _TURNS.select(f'session_id = %s AND "{column}" = %s{indexed}', [self.row.id, wanted])
        return TurnRow(*rows[0]) if rows else None

    def turns_awaiting(self, links: list[str], after: int) -> list[TurnRow]:
        later = Turn.objects.filter(session_id=self.row.id, number__gt=after).values_list("id", "details")
        ids = [pk for pk, details in later if details.get("awaits") in links]
        return [TurnRow(*row) for row in _TURNS.select_in("id", ids)]

    def next_revision(self, now: datetime, turn: int | None) -> int:
        """Note a change at `turn`, or with None one that bears on every turn."""
        row, self.changed = self.row, True
        row.revision += 1
        row.updated = now
        if turn is None:
            row.reset_revision = row.revision
        elif turn <= row.last_turn:
            row.amended_revision = row.revision
        return row.revision

    def add_turn(self, turn: TurnRow) -> None:
        _TURNS.insert([_turn_values(turn)])
        row, self.latest = self.row, turn
        row.turn_count += 1
        row.last_turn, row.peak_tokens = max(row.last_turn, turn.number), max(row.peak_tokens, turn.tokens)
        row.started, row.ended = min(row.started or turn.time, turn.time), max(row.ended or turn.time, turn.time)

    def amend_turn(self, turn: TurnRow, tokens_before: int) -> None:
        _TURNS.update([_turn_values(turn)], keys=2)
        if turn.tokens < tokens_before == self.row.peak_tokens:
            turns = Turn.objects.filter(session_id=self.row.id)
            self.row.peak_tokens = turns.aggregate(peak=Max(Coalesce("reported", "counted")))["peak"]
        self.row.peak_tokens = max(self.row.peak_tokens, turn.tokens)

    def save(self) -> None:
        _SESSIONS.update([_session_values(self.row)])
