"""The tables of all languages, compiled when first used."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from memory_core.rules.language import chinese, english, sentences
from memory_core.rules.language.grammar import Frame, Rewording, compiled

# Patterns may backtrack within a clause, so this bounds the work for each character.
MAX_CLAUSE_CHARS = 320
_CHINESE = re.compile("[一-鿿]")
_STRAY_MARKS = re.compile(r"^\*+(?![*./])|(?<=\w)\*+$|(?<!\()\)$")


class Cue:
    """One field of `Cues`. Chinese text mixes in English, so it is read with the patterns of both."""

    def __init__(self, name: str) -> None:
        self._name = name

    def search(self, text: str) -> re.Match[str] | None:
        return self._for(text).search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self._for(text).match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._for(text).fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._for(text).finditer(text)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self._for(text).split(text, maxsplit)

    def sub(self, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
        return self._for(text).sub(replacement, text)

    def subn(self, replacement: str, text: str) -> tuple[str, int]:
        return self._for(text).subn(replacement, text)

    def _for(self, text: str) -> re.Pattern[str]:
        return _pattern(self._name, is_chinese(text))


cue = cache(Cue)


def is_chinese(text: str) -> bool:
    return not text.isascii() and _CHINESE.search(text) is not None


def without_openings(clause: str, *more_cues: str) -> str:
    """The clause without the words and marks at either end that say nothing."""
    clause = _STRAY_MARKS.sub("", clause[:MAX_CLAUSE_CHARS].rstrip(" ,，.。!！?？:：;；_（）~").lstrip(" ,，:：_（("))
    clause = cue("closing").sub("", clause)
    while opening := next(filter(None, (cue(name).match(clause) for name in ("opening", *more_cues))), None):
        clause = clause[opening.end() :].lstrip()
    return clause


def in_whole_clauses(sentence: str) -> str:
    return _reworded(sentence, sentences.REWORDINGS)


def in_plain_words(clause: str) -> str:
    return _reworded(clause, chinese.REWORDINGS if is_chinese(clause) else english.REWORDINGS)


def as_an_order(clause: str) -> str:
    return _reworded(clause, english.RECASTINGS)


def frames_for(clause: str) -> tuple[Frame, ...]:
    return (*chinese.FRAMES, *english.FRAMES) if is_chinese(clause) else english.FRAMES


def _reworded(clause: str, rewordings: tuple[Rewording, ...]) -> str:
    for rewording in rewordings:
        clause = rewording.regex.sub(rewording.plain, clause)
    return clause.strip()


@cache
def _pattern(name: str, with_chinese: bool) -> re.Pattern[str]:
    tables = (english.CUES, chinese.CUES)[: 1 + with_chinese]
    return compiled("|".join(f"(?:{getattr(cues, name)})" for cues in tables))
