"""Findings across sessions, and their trends."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.db.models import Count, Max, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions.pages.listing import agents_and_models
from dashboard.findings.models import Finding, Verdict
from dashboard.findings.pages.stories import worst_first
from dashboard.pages import parameters
from memory_core.detectors.findings import Severity

ROWS = 25
TREND_DAYS = 30
TOP = 6

# A filter's name in the URL, and the column that it compares.
_FILTERS = {
    "severity": "severity",
    "kind": "kind",
    "agent": "session__agent",
    "model": "session__model",
    "tool": "tool",
    "path": "path",
    "session": "session__public_id",
}
_PERIODS = {"1": "Last 24 hours", "7": "Last 7 days", "30": "Last 30 days"}


class Share(NamedTuple):
    name: str
    amount: int
    share: float
    # The filters, narrowed to it.
    query: str


class Ranking(NamedTuple):
    heading: str
    parameter: str
    shares: list[Share]


class Slab(NamedTuple):
    """One severity's part of a day's column, in percent of the chart's height."""

    severity: str
    findings: int
    y: float
    height: float


class Day(NamedTuple):
    date: date
    slabs: list[Slab]


class Inbox:
    severities = [(str(severity), severity.capitalize()) for severity in reversed(Severity)]
    periods = list(_PERIODS.items())
    orders = [("newest", "Newest first")]

    def __init__(self, request: ProjectRequest) -> None:
        self._request = request
        self._all = Finding.objects.current().filter(project=request.project, silenced=False)
        self.verdict = parameters.choice(request, "verdict", Verdict.values, Verdict.OPEN)
        self.filters = {name: value for name in _FILTERS if (value := parameters.text(request, name))}
        self.choices = agents_and_models(request.project)
        self._matching = self._all.filter(**{_FILTERS[name]: value for name, value in self.filters.items()})
        if days := parameters.choice(request, "days", _PERIODS):
            self._matching = self._matching.filter(time__gte=timezone.now() - timedelta(days=int(days)))
        self.is_filtered = bool(self.filters or days)
        self._standing = self._matching.exclude(verdict=Verdict.DISMISSED)

    @property
    def kinds(self) -> list[tuple[str, str]]:
        kinds = self._all.values_list("kind", flat=True).distinct().order_by("kind")
        return [(kind, kind.replace("_", " ")) for kind in kinds]

    @property
    def chips(self) -> list[tuple[str, str]]:
        """The filters that links set, which have no menu."""
        return [(name, value) for name, value in self.filters.items() if name in ("tool", "path", "session")]

    @property
    def verdicts(self) -> dict[str, int]:
        return self._matching.aggregate(**{each: Count("id", filter=Q(verdict=each)) for each in Verdict.values})

    @cached_property
    def page(self) -> Page[Finding]:
        findings: QuerySet[Finding] = self._matching.filter(verdict=self.verdict)
        newest = ("-time", "-id")
        is_by_time = parameters.choice(self._request, "order", dict(self.orders))
        ordered = findings.order_by(*newest) if is_by_time else worst_first(findings, *newest)
        rows = ordered.defer("evidence").prefetch_related("session")
        return Paginator(rows, ROWS).get_page(parameters.number(self._request, "page"))

    @cached_property
    def days(self) -> list[Day]:
        """The month that ends with the newest finding, since imported logs may be old."""
        if not (newest := self._standing.aggregate(newest=Max("time"))["newest"]):
            return []
        last = newest.date().toordinal()
        dates = [date.fromordinal(day) for day in range(max(last - TREND_DAYS + 1, 1), last + 1)]
        recent = self._standing.filter(time__gte=datetime.combine(dates[0], time.min, UTC))
        counts: dict[date, Counter[str]] = defaultdict(Counter)
        for day, severity, count in recent.values_list(TruncDate("time"), "severity").annotate(Count("id")).order_by():
            counts[day][severity] = count
        tallest = max(day.total() for day in counts.values())
        return [Day(day, _slabs(counts[day], tallest)) for day in dates]

    @property
    def busiest(self) -> int:
        return max(sum(slab.findings for slab in day.slabs) for day in self.days)

    @property
    def rankings(self) -> list[Ranking]:
        counted = [self._ranking(f"By {name}", name, Count("id")) for name in ("kind", "agent", "model")]
        costly = (("Tools that cost the most tokens", "tool"), ("Files that cost the most tokens", "path"))
        return [r for r in (*counted, *(self._ranking(*each, Sum("tokens")) for each in costly)) if r.shares]

    def _ranking(self, heading: str, name: str, amount: Count | Sum) -> Ranking:
        column = _FILTERS[name]
        groups = self._standing.exclude(**{column: ""}).values_list(column).annotate(amount=amount)
        top = list(groups.filter(amount__gt=0).order_by("-amount", column)[:TOP])
        kept = {key: value for key, value in self._request.GET.dict().items() if key != "page"}
        shares = [Share(value, size, size / top[0][1], urlencode(kept | {name: value})) for value, size in top]
        return Ranking(heading, name, shares)


def _slabs(counts: Counter[str], tallest: int) -> list[Slab]:
    slabs, y = [], 100.0
    for severity in reversed(Severity):
        if count := counts[severity]:
            height = 100 * count / tallest
            y -= height
            slabs.append(Slab(severity, count, round(y, 1), round(height, 1)))
    return slabs
