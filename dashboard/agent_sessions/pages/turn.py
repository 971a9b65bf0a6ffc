"""One turn's window."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Subquery

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions import reading
from dashboard.agent_sessions.models import Eviction, Session, Turn
from dashboard.agent_sessions.packing import unpack_layout
from dashboard.agent_sessions.pages import strip
from dashboard.agent_sessions.pages.curve import STACKED, drawn_limit
from dashboard.agent_sessions.pages.difference import Difference
from dashboard.agent_sessions.pages.remarks import remarks_on
from dashboard.agent_sessions.reading import PlacedBlock
from dashboard.pages import parameters
from memory_core.window.blocks import WINDOW_FIELDS, Slot, Source
from memory_core.window.calibration import UNLOGGED

LARGEST = 10
_STANDING = (Source.SYSTEM, Source.TOOLS)


class BlockRow(NamedTuple):
    place: int
    placed: PlacedBlock
    share: float
    remark: str = ""


class BudgetLine(NamedTuple):
    name: str
    share: float
    allowed: float | None


_COLUMNS: dict[str, Callable[[BlockRow], Any]] = {
    "place": lambda row: row.place,
    "source": lambda row: row.placed.source,
    "tokens": lambda row: row.placed.block.tokens,
    "since": lambda row: row.placed.since,
}


class TurnView:
    def __init__(self, request: ProjectRequest, session: Session, turn: Turn, rows: int) -> None:
        self._request, self._session, self._turn, self._rows = request, session, turn, rows
        self._thresholds = request.project.get_thresholds()
        self.number, self.time, self.cost, self.is_skipped = turn.number, turn.time, turn.cost, turn.skipped
        self.is_analyzed = turn.skipped is False
        self.blocks = reading.blocks_in(session, turn)
        item = reading.turn_items(session, [turn])[0]
        self.tokens: int = item["tokens"]
        self.counted: int = item["counted_tokens"]
        self.is_estimated = turn.reported is not None
        self.by_source: dict[str, int] = {s: item["by_source"][s] for s in STACKED if item["by_source"][s]}
        self.cached_share = min(turn.cached / turn.reported, 1) if turn.cached and turn.reported else None
        self.limit = turn.get_details().limit or session.limit
        self.sort = parameters.sorting(request, _COLUMNS, "-tokens")

    @cached_property
    def neighbours(self) -> dict[str, int | None]:
        numbers = self._session.turns.values("number")
        found = Turn.objects.filter(pk=self._turn.pk).values(
            previous=Subquery(numbers.filter(number__lt=self.number).order_by("-number")[:1]),
            next=Subquery(numbers.filter(number__gt=self.number)[:1]),
        )
        row = found[0]
        return {"previous": row["previous"], "next": row["next"]}

    @property
    def message_count(self) -> int:
        fields = (ids for name, ids in unpack_layout(self._turn.layout).items() if WINDOW_FIELDS[name] is not Slot.TOOL)
        return sum(1 if isinstance(ids, int) else len(ids) for ids in fields)

    @cached_property
    def oldest(self) -> dict[str, Any] | None:
        """The age of the oldest message, apart from the system prompt and tools."""
        since = min((placed.since for placed in self.blocks if placed.source not in _STANDING), default=self.number)
        time = self._session.turns.filter(number=since).values_list("time", flat=True).first()
        return {"turns": self.number - since, "seconds": max((self.time - time).total_seconds(), 0)} if time else None

    @property
    def largest_share(self) -> float:
        sizes = sorted((placed.block.tokens for placed in self.blocks), reverse=True)
        return sum(sizes[:LARGEST]) / max(sum(sizes), 1)

    @cached_property
    def reserve(self) -> dict[str, float] | None:
        """Where the output reserve lies on the strip, which ends at the limit unless that is far off."""
        if not self._strip_limit:
            return None
        limit = 100 * self._strip_limit / max(self._strip_limit, self.tokens)
        width = limit * self._thresholds.output_reserve
        return {"x": round(limit - width, 2), "width": round(width, 2)}

    @property
    def strip(self) -> str:
        extent = max(self._strip_limit or 0, self.tokens)
        return strip.draw(self.blocks, self.tokens, self.by_source.get(UNLOGGED, 0), extent)

    @cached_property
    def page(self) -> Page[BlockRow]:
        rows = [BlockRow(n, each, each.block.tokens / max(self.counted, 1)) for n, each in enumerate(self.blocks, 1)]
        rows.sort(key=_COLUMNS[self.sort.lstrip("-")], reverse=self.sort.startswith("-"))
        return Paginator(rows, self._rows).get_page(parameters.number(self._request, "page"))

    @property
    def rows(self) -> list[BlockRow]:
        remarks = remarks_on(self._session, self.number, [row.placed for row in self.page])
        return [row._replace(remark=remarks.get(row.placed.block.id, "")) for row in self.page]

    @cached_property
    def difference(self) -> Difference | None:
        """From the turn in `vs`, or else the one before."""
        other = parameters.number(self._request, "vs") or self.neighbours["previous"]
        return Difference(self._session, min(other, self._session.last_turn), self.number) if other else None

    @cached_property
    def eviction(self) -> Eviction | None:
        return self._session.evictions.defer("summary").filter(turn=self.number).first()

    @cached_property
    def prefix_break(self) -> PlacedBlock | None:
        key = self._turn.prefix_break
        return None if key is None else reading.blocks_by_key(self._session, [key]).get(key)

    @cached_property
    def budget(self) -> list[BudgetLine]:
        """Shares of the limit, against the project's split of it."""
        if not self.limit:
            return []
        split = self._thresholds
        history = max(1 - split.output_reserve - split.system_budget - split.task_budget, 0)
        standing, task, unlogged = self._share(_STANDING), self._share([Source.USER]), self._share([UNLOGGED])
        return [
            BudgetLine("System and tools", standing, split.system_budget),
            BudgetLine("Task and rules", task, split.task_budget),
            BudgetLine("History and results", self._share(STACKED) - standing - task - unlogged, history),
            *([BudgetLine("Not in the log", unlogged, None)] if unlogged else []),
        ]

    @property
    def free(self) -> BudgetLine:
        return BudgetLine("Free for the reply", max(1 - self._share(STACKED), 0), self._thresholds.output_reserve)

    def _share(self, sources: Sequence[str]) -> float:
        return sum(self.by_source.get(source, 0) for source in sources) / (self.limit or 1)

    @property
    def _strip_limit(self) -> int | None:
        return drawn_limit(self.limit, self._session.peak_tokens)
