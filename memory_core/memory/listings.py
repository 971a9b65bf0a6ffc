"""Results that show lines of files: knowing one, reading it, and showing it in fewer tokens."""

import re
from collections.abc import Container
from itertools import groupby

from memory_core.actions.content import file_text, payload
from memory_core.errors import BadInput
from memory_core.jsonio import as_text, loads

# Before a file's line: a number, as `cat -n` and read tools give it; or that, a search's place or a diff's mark.
_NUMBER = re.compile(r"(?m)^ *(\d{1,7})(?:[\t→]|[:|] ?)")
_PLACE = re.compile(r"(?m)^(?: *\d+[\t→|]|(?:[\w./-]+[:-])?\d+[:-]|\+)")
_DIFF_FILE = re.compile(r"(?m)^\+\+\+ (?:b/)?(\S+)")
_PATH = re.compile(r"(?<![\w./-])[\w-]+(?:/[\w.-]+)+\.[a-z]{1,4}\b")
_CODE_LINE = re.compile(r"(?m)^(?:[\w./-]+\.[a-z]\w*[:-]\d+[:-]|\d+[:-]\s|(?!\s+at )[ \t].*[{}(;,):]$)")
_WORD = re.compile(r"[A-Za-z]\w{6,}")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")

_SAMPLE_CHARS = 8_000
_CODE_SHARE = 0.2
_NUMBERED_SHARE = 0.8
# Shorter lines, such as `}`, are in every file, and fewer lines than this are no listing.
_TELLING_CHARS = 8
_LISTING_LINES = 8


def unpacked(text: str) -> str:
    """A tool that answers in JSON has its output inside a string. Each field becomes lines, the longest last."""
    if not text.startswith("{"):
        return text
    try:
        fields = loads(text.encode())
    except BadInput:
        return text
    shortest_first = sorted(((name, as_text(value)) for name, value in fields.items()), key=lambda f: len(f[1]))
    return "\n".join(f"{name}:\n{v}" if "\n" in v else f"{name}: {v}" for name, v in shortest_first) or text


def file_in(result: str) -> str:
    """A read's content, without what its tool put around it."""
    text = unpacked(result)
    return text.partition("content:\n")[2] or text if text is not result else file_text(result)


def is_source(text: str) -> bool:
    """Whether an output is lines of files, whatever made it: a diff, a search, a script that prints code."""
    if "\n@@ -" in text:
        return True
    sample = text[:_SAMPLE_CHARS]
    is_data = payload(sample).lstrip().startswith(("{", "[\n", "[{"))
    return not is_data and len(_CODE_LINE.findall(sample)) >= max(_LISTING_LINES, _CODE_SHARE * sample.count("\n"))


def files_shown(call: str, output: str) -> list[str]:
    """The files of a diff, or else those that the call names."""
    return list(dict.fromkeys(_DIFF_FILE.findall(output) or _PATH.findall(call[:_SAMPLE_CHARS])))


def bare(text: str) -> str:
    """The lines as they are in their files."""
    return _PLACE.sub("", unpacked(text))


def telling_lines(text: str) -> frozenset[str]:
    return frozenset(line for line in map(str.strip, text.split("\n")) if len(line) >= _TELLING_CHARS)


def identifiers(text: str) -> frozenset[str]:
    """The names of two or more words, such as `max_retries` and `OrderService`, which tie a text to a piece of code."""
    return frozenset(filter(_COMPOUND.search, set(_WORD.findall(text))))


def condensed(text: str, shown_later: Container[str]) -> str:
    """The same text where nothing can be saved: a change, however small, breaks the prompt cache."""
    body = payload(text)
    shorter = _without_repeats(_without_numbers(body), shown_later)
    return text if shorter == body else shorter


def _without_numbers(text: str) -> str:
    """Line numbers take a quarter of a listing's tokens, and go wrong with the first edit."""
    numbers = list(map(int, _NUMBER.findall(text)))
    is_listing = len(numbers) >= max(_LISTING_LINES, _NUMBERED_SHARE * text.count("\n"))
    if not is_listing or text.startswith("[Lines ") or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return text
    return f"[Lines {numbers[0]}-{numbers[-1]}, shown without their numbers]\n{_NUMBER.sub('', text)}"


def _without_repeats(text: str, shown_later: Container[str]) -> str:
    def is_repeated(line: str) -> bool:
        return len(plain := line.strip()) < _TELLING_CHARS or plain in shown_later

    kept: list[str] = []
    for repeated, group in groupby(text.split("\n"), is_repeated):
        run = list(group)
        if repeated and len(telling_lines("\n".join(run))) >= _LISTING_LINES:
            run = [f"[{len(run)} lines left out here: a later message showed them again]"]
        kept += run
    return "\n".join(kept)
