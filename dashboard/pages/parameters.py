"""A view's state, read from its URL. A value that makes no sense counts as left out."""

import re
from collections.abc import Collection

from django.http import HttpRequest

from memory_core.limits import MAX_NAME_CHARS

_NUMBER = re.compile(r"[0-9]{1,18}")


def text(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "")[:MAX_NAME_CHARS]


def number(request: HttpRequest, name: str) -> int | None:
    value = text(request, name)
    return int(value) if _NUMBER.fullmatch(value) else None


def choice(request: HttpRequest, name: str, choices: Collection[str], default: str = "") -> str:
    value = text(request, name)
    return value if value in choices else default


def sorting(request: HttpRequest, columns: Collection[str], default: str) -> str:
    """A column's name, with a minus in front for descending order."""
    return choice(request, "sort", [sign + column for column in columns for sign in ("", "-")], default)
