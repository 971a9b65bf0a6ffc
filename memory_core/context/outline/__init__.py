"""What a file defines, and a line on what it is about."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from memory_core.context.outline import code, openapi
from memory_core.context.outline.languages import LANGUAGES
from memory_core.context.outline.symbol import Symbol
from memory_core.text import one_line

_NAMES_IN_SUMMARY = 6
_BOILERPLATE = re.compile(r"(?i)^!|copyright|licen[sc]e|spdx|coding[:=]|eslint|@ts-|go:build")
_OPENING_COMMENT = re.compile(r"""\s*(?:#!.*\s*)?(?:\"\"\"|'''|/\*+|//+|#+)[\s*]*(.+)""")


class Outline(NamedTuple):
    summary: str
    symbols: list[Symbol]


def outline(path: str, source: bytes) -> Outline:
    suffix = PurePosixPath(path).suffix.lower()
    head = source[:2_000].decode(errors="ignore")
    symbols = code.symbols(path, source, LANGUAGES[suffix]) if suffix in LANGUAGES else []
    if suffix in openapi.SUFFIXES:
        symbols = openapi.symbols(path, source)
    names = [*dict.fromkeys(symbol.short_name for symbol in symbols if symbol.is_public)]
    if not names:
        return Outline(_purpose(head) or one_line(head), symbols)
    more = f" and {len(names) - _NAMES_IN_SUMMARY} more" if len(names) > _NAMES_IN_SUMMARY else ""
    purpose = _purpose(head) or symbols[0].doc
    return Outline(f"{purpose} Defines {one_line(', '.join(names[:_NAMES_IN_SUMMARY]))}{more}.".strip(), symbols)


def _purpose(head: str) -> str:
    found = _OPENING_COMMENT.match(head)
    return one_line(found[1].rstrip("\"'*/ \r")) if found and not _BOILERPLATE.search(found[1]) else ""
