"""The tables of all languages, compiled."""

import re
from dataclasses import replace
from functools import cache

from memory_core.rules.language import chinese, english, english_cues, words
from memory_core.rules.language.grammar import Frame, compiled

_CUES = (english_cues.CUES, chinese.CUES)
_LANGUAGE_NAMES = "|".join(name for names in words.LANGUAGES.values() for name in names.split(", "))
CHINESE = re.compile("[一-鿿]")


@cache
def cue(name: str) -> re.Pattern[str]:
    """One field of `Cues`, in any language."""
    return compiled("|".join(f"(?:{getattr(cues, name)})" for cues in _CUES).replace("LANGUAGE", _LANGUAGE_NAMES))


def without_openings(clause: str, *names: str) -> str:
    clause = clause.rstrip(" ,，.。!！?？:：;；_（）~").lstrip(" ,，:：_（(")
    clause = re.sub(r"^\*+(?![*./])|(?<=\w)\*+$|(?<!\()\)$", "", clause)
    while opening := next((match for name in ("opening", *names) if (match := cue(name).match(clause))), None):
        clause = clause[opening.end() :].lstrip()
    return clause


def frames_for(clause: str) -> tuple[Frame, ...]:
    return _frames(bool(CHINESE.search(clause)))


@cache
def _frames(is_chinese: bool) -> tuple[Frame, ...]:
    frames = (*(chinese.FRAMES if is_chinese else ()), *english.FRAMES, *english.RIDERS)
    return tuple(replace(frame, pattern=frame.pattern.replace("LANGUAGE", _LANGUAGE_NAMES)) for frame in frames)
