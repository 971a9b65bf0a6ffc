"""A map of the files that a task is likely to need."""

from collections.abc import Iterator

from memory_core.context import terms
from memory_core.context.index import Entry
from memory_core.context.outline.symbol import ROUTE, Symbol
from memory_core.text import clip
from memory_core.window.tokens import count_text

MAX_FILES = 15
_MAX_SIGNATURES = 8


def file_map(task: str, entries: list[Entry], max_tokens: int) -> str:
    """Every file's heading comes before any file's signatures, so a small budget still shows the breadth."""
    sections: dict[str, list[str]] = {}
    room = max_tokens
    for path, line in _lines_by_need(task, entries):
        cost = count_text(line)
        if cost > room:
            break
        sections.setdefault(path, []).append(line)
        room -= cost
    return "".join(line for lines in sections.values() for line in lines)


def _lines_by_need(task: str, entries: list[Entry]) -> Iterator[tuple[str, str]]:
    for entry in entries:
        yield entry.path, f"{entry.path}: {entry.summary}\n"
    wanted = set(terms.words(task).lower().split())
    for entry in entries:
        by_overlap = sorted(entry.symbols, key=lambda s: -len(wanted.intersection(terms.words(s.name).lower().split())))
        for symbol in sorted(by_overlap[:_MAX_SIGNATURES], key=lambda symbol: symbol.line):
            yield entry.path, _line(symbol)


def _line(symbol: Symbol) -> str:
    return f"- line {symbol.line}: {clip(symbol.name if symbol.kind == ROUTE else symbol.signature, 200)}\n"
