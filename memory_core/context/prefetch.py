"""A map of the files that a task is likely to need."""

from collections.abc import Iterator

from memory_core.context import terms
from memory_core.context.index import Entry
from memory_core.context.outline.symbol import ROUTE, Symbol
from memory_core.text import clip
from memory_core.window.tokens import count_text

MAX_FILES = 15
_MAX_SIGNATURES = 4


def file_map(task: str, entries: list[Entry], max_tokens: int) -> str:
    """Files are added, the likeliest first, until the budget is spent."""
    text, room = "", max_tokens
    for line in _lines(task, entries):
        room -= count_text(line)
        if room < 0:
            break
        text += line
    return text


def _lines(task: str, entries: list[Entry]) -> Iterator[str]:
    wanted = _words(task)
    for entry in entries:
        yield f"{entry.path}: {entry.summary}\n"
        closest = sorted(entry.symbols, key=lambda symbol: (-len(wanted & _words(symbol.name)), not symbol.is_public))
        yield from map(_line, sorted(closest[:_MAX_SIGNATURES], key=lambda symbol: symbol.line))


def _words(text: str) -> set[str]:
    return set(terms.words(text).lower().split())


def _line(symbol: Symbol) -> str:
    return f"- line {symbol.line}: {clip(symbol.name if symbol.kind == ROUTE else symbol.signature, 200)}\n"
