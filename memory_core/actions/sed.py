"""What a sed or perl one-liner prints or changes, where that can be told without running it."""

import re

from memory_core.actions.escapes import unescape
from memory_core.actions.model import END, Hunk

_MAX_SCRIPT_CHARS = 10_000
_PRINT = re.compile(r"\s*(\d{1,9})(?:,\s*(\+?\d{1,9}|\$))?\s*([pq])\s*")
_ADDRESS = r"(?:\d{1,9}|\$|/(?:\\.|[^\\/])*+/)"
_STEP = re.compile(
    rf"[\s;{{}}]*+(?P<first>{_ADDRESS})?(?:,(?P<last>\+?{_ADDRESS}))?[\s{{]*+(?:"
    r"s(?P<mark>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=mark))[^\\])*+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\])*+)(?P=mark)(?P<flags>\w*)"
    r"|(?P<verb>[aic])(?:\\\n?| *)(?P<text>(?:\\.|[^\\\n])*+)|(?P<delete>d))",
    re.DOTALL,
)
_SPACES = re.compile(r"(?:\\s|\[\[:space:\]\]| )(?:\*|\\?\+)")
_ANCHORS = re.compile(r"^\^|(?<!\\)\$$|\\[b<>QE]")
# Operators that make a pattern more than its own text. A bare dot is nearly always meant as one.
_BASIC_OPERATOR = re.compile(r"(?<!\\)[*\[]|\\[(){}|+?wWdDsS]")
_EXTENDED_OPERATOR = re.compile(r"(?<!\\)[*\[(){}|+?]|\\[wWdDsS]")
_BACK_REFERENCE = re.compile(r"\\[1-9]|\$\{?[1-9]")


def printed_lines(script: str) -> list[tuple[int, int]]:
    """The ranges of `10,20p;40p`; none if the script does anything else."""
    ranges = []
    for part in filter(str.strip, re.split(r"[;\n]", script[:_MAX_SCRIPT_CHARS])):
        found = _PRINT.fullmatch(part)
        if not found:
            return []
        first, last = int(found[1]), found[2] or found[1]
        if found[3] == "p":
            ranges.append((first, END if last == "$" else int(last) + first * last.startswith("+")))
    return ranges


def changes(script: str, extended: bool) -> list[tuple[Hunk, tuple[int, int] | None]]:
    """Each step that can be read, with the lines that it replaces where it goes by number."""
    found, at = [], 0
    while step := _STEP.match(script, at, _MAX_SCRIPT_CHARS):
        at = step.end()
        if change := _substitution(step, extended) if step["mark"] else _line_change(step, extended):
            found.append(change)
    return found


def _substitution(step: re.Match[str], extended: bool) -> tuple[Hunk, None] | None:
    if _BACK_REFERENCE.search(step["new"]):
        return None
    pattern = _ANCHORS.sub("", step["old"])
    stem = pattern.removesuffix(".*").removeprefix(".*")
    old = _literal(stem, extended)
    if not old:
        return None
    new = old.join(unescape(piece) for piece in re.split(r"(?<!\\)&", step["new"]))
    return Hunk(old, new, everywhere=not step["first"], whole_lines=stem != pattern), None


def _line_change(step: re.Match[str], extended: bool) -> tuple[Hunk, tuple[int, int] | None] | None:
    first, verb, text = step["first"] or "", step["verb"], unescape(step["text"] or "")
    last = step["last"] or first
    if verb in ("a", "i"):
        return Hunk("", text), None
    if first.isdigit() and last.isdigit():
        return Hunk("", text), (int(first), int(last))
    old = _literal(_ANCHORS.sub("", first[1:-1]), extended) if first.startswith("/") else ""
    return (Hunk(old, text, everywhere=True, whole_lines=True), None) if old else None


def _literal(pattern: str, extended: bool) -> str:
    pattern = _SPACES.sub(" ", pattern)
    return "" if (_EXTENDED_OPERATOR if extended else _BASIC_OPERATOR).search(pattern) else unescape(pattern)
