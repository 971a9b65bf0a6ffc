"""Finds the turns at which a session's figures reach an alert's threshold."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

import xxhash

from dashboard.agent_sessions.models import Session
from dashboard.alerts.models import Alert, Metric
from memory_core.text import short_count
from memory_core.window.blocks import Source
from memory_core.window.calibration import calibrate


class Figures(NamedTuple):
    key: str
    turn: int
    time: datetime
    limit: int | None
    by_source: dict[str, int]
    evicted: int
    cost_so_far: float


class Crossing(NamedTuple):
    id: str
    turn: int
    time: datetime
    title: str


def _share(tokens: int, figures: Figures) -> float:
    return tokens / figures.limit if figures.limit else 0


_MEASURES: dict[str, Callable[[Figures, str], float]] = {
    Metric.LIMIT_SHARE: lambda figures, _: _share(sum(figures.by_source.values()), figures),
    Metric.SOURCE_SHARE: lambda figures, source: _share(figures.by_source[source], figures),
    Metric.EVICTED_TOKENS: lambda figures, _: figures.evicted,
    Metric.SESSION_COST: lambda figures, _: figures.cost_so_far,
}
_TITLES = {
    Metric.LIMIT_SHARE: "The window fills {value:.0%} of its limit",
    Metric.SOURCE_SHARE: "The source {source} takes {value:.0%} of the limit",
    Metric.EVICTED_TOKENS: "{count} tokens were evicted at once",
    Metric.SESSION_COST: "The session has cost about ${value:,.2f}",
}


def title(metric: str, value: float, source: str) -> str:
    return _TITLES[Metric(metric)].format(value=value, count=short_count(value), source=source.replace("_", " "))


def figures_after(session: Session, after_turn: int) -> list[Figures]:
    """The analysed turns after `after_turn`, led by that turn, so that a level that was already high shows as such."""
    turns = session.turns.filter(number__gte=after_turn, skipped=False)
    rows = list(turns.values_list("key", "number", "time", "by_source", "reported", "cost"))
    evicted = dict(session.evictions.filter(turn__gte=after_turn).values_list("turn", "tokens"))
    cost = (session.cost or 0) - sum(row[-1] or 0 for row in rows)
    found = []
    for key, number, time, counted, reported, own_cost in rows:
        cost += own_cost or 0
        by_source = calibrate(dict(zip(Source, counted, strict=True)), reported, session.scale)
        found.append(Figures(key, number, time, session.limit, by_source, evicted.get(number, 0), cost))
    return found


def crossings(alert: Alert, session: Session, turns: list[Figures], after_turn: int) -> Iterator[Crossing]:
    """A level fires as it rises to the threshold, and again only after it has been below. Each eviction counts."""
    was_high = False
    for figures in turns:
        value = _MEASURES[alert.metric](figures, alert.source)
        is_high = value >= alert.value
        if is_high and figures.turn > after_turn and (not was_high or alert.metric == Metric.EVICTED_TOKENS):
            # A late turn can move the point at which the cost was reached, and it is still reached only once.
            moment = str(alert.value) if alert.metric == Metric.SESSION_COST else figures.key
            identity = xxhash.xxh3_64_hexdigest("\0".join((session.name, alert.metric, alert.source, moment)).encode())
            yield Crossing(identity, figures.turn, figures.time, title(alert.metric, value, alert.source))
        was_high = is_high
