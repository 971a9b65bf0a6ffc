"""Stored turns, blocks and evictions, read back. Pages and the API both read through here."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q, QuerySet

from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Eviction, Session, Stay, Turn
from dashboard.agent_sessions.packing import ids_in, unpack_layout
from dashboard.agent_sessions.windows import load_messages, window_of
from memory_core import items
from memory_core.jsonio import Json
from memory_core.text import one_line
from memory_core.window.blocks import Block, Kind, Message, Source
from memory_core.window.provider_edits import ProviderEdits

# How long a reader waits for analysis to reach what was acknowledged before the reader asked.
PATIENCE_SECONDS = 1.5
_POLL_SECONDS = 0.02


class PlacedBlock(NamedTuple):
    block: Block
    source: str
    since: int
    label: str

    def item(self) -> Json:
        return items.block_item(*self)

    @property
    def title(self) -> str:
        return self.label or one_line(self.block.text) or f"({self.block.kind})"


def find_session(project: Project, name_or_id: str) -> Session | None:
    return project.sessions.filter(public_id=name_or_id.replace("\0", "")).first() or (
        project.sessions.filter(name=name_or_id).first()
    )


def await_analysis(session: Session) -> None:
    wanted, deadline = session.revision, time.monotonic() + PATIENCE_SECONDS
    while session.analyzed_revision < wanted and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        session.refresh_from_db()


def turn_items(session: Session, turns: Sequence[Turn]) -> list[Json]:
    """Until a turn is analysed, its blocks count under the labels that they have on their own."""
    waiting = {turn.pk: ids_in(unpack_layout(turn.layout)) for turn in turns if turn.by_source is None}
    messages = load_messages(set().union(*waiting.values()))
    found = []
    for turn in turns:
        if turn.by_source is None:
            counted = _own_sources(messages[pk] for pk in waiting[turn.pk])
        else:
            counted = dict(zip(Source, turn.by_source, strict=True))
        item = items.turn_item(turn.number, counted, turn.reported, session.scale)
        found.append(item | {"time": turn.time, "cached_tokens": turn.cached, "cost": turn.cost})
    return found


def stays_at(session: Session, number: int) -> QuerySet[Stay]:
    return session.stays.filter(Q(until__isnull=True) | Q(until__gt=number), since__lte=number)


def blocks_in(session: Session, turn: Turn) -> list[PlacedBlock]:
    """The window that the model saw, in order."""
    known: dict[int, deque[tuple[str, int, str]]] = defaultdict(deque)
    for key, source, since, label in stays_at(session, turn.number).values_list("key", "source", "since", "label"):
        known[key].append((source, since, label))
    window = ProviderEdits().apply(window_of(turn), turn.get_details().clearing)
    return [
        PlacedBlock(block, *(stays.popleft() if (stays := known.get(block.key)) else (block.source, turn.number, "")))
        for message in window
        for block in message.blocks
    ]


def blocks_of(stays: Sequence[Stay]) -> list[PlacedBlock]:
    """A stand-in for what a provider cleared is in no stored message, and comes back without text."""
    messages = load_messages({stay.message_id for stay in stays})
    by_key = {block.key: block for message in messages.values() for block in message.blocks}
    return [
        PlacedBlock(
            by_key.get(stay.key) or Block(Kind.RESULT, "tool", "", tokens=stay.tokens, _key=stay.key),
            stay.source,
            stay.since,
            stay.label,
        )
        for stay in stays
    ]


def blocks_by_key(session: Session, keys: Iterable[int | None]) -> dict[int | None, PlacedBlock]:
    return {
        placed.block.key: placed
        for placed in blocks_of(list(session.stays.filter(key__in=[key for key in keys if key is not None])))
    }


def find_block(session: Session, block_id: str) -> PlacedBlock | None:
    """A block of any window, or of a reply that no window has shown."""
    try:
        key = int(block_id, 16)
    except ValueError:
        return None
    if not 0 <= key < 1 << 63:
        return None
    if stay := session.stays.filter(key=key).first():
        return blocks_of([stay])[0]
    replies = {pk: number for number, ids in session.turns.values_list("number", "response") for pk in ids}
    shown = set(session.stays.values_list("message_id", flat=True))
    for pk, message in load_messages(replies.keys() - shown).items():
        for block in message.blocks:
            if block.key == key:
                return PlacedBlock(block, block.source, replies[pk], block.name)
    return None


def evicted_at(session: Session, evictions: Sequence[Eviction]) -> dict[int, list[PlacedBlock]]:
    """The blocks of each eviction, by its turn."""
    by_turn: dict[int, list[PlacedBlock]] = {eviction.turn: [] for eviction in evictions}
    if by_turn:
        within = session.stays.filter(evicted=True, until__range=(min(by_turn), max(by_turn)))
        stays = [stay for stay in within if stay.until in by_turn]
        for stay, block in zip(stays, blocks_of(stays), strict=True):
            by_turn[stay.until or 0].append(block)
    return by_turn


def announced_evictions(session: Session) -> list[Json]:
    """Those reported for turns that have yet to come, which analysis cannot place."""
    found = []
    reports = list(session.reports.filter(turn__gt=session.last_turn).order_by("turn", "digest"))
    stays = {stay.key: stay for stay in stays_at(session, session.last_turn)} if reports else {}
    for turn, group in groupby(reports, attrgetter("turn")):
        own = list(group)
        messages = load_messages({pk for report in own for pk in report.messages})
        blocks = {block.key: block for report in own for pk in report.messages for block in messages[pk].blocks}
        placed = [
            PlacedBlock(block, stay.source, stay.since, stay.label)
            if (stay := stays.get(key))
            else PlacedBlock(block, block.source, turn, "")
            for key, block in blocks.items()
        ]
        reason = next((report.reason for report in own if report.reason), "dropped")
        found.append(items.eviction_item(turn, reason, True, [block.item() for block in placed]))
    return found


def _own_sources(window: Iterable[Message]) -> dict[Source, int]:
    counted: Counter[Source] = Counter()
    for block in (block for message in window for block in message.blocks):
        counted[block.source] += block.tokens
    return counted
