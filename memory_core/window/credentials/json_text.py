"""The strings of a JSON document held in a text, so that each is searched as what it says, not as it is escaped."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

# In {"name": "DB_PASSWORD", "value": "..."} the name of the value is not its key.
NAMING_KEYS = ("name", "key", "Name", "Key", "ParameterKey")
VALUE_KEYS = ("value", "Value", "ParameterValue")

_OPENING = re.compile(rb'\s*+(?:\{\s*+"|\[\s*+["\[{])')
_SCALAR = re.compile(rb'"((?:[^"\\]++|\\.)*+)"(\s*+:(?:\s*+(\d{4,}+)(?![.eE]))?)?|[{}]')
_ESCAPE = re.compile(rb"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.IGNORECASE)


class Scalar(NamedTuple):
    name: str
    raw: bytes
    start: int
    is_number: bool = False


def is_document(data: bytes) -> bool:
    if not _OPENING.match(data):
        return False
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def scalars(document: bytes) -> Iterator[Scalar]:
    """Every key and string, and each longer whole number that stands under a key."""
    key = label = ""
    value_at = -1
    for found in _SCALAR.finditer(document):
        raw = found[1]
        if raw is None:
            key = label = ""
        elif found[2]:
            key, value_at = raw.decode(errors="replace"), found.end()
            yield Scalar("", raw, found.start(1))
            if found[3]:
                yield Scalar(key, found[3], found.start(3), is_number=True)
        else:
            yield Scalar(label if label and key in VALUE_KEYS else key, raw, found.start(1))
            if key in NAMING_KEYS and not document[value_at : found.start()].strip():
                label = raw.decode(errors="replace")
            key = ""


def unescape(raw: bytes) -> bytes:
    if b"\\" not in raw:
        return raw
    text: str = json.loads(b'"%s"' % raw)
    return text.encode(errors="surrogatepass")


def raw_offsets(raw: bytes) -> Callable[[int], int]:
    """Maps an offset in the unescaped string to the same place in `raw`."""
    ends, shifts = [0], [0]
    for escape in _ESCAPE.finditer(raw):
        size = 1 if len(escape[0]) == 2 else len(unescape(escape[0]))
        shifts.append(shifts[-1] + len(escape[0]) - size)
        ends.append(escape.end() - shifts[-1])
    return lambda offset: offset + shifts[bisect_right(ends, offset) - 1]
