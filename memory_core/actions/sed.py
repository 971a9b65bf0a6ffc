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
_BACK_REFERENCE = re.compile(r"(?<!\\)(?:&|(?:\\|\$\{?)([1-9])\}?)")
_BASIC_GROUP = re.compile(r"\\\(((?:[^\\]|\\[^()]){0,200})\\\)")
_EXTENDED_GROUP = re.compile(r"(?<!\\)\(((?:[^\\()|]|\\.){0,200})\)(?![*+?])")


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
    """A pattern that opens with plain text, which its replacement repeats, is taken to set that text's line."""
    group = _EXTENDED_GROUP if extended else _BASIC_GROUP
    pattern = _SPACES.sub(" ", _ANCHORS.sub("", step["old"])).removeprefix(".*")
    groups = dict(enumerate(group.findall(pattern), 1))
    pattern = group.sub(r"\1", pattern)
    groups[0] = pattern
    operator = (_EXTENDED_OPERATOR if extended else _BASIC_OPERATOR).search(pattern)
    used = {int(number or 0) for number in _BACK_REFERENCE.findall(step["new"])}
    if not all(_literal(groups.get(number, ""), extended) for number in used) or len(used) * len(pattern) > 2_000:
        return None
    new = unescape(_BACK_REFERENCE.sub(lambda use: groups[int(use[1] or 0)], step["new"]))
    old = unescape(pattern[: operator.start()].removesuffix(".") if operator else pattern)
    if not old.strip() or (operator and not new.startswith(old.rstrip()) and not pattern.endswith(".*")):
        return None
    return Hunk(old, new, everywhere=not step["first"], whole_lines=bool(operator)), None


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
