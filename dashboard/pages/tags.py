"""Filters and tags that every template has."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from dashboard.pages.plotly import bundled_style_ids
from memory_core.text import clip, short_count

register = template.Library()

_RECENT = timedelta(days=7)
_PATH_CHARS = 44
_FOLDER = re.compile(r"[\w.~@/-]+")
_EVICTIONS = {
    "summary": "compaction",
    "fifo": "trim",
    "weighted": "trim",
    "truncated": "truncation",
    "cleared": "clearing",
    "stale": "clearing",
    "rewind": "rewind",
}
_STATUSES = {"in_view": "in view", "kept": "kept by a summary", "unknown": "unknown: sealed summary"}


@register.filter
def short(number: float | None) -> str:
    return "–" if number is None else short_count(number)


@register.filter
def exact(number: int | None) -> str:
    return "–" if number is None else f"{number:,}"


@register.filter
def count(number: int, noun: str) -> str:
    """`1 turn`, `1,200 turns`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


@register.filter
def percent(share: float | None) -> str:
    if share is None:
        return "–"
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def eviction_name(reason: str) -> str:
    """A reason is free text, and only known ones have a name of their own."""
    return _EVICTIONS.get(reason, "eviction")


@register.filter
def status_name(status: str) -> str:
    return _STATUSES.get(status, status)


@register.filter
def short_paths(label: str) -> str:
    """`read src/…/api/User.java`: where space is short, a path's end says most."""
    return " ".join(_short_path(word) for word in label.split(" "))


def _short_path(word: str) -> str:
    folders = word.split("/")
    if len(word) <= _PATH_CHARS or len(folders) < 4:
        return word
    return "/".join((clip(folders[0], 12), "…", *folders[-2:]))


@register.filter
def path_end(path: str) -> str:
    return "/".join(path.split("/")[-2:])


@register.filter
def file_names(label: str) -> str:
    """`read User.java`: a label in which files go without their folders."""
    return " ".join(_file_name(word) for word in label.split(" "))


def _file_name(word: str) -> str:
    folder, _, name = word.rpartition("/")
    return name if _FOLDER.fullmatch(folder) and "." in name else _short_path(word)


@register.filter
def duration(seconds: float | None) -> str:
    """`38 min`, or `2 h 5 min`: minutes and seconds stand alone."""
    if seconds is None:
        return "–"
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days} d {hours} h"
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min" if minutes else f"{seconds} s"


@register.filter
def when(moment: datetime | None) -> SafeString | str:
    if moment is None:
        return "–"
    age = timezone.now() - moment
    if abs(age) < timedelta(minutes=1):
        text = "just now"
    elif timedelta() < age < _RECENT:
        text = " ".join(duration(age.total_seconds()).split()[:2]) + " ago"
    else:
        text = f"{moment.day} {moment:%b %Y}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%F %T} UTC", text)


@register.simple_tag
def meter(share: float, tone: str = "", mark: float | None = None) -> SafeString:
    """A bar, with an optional tick. It is SVG because the security policy allows no style attribute."""
    tick = "" if mark is None else format_html('<rect class="tick" x="{}%" y="-3" width="2" height="14"/>', _of(mark))
    return format_html(
        '<svg class="meter {}" aria-hidden="true"><rect class="track" width="100%" height="8" rx="4"/>'
        '<rect class="fill" width="{}%" height="8" rx="4"/>{}</svg>',
        tone,
        _of(share),
        tick,
    )


@register.simple_tag
def sparkline(values: Sequence[int]) -> SafeString:
    values = [*values, *values] if len(values) == 1 else values
    top, step = max([*values, 1]), 100 / max(len(values) - 1, 1)
    line = " ".join(f"{place * step:.1f},{25 - 24 * value / top:.0f}" for place, value in enumerate(values))
    return format_html(
        '<svg class="sparkline" viewBox="0 0 100 26" preserveAspectRatio="none" aria-hidden="true">'
        '<polygon points="0,26 {0} 100,26"/><polyline points="{0}"/></svg>',
        line,
    )


@register.inclusion_tag("parts/sort_header.html", takes_context=True)
def sort_header(context: Any, current: str, first: str, label: str, classes: str = "") -> dict[str, Any]:
    """`first` is the order that the first click gives, and `current` the table's order now."""
    column = first.lstrip("-")
    state = {column: "ascending", f"-{column}": "descending"}.get(current)
    following = {"ascending": f"-{column}", "descending": column, None: first}[state]
    query = context.request.GET.copy()
    query["sort"] = following
    query.pop("page", None)
    return {"column": column, "label": label, "classes": classes, "state": state, "query": query.urlencode()}


@register.inclusion_tag("parts/select.html", takes_context=True)
def select(context: Any, name: str, label: str, choices: Any, blank: str = "") -> dict[str, Any]:
    """A filter's menu, which shows the URL's value."""
    return {"name": name, "label": label, "choices": choices, "blank": blank, "value": context.request.GET.get(name)}


@register.inclusion_tag("parts/plotly.html")
def plotly() -> dict[str, Any]:
    return {"style_ids": bundled_style_ids()}


def _of(share: float) -> float:
    return round(100 * min(max(share, 0), 1), 1)
