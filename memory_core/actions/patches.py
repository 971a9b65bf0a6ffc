"""Patches to actions: `apply_patch` envelopes, unified diffs, and SEARCH/REPLACE blocks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from memory_core.actions.model import Action, Effect, Hunk, Verb

_ENVELOPE_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(.+)")
_VERB_OF_HEADER = {"Add File": Verb.WRITE, "Update File": Verb.EDIT, "Delete File": Verb.DELETE}
_MARKER = re.compile(r"^(?:[<-]{3,9} SEARCH>?|={5,9}|[>+]{3,9} REPLACE)[ \t\r]*$\n?", re.MULTILINE)
_LINE_HINT = re.compile(r"\A(?::(?:start|end)_line: *\d+\n)+-+\n")
_NO_FILE = "/dev/null"


@dataclass
class _Section:
    verb: Verb
    path: str
    lines: list[str] = field(default_factory=list)
    moved_to: str = ""


def read_patch(text: str, name: Callable[[str], str], path: str = "", reverse: bool = False) -> list[Action]:
    """`name` gives a path its name in the session. `path` is the file of a patch that names none."""
    if path and (hunks := tuple(_search_and_replace(text))):
        return [Action(Verb.EDIT, name(path), hunks=hunks, effect=Effect.CHANGE)]
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    sections = _envelope(lines) or _unified(lines) or ([_Section(Verb.EDIT, path, lines)] if path else [])
    return [action for section in sections for action in _actions(section, name, reverse)]


def _envelope(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    for line in lines:
        header = _ENVELOPE_HEADER.match(line)
        if header and header[1] in _VERB_OF_HEADER:
            sections.append(_Section(_VERB_OF_HEADER[header[1]], header[2]))
        elif header and sections:
            sections[-1].moved_to = header[2]
        elif sections and not line.startswith("*** "):
            sections[-1].lines.append(line)
    return sections


def _unified(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if line.startswith("--- ") and after.startswith("+++ "):
            old, new = (re.sub(r"^[ab]/", "", header[4:].partition("\t")[0]) for header in (line, after))
            verb = Verb.WRITE if old == _NO_FILE else Verb.DELETE if new == _NO_FILE else Verb.EDIT
            sections.append(_Section(verb, old if new == _NO_FILE else new))
        elif sections and not (line.startswith("+++ ") and before.startswith("--- ")):
            sections[-1].lines.append(line)
    return sections


def _actions(section: _Section, name: Callable[[str], str], reverse: bool) -> Iterator[Action]:
    path, hunks = name(section.path), tuple(_hunks(section.lines, reverse))
    verb = section.verb
    if reverse and verb is not Verb.EDIT:
        verb = Verb.DELETE if verb is Verb.WRITE else Verb.WRITE
    if verb is Verb.WRITE:
        yield Action(verb, path, content="".join(f"{hunk.new}\n" for hunk in hunks), effect=Effect.CHANGE)
    else:
        yield Action(verb, path, hunks=hunks if verb is Verb.EDIT else (), effect=Effect.CHANGE)
    if section.moved_to:
        yield Action(Verb.WRITE, name(section.moved_to), origin=path, effect=Effect.CHANGE)
        yield Action(Verb.DELETE, path, effect=Effect.CHANGE)


def _hunks(lines: list[str], reverse: bool) -> Iterator[Hunk]:
    old: list[str] = []
    new: list[str] = []
    for line in (*lines, "@@"):
        if line.startswith("@@"):
            if old != new:
                before, after = "\n".join(old), "\n".join(new)
                yield Hunk(after, before) if reverse else Hunk(before, after)
            old, new = [], []
            continue
        if line[:1] in ("", " ", "-"):
            old.append(line[1:])
        if line[:1] in ("", " ", "+"):
            new.append(line[1:])


def _search_and_replace(text: str) -> Iterator[Hunk]:
    parts = _MARKER.split(text) if "SEARCH" in text else []
    for old, new in zip(parts[1::3], parts[2::3], strict=False):
        yield Hunk(_LINE_HINT.sub("", old).removesuffix("\n"), new.removesuffix("\n"))
