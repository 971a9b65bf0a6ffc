"""Runs the patterns over a text, in time that grows with its length alone."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import re2

from memory_core.errors import BadInput, TooLarge
from memory_core.window.credentials import patterns, private_keys

MAX_PATTERNS = 50
MAX_PATTERN_CHARS = 500
# In RE2 instructions. One Unicode class, such as \pL, takes over a thousand.
_MAX_PROGRAM_SIZE = 5_000
# Each search is linear, but a pattern such as `a(.*z)?` can read to the end of the text for every match.
_MAX_PATTERN_SECONDS = 2.0
_FILLER = re.compile(rb"(?i)x{12}|your[-_]|[-_]here\b")

UNSHAPED = "secret"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str = UNSHAPED


def built_in(data: bytes) -> Iterator[Secret]:
    table = _table()
    # One pass says which patterns occur at all, which for most texts is none.
    for index in table.sieve.Match(data) or ():
        if index < len(patterns.RULES):
            for match in table.compiled[index].finditer(data):
                yield from (Secret(*span) for span in patterns.RULES[index].secrets(match))
        elif index == len(patterns.RULES):
            yield from (Secret(*span, "private-key") for span in private_keys.key_lines(data))
        else:
            kind = table.kinds[index]
            tokens = table.compiled[index].finditer(data)
            yield from (Secret(token.start(1), token.end(1), kind) for token in tokens if not _FILLER.search(token[1]))


class OwnPatterns:
    """A project's patterns. One that has a group named `secret` replaces only that group."""

    def __init__(self, sources: Sequence[str]) -> None:
        if len(sources) > MAX_PATTERNS:
            raise BadInput(f"there are {len(sources)} patterns, and the limit is {MAX_PATTERNS}", "patterns")
        self._compiled = [_compile_own(source) for source in sources]

    def find(self, data: bytes) -> Iterator[Secret]:
        for pattern in self._compiled:
            group = pattern.groupindex.get("secret", 0)
            deadline = time.thread_time() + _MAX_PATTERN_SECONDS
            for match in pattern.finditer(data):
                if time.thread_time() > deadline:
                    raise TooLarge(f"the redaction pattern {pattern.pattern!r} takes too long on this message")
                yield Secret(*match.span(group))


def _compile_own(source: str) -> Any:
    def refuse(reason: str) -> BadInput:
        return BadInput(f"{source[:80]!r} {reason}", "patterns")

    if len(source) > MAX_PATTERN_CHARS:
        raise refuse(f"is longer than {MAX_PATTERN_CHARS} characters")
    if r"\C" in source.replace("\\\\", ""):
        raise refuse(r"uses \C, which could cut a character in two")
    try:
        pattern = re2.compile(source, _options())
    except (re2.error, UnicodeEncodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise refuse(f"is not a valid RE2 pattern ({reason}); RE2 has no lookaround or backreferences") from None
    if pattern.programsize > _MAX_PROGRAM_SIZE:
        raise refuse("is too complex: use smaller repeat counts")
    if pattern.search("") is not None:
        raise refuse("matches the empty text")
    return pattern


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


class _Table(NamedTuple):
    sieve: Any
    compiled: list[Any]
    kinds: dict[int, str]


@cache
def _table() -> _Table:
    sources = [*(rule.pattern for rule in patterns.RULES), private_keys.MARKER]
    kinds = dict(enumerate(patterns.TOKENS, len(sources)))
    sources += [f"{patterns.TOKEN_START}({shape})" for shape in patterns.TOKENS.values()]
    options = _options()
    options.max_mem = 64 << 20
    sieve = re2.Set.SearchSet(options)
    for source in sources:
        sieve.Add(source)
    sieve.Compile()
    return _Table(sieve, [re2.compile(source, _options()) for source in sources], kinds)
