"""Search: the index names candidate messages, their text decides, and stays say when they were in a window."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count, F, Window
from django.db.models.functions import RowNumber

from dashboard import db
from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Holding, Session, Stay
from dashboard.agent_sessions.windows import load_messages
from dashboard.search import index
from dashboard.search.excerpts import Needle, Piece, excerpt, highlight, needles_of
from memory_core.window.blocks import Block, Kind
from memory_core.window.calls import arguments_of

HITS = 20
# A page gives up after checking this many candidates, and offers to go on from there.
MAX_CANDIDATES = 1_000
# A text that many sessions hold, such as a system prompt, is placed in the newest few.
SESSIONS_PER_HIT = 3
NEWEST = (1 << 63) - 1
_CANDIDATES_PER_READ = 50


class Place(NamedTuple):
    """No stays means that only a reply or an unanalysed turn holds the text."""

    session: Session
    stays: list[Stay]


@dataclass
class Hit:
    message_id: int
    block: Block
    excerpt: str
    pieces: list[Piece]
    places: list[Place] = field(default_factory=list)
    other_sessions: int = 0

    @property
    def source(self) -> str:
        return next((stay.source for place in self.places for stay in place.stays), self.block.source)

    @property
    def label(self) -> str:
        return next((stay.label for place in self.places for stay in place.stays), self.block.name)


class Results(NamedTuple):
    """Newest first. `before` continues the search, where there may be more."""

    hits: list[Hit]
    before: int | None


def search(project: Project, query: str, session: Session | None = None, before: int | None = None) -> Results:
    needles, hits = needles_of(query), list[Hit]()
    ids = index.candidates(project.pk, query, before or NEWEST, MAX_CANDIDATES + 1, session.pk if session else None)
    checked = 0
    for found in _check(ids[:MAX_CANDIDATES], needles):
        hits += found
        checked += 1
        if len(hits) >= HITS:
            break
    _place(hits, session)
    return Results([hit for hit in hits if hit.places], ids[checked - 1] if checked < len(ids) else None)


def _check(ids: Sequence[int], needles: Sequence[Needle]) -> Iterator[list[Hit]]:
    """Each candidate's hits."""
    for chunk in db.chunks(ids, _CANDIDATES_PER_READ):
        messages = load_messages(chunk)
        for pk in chunk:
            blocks = {block.key: block for block in messages[pk].blocks} if pk in messages else {}
            found = ((block, excerpt(_text_of(block), needles)) for block in blocks.values())
            yield [Hit(pk, block, words, highlight(words, needles)) for block, words in found if words][:HITS]


def _text_of(block: Block) -> str:
    """A call's arguments are searched without their JSON escapes, as the agent meant them."""
    if block.kind is Kind.CALL:
        return " ".join([block.name, *(f"{name}: {value}" for name, value in arguments_of(block).items())])
    return "" if block.kind is Kind.MEDIA else block.text


def _place(hits: Sequence[Hit], only: Session | None) -> None:
    holdings = Holding.objects.filter(message_id__in={hit.message_id for hit in hits})
    ranked = (holdings.filter(session=only) if only else holdings).annotate(
        rank=Window(RowNumber(), partition_by="message_id", order_by=F("session_id").desc()),
        holders=Window(Count("id"), partition_by="message_id"),
    )
    held: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for message, pk, holders in ranked.filter(rank__lte=SESSIONS_PER_HIT).values_list("message", "session", "holders"):
        held[message].append((pk, holders))
    sessions = Session.objects.in_bulk({pk for holders in held.values() for pk, _ in holders})
    stays: dict[tuple[int, int], list[Stay]] = defaultdict(list)
    for stay in Stay.objects.filter(session_id__in=sessions, key__in={hit.block.key for hit in hits}):
        stays[stay.session_id, stay.key].append(stay)
    # A reply and its copy in the next window can be two messages with one block.
    told: set[tuple[int, int]] = set()
    for hit in hits:
        newest = sorted(held[hit.message_id], reverse=True)
        places = [place for pk, _ in newest if pk in sessions and (place := (pk, hit.block.key)) not in told]
        told.update(places)
        hit.places = [Place(sessions[pk], stays[pk, key]) for pk, key in places]
        hit.other_sessions = newest[0][1] - len(newest) if newest else 0
