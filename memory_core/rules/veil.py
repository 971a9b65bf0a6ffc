"""Hides code and quotations from the patterns that read prose, without moving any other character."""

import re
from collections.abc import Callable

_SHIFT = 0xF0000
VEILED = "\U000f0000-\U000fffff"
_QUOTED = re.compile(
    r"`[^`\n]{1,200}`|\"[^\"\n]{1,400}\"|“[^”\n]{1,400}”|「[^」\n]{1,400}」|‘[^’\n]{1,200}’(?![a-z])"
    r"|(?<![A-Za-z0-9])'[^'\n]{1,200}'(?![A-Za-z0-9])"
)
_HIDDEN = re.compile(f"[{VEILED}]+")


def veil(text: str, is_speech: Callable[[str], object] | None = None) -> str:
    """A quotation that `is_speech` is opened instead, and becomes a clause of its own."""

    def hide(match: re.Match[str]) -> str:
        span = match[0]
        if is_speech and span[0] != "`" and is_speech(span[1:-1]):
            return f"; {veil(span[1:-1])}; "
        return "".join(chr(_SHIFT + min(ord(char), 0xFFFF)) for char in span)

    return _QUOTED.sub(hide, _HIDDEN.sub(" ", text))


def unveil(text: str) -> str:
    return _HIDDEN.sub(lambda match: "".join(chr(ord(char) - _SHIFT) for char in match[0]), text)
