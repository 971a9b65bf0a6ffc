"""JSON in and out, with errors that name the field at fault."""

import codecs
import re
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import accumulate
from typing import Any, TypeVar, cast

import msgspec

from memory_core.errors import BadInput, Malformed
from memory_core.limits import MAX_MESSAGE_VALUES, MAX_NESTING

T = TypeVar("T")
Json = dict[str, Any]
RawJson = bytes | msgspec.Raw

dumps = msgspec.json.Encoder().encode
dumps_sorted = msgspec.json.Encoder(order="sorted").encode

# A whole pair is matched as one, so a match without group 1 is half a pair.
_SURROGATE = re.compile(rb"\\ud(?:[89ab][0-9a-f]{2}(\\ud[c-f][0-9a-f]{2})|[89a-f][0-9a-f]{2})", re.IGNORECASE)
_SCAN_BYTES = 1 << 20
_FIELD = re.compile(r" - at `\$\.?(.*)`$|(?<=missing required field) `(.*)`$")


def loads(data: RawJson) -> Any:
    return decode(data, object)


def decode(data: RawJson, shape: type[T]) -> T:
    """Parse `data` as `shape`. A string cut inside an emoji is kept, with U+FFFD for the lone half."""
    decoder = _decoder(cast(Hashable, shape))
    try:
        try:
            value: T = decoder.decode(data)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            value = decoder.decode(_mended(data))
    except msgspec.ValidationError as error:
        raise invalid(error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"not valid UTF-8 JSON ({error})") from None
    except RecursionError:
        raise Malformed(f"nested deeper than {MAX_NESTING} levels") from None
    return value


def invalid(error: msgspec.ValidationError) -> BadInput:
    found = _FIELD.search(str(error))
    if not found:
        return BadInput(str(error))
    return BadInput(str(error)[: found.start()], found[1] or found[2])


def as_text(value: object) -> str:
    """A string as it is, nothing as the empty string, and any other value as JSON with sorted keys."""
    if isinstance(value, str):
        return value
    return "" if value is None else dumps_sorted(value).decode()


def holds_too_many_values(data: RawJson) -> bool:
    """A few bytes of JSON can make a much larger object, so the values are counted before they are built."""
    if len(data) <= 2 * MAX_MESSAGE_VALUES or _value_marks(bytes(data)) <= MAX_MESSAGE_VALUES:
        return False
    return any(count > MAX_MESSAGE_VALUES for count in accumulate(map(_value_marks, _outside_strings(data))))


def _value_marks(data: bytes) -> int:
    return sum(map(data.count, (b",", b"[", b"{")))


def _outside_strings(data: RawJson) -> Iterator[bytes]:
    view, open_escape, in_string = memoryview(data), b"", 0
    for start in range(0, len(view), _SCAN_BYTES):
        chunk = (open_escape + view[start : start + _SCAN_BYTES]).replace(b"\\\\", b"")
        pieces = chunk.replace(b'\\"', b"").split(b'"')
        yield b"".join(pieces[in_string::2])
        open_escape, in_string = b"\\" * chunk.endswith(b"\\"), (in_string + len(pieces) - 1) % 2


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(Any if shape is object else shape)


def _mended(data: RawJson) -> bytes:
    mended = bytearray(data).removeprefix(codecs.BOM_UTF8)
    # An escaped backslash starts no escape. Masking it keeps every place where it is.
    for found in _SURROGATE.finditer(mended.replace(b"\\\\", b"__")):
        if not found[1]:
            mended[found.start() : found.end()] = rb"\ufffd"
    return bytes(mended)
