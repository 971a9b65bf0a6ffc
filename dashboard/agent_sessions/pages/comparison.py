"""Two sessions, side by side."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.pages.curve import composition, points_of
from dashboard.agent_sessions.pages.listing import matching
from dashboard.findings.models import Finding
from dashboard.findings.pages.stories import worst_first
from dashboard.pages import parameters, tags
from memory_core.jsonio import Json
from memory_core.text import clip

CHOICES = 100
SHOWN_FINDINGS = 8
_CHOICE_CHARS = 64

Format = Callable[[Any], str]

# Of each, less is better.
_MEASURES: list[tuple[str, str, Format]] = [
    ("Peak tokens", "peak_tokens", tags.short),
    ("Cost (estimate)", "cost", tags.dollars),
    ("Duration", "seconds", tags.duration),
    ("Turns", "turn_count", tags.exact),
    ("Tokens evicted", "evicted_tokens", tags.short),
    ("Tokens fetched again", "refetched_tokens", tags.short),
    ("Compactions", "compactions", tags.exact),
    ("Critical findings", "critical_count", tags.exact),
    ("Warnings", "warning_count", tags.exact),
    ("Failed builds and tests", "failed_checks", tags.exact),
    ("Times the user stepped in", "user_interventions", tags.exact),
]


class Measure(NamedTuple):
    name: str
    first: str
    second: str
    change: str
    tone: str


def measure(name: str, first: float | None, second: float | None, show: Format) -> Measure:
    if first is None or second is None or show(first) == show(second):
        return Measure(name, show(first), show(second), "" if None in (first, second) else "same", "muted")
    sign, tone = ("−", "text-good") if second < first else ("+", "text-critical")
    size = tags.percent(abs(second - first) / first) if first and show is not tags.exact else show(abs(second - first))
    return Measure(name, show(first), show(second), sign + size, tone)


def _choice(session: Session) -> str:
    """Two runs of one task have one title, so their names tell them apart."""
    return " · ".join(clip(words, _CHOICE_CHARS) for words in dict.fromkeys((session.heading, session.name)))


class Comparison:
    def __init__(self, request: ProjectRequest) -> None:
        self._request = request
        wanted = {side: parameters.text(request, side) for side in "ab"}
        found = {each.public_id: each for each in request.project.sessions.filter(public_id__in=wanted.values())}
        self.sides = {side: found.get(public_id) for side, public_id in wanted.items()}
        self._both = [session for session in self.sides.values() if session]
        self.is_complete = len(self._both) == len(self.sides)

    @cached_property
    def choices(self) -> list[tuple[str, str]]:
        """The chosen sessions, and the latest that match the filter."""
        sessions = self._request.project.sessions.filter(matching(parameters.text(self._request, "q").strip()))
        recent = sessions.only("project", "public_id", "name", "title", "opening").order_by("-updated")[:CHOICES]
        return [(each.public_id, _choice(each)) for each in dict.fromkeys([*self._both, *recent])]

    @property
    def measures(self) -> list[Measure]:
        first, second = self._both
        return [measure(name, getattr(first, field), getattr(second, field), show) for name, field, show in _MEASURES]

    @cached_property
    def curves(self) -> list[Json]:
        return [composition(session, points_of(session), findings) for session, findings in self.findings]

    @property
    def charts(self) -> list[tuple[str, Session, Json]]:
        return list(zip(self.sides, self._both, self.curves, strict=True))

    @cached_property
    def findings(self) -> list[tuple[Session, list[Finding]]]:
        standing = worst_first(Finding.objects.standing())
        return [(session, list(standing.filter(session=session)[:SHOWN_FINDINGS])) for session in self._both]
