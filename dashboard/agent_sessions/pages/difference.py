"""What entered and left the window between two turns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from dashboard.agent_sessions import reading
from dashboard.agent_sessions.models import Session, Stay
from dashboard.agent_sessions.reading import PlacedBlock

SHOWN = 5


class Side(NamedTuple):
    largest: list[PlacedBlock]
    more: int
    tokens: int


class Difference:
    def __init__(self, session: Session, other: int, turn: int) -> None:
        self.other = other
        early, late = sorted((other, turn))
        came = Q(since__gt=early, since__lte=late) & (Q(until=None) | Q(until__gt=late))
        went = Q(since__lte=early, until__gt=early, until__lte=late)
        stays = list(session.stays.filter(came | went))
        sides = [stay for stay in stays if stay.since > early], [stay for stay in stays if stay.since <= early]
        entered, left = sides if other <= turn else sides[::-1]
        entered, left = _largest_first(entered, left), _largest_first(left, entered)
        blocks = reading.blocks_of([*entered[:SHOWN], *left[:SHOWN]])
        split = len(entered[:SHOWN])
        self.entered, self.left = _side(entered, blocks[:split]), _side(left, blocks[split:])


def _largest_first(stays: Sequence[Stay], opposite: Sequence[Stay]) -> list[Stay]:
    return sorted(_unmatched(stays, opposite), key=lambda stay: -stay.tokens)


def _unmatched(stays: Sequence[Stay], opposite: Sequence[Stay]) -> Iterator[Stay]:
    """A block that left and came back is in both windows."""
    matches = Counter(stay.key for stay in opposite)
    for stay in stays:
        matches[stay.key] -= 1
        if matches[stay.key] < 0:
            yield stay


def _side(stays: Sequence[Stay], largest: list[PlacedBlock]) -> Side:
    return Side(largest, len(stays) - len(largest), sum(stay.tokens for stay in stays))
