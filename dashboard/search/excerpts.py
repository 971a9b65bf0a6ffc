"""Finds a query's words in a text, and marks them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

MAX_NEEDLES = 12
MAX_MARKS = 500
_BEFORE, _LENGTH = 100, 320
_PHRASE_OR_WORD = re.compile(r'"([^"]+)"|([^\s"]+)')

Needle = re.Pattern[str]


class Piece(NamedTuple):
    text: str
    is_match: bool


def needles_of(query: str) -> list[Needle]:
    """One for each word or quoted phrase. Case and the kind of white space do not matter."""
    parts = [(phrase or word).split() for phrase, word in _PHRASE_OR_WORD.findall(query)]
    return [re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE) for words in parts[:MAX_NEEDLES] if words]


def highlight(text: str, needles: Sequence[Needle]) -> list[Piece]:
    if not needles:
        return [Piece(text, False)]
    either = "|".join(sorted((needle.pattern for needle in needles), key=len, reverse=True))
    pieces = re.split(f"({either})", text, maxsplit=MAX_MARKS, flags=re.IGNORECASE)
    return [Piece(piece, place % 2 == 1) for place, piece in enumerate(pieces) if piece]


def excerpt(text: str, needles: Sequence[Needle]) -> str | None:
    """The words around the first needle, or None unless the text holds all of them."""
    matches = [needle.search(text) for needle in needles]
    if not matches or not matches[0] or not all(matches):
        return None
    start = max(matches[0].start() - _BEFORE, 0)
    end = start + _LENGTH
    return ("…" if start else "") + " ".join(text[start:end].split()) + ("…" if end < len(text) else "")
