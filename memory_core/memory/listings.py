"""Results that show lines of files: knowing one, reading it, and showing it in fewer tokens."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from memory_core.actions.content import file_text, payload
from memory_core.errors import BadInput
from memory_core.jsonio import as_text, loads

EDITED_SINCE = "[You have edited this file since: some lines may differ]\n"

# Before a file's line: a number, as `cat -n`, searches and read tools give it; or that, a path or a diff's mark.
_NUMBER = re.compile(r" *(\d{1,7})([\t→:|-])(.*)")
_PLACE = re.compile(r"(?m)^(?: *\d+[\t→|]|(?:[\w./-]+[:-])?\d+[:-]|\+)")
_MARK = re.compile(r"(?m)^\[(?:Lines \d|\d+ lines left out|Long arguments).*\]$")
_FOUND = re.compile(r"([\w./-]+?\.[a-z]+)[:-](?=\d+[:-])")
_DIFF_FILE = re.compile(r"(?m)^\+\+\+ (?:b/)?(\S+)")
_PATH = re.compile(r"(?<![\w./-])[\w-]+(?:/[\w.-]+)+\.[a-z]{1,4}\b")
_FOUND_LINE = re.compile(r"(?m)^(?:[\w./-]+\.[a-z]\w*[:-]\d+[:-]|\d+[:-]\s)")
_CODE_LINE = re.compile(r"(?m)^(?![ \t]+at )[ \t].*[{}(;,):]$")
_WORD = re.compile(r"[A-Za-z]\w{6,}")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")

_SAMPLE_CHARS = 8_000
_CODE_SHARE = 0.2
# Shorter lines, such as `}`, are in every file, and fewer lines than this are no listing.
_TELLING_CHARS = 8
_LISTING_LINES = 8
# Fewer lines than this take little more room than the mark that would replace them.
_PASSAGE_LINES = 4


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


def is_search(text: str) -> bool:
    return _has_many(_FOUND_LINE, text[:_SAMPLE_CHARS])


def is_source(text: str) -> bool:
    """Whether an output is a diff, or code that a script printed."""
    sample = text[:_SAMPLE_CHARS]
    is_data = payload(sample).lstrip().startswith(("{", "[\n", "[{"))
    return "\n@@ -" in text or (not is_data and _has_many(_CODE_LINE, sample))


def _has_many(line: re.Pattern[str], text: str) -> bool:
    return len(line.findall(text)) >= max(_LISTING_LINES, _CODE_SHARE * text.count("\n"))


def files_shown(call: str, output: str) -> list[str]:
    """The files of a diff, or else those that the call names."""
    return list(dict.fromkeys(_DIFF_FILE.findall(output) or _PATH.findall(call[:_SAMPLE_CHARS])))


def bare(text: str) -> str:
    """The lines as they are in their files."""
    return _PLACE.sub("", _MARK.sub("", unpacked(text.removeprefix(EDITED_SINCE))))


def telling_lines(text: str) -> frozenset[str]:
    return frozenset(line for line in map(str.strip, text.split("\n")) if len(line) >= _TELLING_CHARS)


def identifiers(text: str) -> frozenset[str]:
    """The names of two or more words, such as `max_retries` and `OrderService`, which tie a text to a piece of code."""
    return frozenset(filter(_COMPOUND.search, set(_WORD.findall(text))))


def tidied(text: str) -> str:
    """Without a tool's header, line numbers and repeated paths."""
    return "\n".join(_without_numbers(_under_headings(payload(text)).split("\n")))


def _without_numbers(lines: Sequence[str]) -> Iterator[str]:
    """Line numbers take a quarter of a listing's tokens, and go wrong with the first edit."""
    numbered = list(map(_NUMBER.match, lines))

    def shift(place: int) -> int | None:
        """The same for lines whose numbers follow on."""
        return int(found[1]) - place if (found := numbered[place]) else None

    for _, group in groupby(range(len(lines)), shift):
        places = list(group)
        run = [found for place in places if (found := numbered[place])]
        separators = {found[2] for found in run}
        # A search puts `-` only around a line that has `:`. Alone it is the file's own, as in a date.
        if len(run) < _LISTING_LINES or separators == {"-"}:
            yield from (lines[place] for place in places)
            continue
        is_padded = separators in ({":"}, {"|"}) and all(found[3][:1] in ("", " ") for found in run)
        yield f"[Lines {int(run[0][1])}-{int(run[-1][1])}, shown without their numbers]"
        yield from (found[3][1:] if is_padded else found[3] for found in run)


def _under_headings(text: str) -> str:
    """A search names each file once, rather than on every line that it found."""
    if not is_search(text):
        return text
    lines, heading = [], ""
    for line in text.split("\n"):
        found = _FOUND.match(line)
        if found and found[1] != heading:
            lines.append(heading := found[1])
        lines.append(line[found.end() :] if found else line)
    return "\n".join(lines) if heading else text


def without_repeats(text: str, shown_later: Set[str]) -> str:
    if len(shown_later) < _PASSAGE_LINES:
        return text

    def is_repeated(line: str) -> bool:
        return len(plain := line.strip()) < _TELLING_CHARS or plain in shown_later

    kept: list[str] = []
    for repeated, group in groupby(text.split("\n"), is_repeated):
        run = list(group)
        telling = [place for place, line in enumerate(run) if line.strip() in shown_later] if repeated else []
        if len(telling) >= _PASSAGE_LINES:
            # A short line at either end, such as a heading, may belong to what stays.
            first, last = telling[0], telling[-1]
            run[first : last + 1] = [f"[{last + 1 - first} lines left out: see below, or read them again]"]
        kept += run
    return "\n".join(kept)
