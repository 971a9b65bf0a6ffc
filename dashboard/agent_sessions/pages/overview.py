"""The session page. Each part is worked out only if the request asks for it."""

from functools import cached_property
from typing import NamedTuple

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions.models import Eviction, Session
from dashboard.agent_sessions.pages.cache import CacheUse
from dashboard.agent_sessions.pages.curve import MAX_POINTS, Axis, Point, composition, points_of
from dashboard.agent_sessions.pages.memory_map import MemoryMap
from dashboard.agent_sessions.pages.turn import TurnView
from dashboard.findings.pages.ledger import Ledger
from dashboard.findings.pages.stories import Stories, worst_first
from dashboard.pages import parameters
from memory_core.jsonio import Json

# The templates in sessions/parts that an open page can ask for again.
PARTS = ("head", "curve", "map", "findings", "turn", "details")
TURN_ROWS = 10
MAX_SUBAGENTS = 50
MAX_MARKS = 200
# A short session leaves room on the axis for what is to come.
_FEWEST_TURNS = 8
# An eviction gets a line across the chart if it is among the largest few, and took this share of the peak.
_LINES, _LINE_SHARE = 8, 0.1
# Percent of the width that a line needs for its figure, and for a word as well.
_FIGURE_ROOM, _WORD_ROOM = 6, 19


class EvictionLine(NamedTuple):
    turn: int
    reason: str
    tokens: int
    x: float
    room: float

    @property
    def label_fits(self) -> bool:
        return self.room >= _FIGURE_ROOM

    @property
    def is_worded(self) -> bool:
        return self.room >= _WORD_ROOM


class Overview:
    def __init__(self, request: ProjectRequest, session: Session) -> None:
        self._request, self._session = request, session

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self._session)

    @cached_property
    def stories(self) -> Stories:
        """With no `finding` in the URL the worst one is open, and with an empty one none is."""
        chosen = parameters.text(self._request, "finding") if "finding" in self._request.GET else None
        return Stories(self._session, chosen, (self.axis.first, self.axis.last))

    @cached_property
    def chosen_turn(self) -> int | None:
        """None while the page follows the newest turn, which `turn=latest` asks for."""
        if number := parameters.number(self._request, "turn"):
            return number
        query = self._request.GET
        if "turn" in query or (self._session.is_live and "finding" not in query):
            return None
        return self.stories.selected.turn if self.stories.selected else None

    @cached_property
    def turn(self) -> TurnView | None:
        """The chosen turn, or the nearest that there is."""
        turns, wanted = self._session.turns, self.chosen_turn or self._session.analyzed_turn
        turn = turns.filter(number__lte=wanted).last() or turns.first()
        return TurnView(self._request, self._session, turn, TURN_ROWS) if turn else None

    @cached_property
    def axis(self) -> Axis:
        whole = self._whole_axis
        first = max(parameters.number(self._request, "from") or whole.first, whole.first)
        last = min(parameters.number(self._request, "to") or whole.last, whole.last)
        return Axis(first, last) if first < last else whole

    @property
    def is_zoomed(self) -> bool:
        return self.axis != self._whole_axis

    @cached_property
    def curve(self) -> Json:
        axis = self.axis
        # Ids are hashes, so where there are too many marks, those that are drawn spread over the whole axis.
        marks = list(worst_first(self.stories.standing, "uid").only("uid", "turn", "severity", "title")[:MAX_MARKS])
        points = [point for point in self._points if point.number in axis]
        return composition(self._session, points, marks, self._evictions) | {
            "range": (axis.first, axis.last),
            "newest": self._session.analyzed_turn,
        }

    @property
    def legend(self) -> list[str]:
        return list(reversed(self.curve["sources"]))

    @property
    def eviction_lines(self) -> list[EvictionLine]:
        """The large evictions, and the one behind the open finding."""
        cause = self.stories.selected and self.stories.selected.cause_turn
        large = [e for e in self._evictions if e.tokens >= _LINE_SHARE * self._session.peak_tokens][:_LINES]
        drawn = sorted({*large, *(e for e in self._evictions if e.turn == cause)}, key=lambda e: e.turn)
        places = [self.axis.at(eviction.turn - 0.5) for eviction in drawn]
        return [
            EvictionLine(eviction.turn, eviction.reason, eviction.tokens, x, following - x)
            for eviction, x, following in zip(drawn, places, [*places[1:], 100], strict=False)
        ]

    @cached_property
    def memory_map(self) -> MemoryMap:
        return MemoryMap(self._session, self.axis, self.stories, self.ledger, bool(self._request.GET.get("all")))

    @cached_property
    def cache(self) -> CacheUse:
        return CacheUse(self._session, self._points)

    @cached_property
    def largest_evictions(self) -> list[Eviction]:
        return sorted(self._evictions[:_LINES], key=lambda eviction: eviction.turn)

    @cached_property
    def parent(self) -> Session | None:
        name = self._session.parent
        return self._request.project.sessions.filter(name=name).first() if name else None

    @cached_property
    def subagents(self) -> list[Session]:
        children = self._request.project.sessions.filter(parent=self._session.name)
        return list(children.order_by("started", "id")[:MAX_SUBAGENTS])

    @property
    def subagent_cost(self) -> float:
        return sum(child.cost or 0 for child in self.subagents)

    @property
    def _whole_axis(self) -> Axis:
        return Axis(self._first_turn, max(self._first_turn + _FEWEST_TURNS - 1, self._session.analyzed_turn))

    @cached_property
    def _first_turn(self) -> int:
        return self._session.turns.values_list("number", flat=True).first() or 1

    @cached_property
    def _points(self) -> list[Point]:
        return points_of(self._session)

    @cached_property
    def _evictions(self) -> list[Eviction]:
        """Those on the axis, largest first."""
        within = self._session.evictions.filter(turn__range=(self.axis.first, self.axis.last))
        return list(within.only("session", "turn", "reason", "tokens").order_by("-tokens", "turn")[: MAX_POINTS // 2])
