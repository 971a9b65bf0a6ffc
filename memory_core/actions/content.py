"""A result's content, without what differs from one run or one tool to the next."""

import re

from xxhash import xxh3_64_digest

from memory_core.errors import BadInput
from memory_core.jsonio import loads

HASH_BYTES = 8

_HEAD_CHARS = 600
_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process (?:exited|running)|Original token count|Script completed"
    r"|Total output lines|Command|Directory)\b[^\n]*\n)+Output: ?\n?(?:\n(?=\{))?"
    r"|(?:OBSERVATION:|<returncode>-?\d+</returncode>\n<output>)\n|Output: "
)
_FOOTER = re.compile(
    r"\n(?:<system-reminder>|\[(?:The command completed with|Current working directory|Command finished with)"
    r"|\(Open file: |Shell cwd was reset|Process Group PGID)"
)
_FOOTER_CHARS = 2_000
_CLOCK_EDGE_CHARS = 200
_NUMBER = r"[ \t]{0,8}(\d{1,7})(?:\t|→|: ?| ?\| ?|$)"
_TWO_NUMBERED_LINES = re.compile(rf"\n{_NUMBER}[^\n]*\n(?={_NUMBER})", re.MULTILINE)
_ONE_NUMBERED_LINE = re.compile(r" {2,5}\d{1,4}[\t→]")
_NUMBERED_LINE = re.compile(r"\n[ \t]{0,8}\d{1,7}(?:\t|→|: ?| ?\| ?|(?=\n))([^\n]*)")
_CLOCK = re.compile(
    r"\d(?<!\w\d)(?:\d{3}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?|\d?:\d\d:\d\d)(?:[.,]\d{1,9})?"
    r"|\d(?<![\w.]\d)(?:\d{0,8}(?:\.\d{1,9})?(?:h|m(?=\d)))?(?:\d{1,2}m)?\d{0,8}(?:[.:]\d{1,9})? ?"
    r"(?:[mµun]?s|sec(?:ond)?s?|min(?:ute)?s?|milliseconds|秒|毫秒)(?![A-Za-z0-9])"
)
_TIMED_FIELD = re.compile(r"""([TtDdEe](?:ime|ook|uration|lapsed)\w{0,12}["']?[:= ]{1,3})\d[\d.:]{0,20}""")


def payload(text: str) -> str:
    """What the command or the tool itself gave, without the agent's headers and footers."""
    if header := _HEADER.match(text, 0, _HEAD_CHARS):
        text = text[header.end() :]
    if text.startswith("{") and '"output"' in text[:_HEAD_CHARS]:
        text = _output_field(text)
    start = max(0, len(text) - _FOOTER_CHARS)
    if footer := _FOOTER.search(text, start):
        text = text[: footer.start()]
    return text[:end] if (end := text.find("</output>", start)) >= 0 else text


def without_line_numbers(text: str) -> str:
    """A listing's own lines. Where they are numbered, the lines without a number are the tool's remarks."""
    pair = _TWO_NUMBERED_LINES.search(f"\n{text[:_HEAD_CHARS]}")
    if (pair and int(pair[2]) == int(pair[1]) + 1) or _ONE_NUMBERED_LINE.match(text):
        return "\n".join(_NUMBERED_LINE.findall(f"\n{text}\n"))
    return text


def file_text(result: str) -> str:
    return without_line_numbers(payload(result))


def has_clocks(text: str) -> bool:
    """A text that tells the time does so in its first or last lines, and looking at only those is quick."""
    return _CLOCK.search(text, 0, _CLOCK_EDGE_CHARS) is not None or (
        _CLOCK.search(text, max(0, len(text) - _CLOCK_EDGE_CHARS)) is not None
    )


def without_clocks(text: str) -> str:
    """Clock times and durations become `#`."""
    return _TIMED_FIELD.sub(r"\1#", _CLOCK.sub("#", text))


def hash_lines(lines: list[bytes]) -> bytes:
    """The hashes of the lines that are not blank, end to end, so that a run of lines is found like a substring."""
    return b"".join(map(xxh3_64_digest, filter(None, map(bytes.rstrip, lines))))


def _output_field(text: str) -> str:
    try:
        output = loads(text.encode(errors="replace")).get("output")
    except BadInput:
        return text
    return output if isinstance(output, str) else text
