"""Filters and tags that every template has."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from memory_core.text import short_count

register = template.Library()

_RECENT = timedelta(days=7)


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


def _of(share: float) -> float:
    return round(100 * min(max(share, 0), 1), 1)
