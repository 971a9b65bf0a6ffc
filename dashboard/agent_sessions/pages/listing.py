"""The list of sessions."""

from collections.abc import Callable
from functools import cached_property

from django.core.paginator import Page, Paginator
from django.db.models import F, Q

from dashboard.accounts.access import ProjectRequest
from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Session, live_sessions
from dashboard.pages import parameters

ROWS = 30
MAX_CHOICES = 100

_COLUMNS = {
    "updated": ("updated",),
    "turns": ("turn_count",),
    "peak": ("peak_tokens",),
    "cost": ("cost",),
    "findings": ("critical_count", "warning_count", "info_count"),
}
_KINDS: dict[str, tuple[str, Callable[[], Q]]] = {
    "critical": ("With critical findings", lambda: Q(critical_count__gt=0)),
    "warning": ("With warnings or worse", lambda: Q(critical_count__gt=0) | Q(warning_count__gt=0)),
    "live": ("Live now", live_sessions),
    "main": ("Without subagents", lambda: Q(parent="")),
}


def matching(words: str) -> Q:
    return Q(title__icontains=words) | Q(opening__icontains=words) | Q(name__icontains=words)


def agents_and_models(project: Project) -> dict[str, list[tuple[str, str]]]:
    """The choices for the two filters."""
    pairs = list(project.sessions.values_list("agent", "model").distinct()[: MAX_CHOICES * MAX_CHOICES])
    return {
        name: [(value, value) for value in sorted({pair[place] for pair in pairs} - {""})[:MAX_CHOICES]]
        for place, name in enumerate(("agent", "model"))
    }


class Listing:
    kinds = [(value, label) for value, (label, _) in _KINDS.items()]

    def __init__(self, request: ProjectRequest) -> None:
        self._request = request
        self.sort = parameters.sorting(request, _COLUMNS, "-updated")
        self.choices = agents_and_models(request.project)
        self.filters = [Q((name, value)) for name in self.choices if (value := parameters.text(request, name))]
        if words := parameters.text(request, "q").strip():
            self.filters.append(matching(words))
        if kind := parameters.choice(request, "show", _KINDS):
            self.filters.append(_KINDS[kind][1]())

    @cached_property
    def page(self) -> Page[Session]:
        columns = [F(name) for name in (*_COLUMNS[self.sort.lstrip("-")], "id")]
        order = [
            c.desc(nulls_last=_nullable(c)) if "-" in self.sort else c.asc(nulls_last=_nullable(c)) for c in columns
        ]
        sessions = self._request.project.sessions.filter(*self.filters).defer("rule_files").order_by(*order)
        return Paginator(sessions, ROWS).get_page(parameters.number(self._request, "page"))


def _nullable(column: F) -> bool | None:
    """Asking where the nulls go, of a column that has none, would keep the database from using its index."""
    return True if column == F("cost") else None
