"""The composition of a session's turns, thinned to what a chart can show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dashboard.agent_sessions.models import Eviction, Session, Turn
from dashboard.db import Columns
from dashboard.findings.models import Finding
from dashboard.pages.tags import file_names
from memory_core.jsonio import Json
from memory_core.window.blocks import Source
from memory_core.window.calibration import UNLOGGED, calibrate

MAX_POINTS = 600
# A limit further above the peak than this would flatten the chart, so it is named and not drawn.
_LIMIT_REACH = 3.5
# From the bottom of the chart up.
STACKED = (UNLOGGED, *map(str, Source))

_POINTS = Columns(Turn, "number by_source counted reported cached prefix_break")


class Point(NamedTuple):
    number: int
    by_source: list[int]
    counted: int
    reported: int | None
    cached: int | None
    prefix_break: int | None

    @property
    def tokens(self) -> int:
        return self.counted if self.reported is None else self.reported


@dataclass(frozen=True)
class Axis:
    """The turns that the chart and the memory map show. Each turn takes the half step to either side of it."""

    first: int
    last: int

    def at(self, turn: float) -> float:
        """In percent of the width."""
        return round(100 * min(max((turn - self.first + 0.5) / (self.last - self.first + 1), 0), 1), 2)

    def __contains__(self, turn: int) -> bool:
        return self.first <= turn <= self.last


def points_of(session: Session) -> list[Point]:
    """The analysed turns, without side calls."""
    where = "session_id = %s AND by_source IS NOT NULL AND NOT skipped ORDER BY number"
    return [Point(*row) for row in _POINTS.select(where, [session.pk])]


def drawn_limit(limit: int | None, peak: int) -> int | None:
    return limit if limit and limit <= _LIMIT_REACH * peak else None


def thin(sizes: Sequence[int]) -> list[int]:
    """The places to draw: both ends, and the lowest and highest of each stretch, so that no peak or drop is lost."""
    if len(sizes) <= MAX_POINTS:
        return list(range(len(sizes)))
    step = -(-2 * len(sizes) // MAX_POINTS)
    stretches = (range(start, min(start + step, len(sizes))) for start in range(0, len(sizes), step))
    extremes = {pick(stretch, key=sizes.__getitem__) for stretch in stretches for pick in (min, max)}
    return sorted(extremes | {0, len(sizes) - 1})


def composition(
    session: Session, points: Sequence[Point], findings: Sequence[Finding], evictions: Sequence[Eviction] = ()
) -> Json:
    """What `composition.js` draws."""
    shown = [points[place] for place in thin([point.tokens for point in points])]
    shares = [calibrate(dict(zip(Source, p.by_source, strict=True)), p.reported, session.scale) for p in shown]
    series = {source: [share[source] for share in shares] for source in STACKED}
    return {
        "turns": [point.number for point in shown],
        "sources": {source: tokens for source, tokens in series.items() if any(tokens)},
        "evictions": [(eviction.turn, eviction.tokens) for eviction in evictions],
        "findings": [
            {"id": f.uid, "turn": f.turn, "severity": f.severity, "title": file_names(f.title)} for f in findings
        ],
        "limit": session.limit,
        "drawsLimit": bool(drawn_limit(session.limit, session.peak_tokens)),
        "estimated": any(point.reported is not None for point in shown),
    }
