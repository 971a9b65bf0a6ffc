"""How well a session used the provider's prompt cache, and what spoilt it."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from dashboard.agent_sessions import reading
from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.pages.curve import Point
from dashboard.agent_sessions.reading import PlacedBlock

SHOWN_BREAKS = 5


class Break(NamedTuple):
    turn: int
    uncached: int
    block: PlacedBlock


class CacheUse:
    def __init__(self, session: Session, points: Sequence[Point]) -> None:
        self.input_tokens = sum(point.tokens for point in points)
        cached = sum(point.cached or 0 for point in points)
        reported = sum(point.reported or 0 for point in points)
        self.hit_rate = min(cached / reported, 1) if cached and reported else None
        broken = [point for point in points if point.prefix_break is not None]
        self.break_count = len(broken)
        worst = sorted(heapq.nlargest(SHOWN_BREAKS, broken, key=_uncached), key=lambda point: point.number)
        blocks = reading.blocks_by_key(session, [point.prefix_break for point in worst])
        self.breaks = [Break(p.number, _uncached(p), blocks[p.prefix_break]) for p in worst if p.prefix_break in blocks]


def _uncached(point: Point) -> int:
    return max(point.tokens - (point.cached or 0), 0)
