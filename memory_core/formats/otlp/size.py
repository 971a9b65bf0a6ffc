"""A few bytes can decode to a much larger object, so a large request's values are counted before they are built."""

from typing import Any

from memory_core.errors import Malformed, TooLarge
from memory_core.jsonio import holds_too_many_values
from memory_core.limits import MAX_MESSAGE_VALUES

# A value takes two bytes at least.
_SURELY_SMALL = 2 * MAX_MESSAGE_VALUES
_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
_VARINT_BYTES = 10


def _too_many_values() -> TooLarge:
    return TooLarge(f"more than {MAX_MESSAGE_VALUES:,} values in one request: lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE")


def check_json(body: bytes) -> bytes:
    if holds_too_many_values(body):
        raise _too_many_values()
    return body


def check_protobuf(body: bytes, descriptor: Any) -> None:
    """The protobuf library has no such limit, so the fields are stepped over here."""
    if len(body) <= _SURELY_SMALL:
        return
    unread, fields = [(0, len(body), descriptor)], 0
    while unread:
        at, end, descriptor = unread.pop()
        while at < end:
            tag, at = _varint(body, at)
            if tag & 7 == _DELIMITED:
                size, at = _varint(body, at)
                if (field := descriptor.fields_by_number.get(min(tag >> 3, 1 << 29))) and field.message_type:
                    unread.append((at, min(at + size, end), field.message_type))
                at += size
            else:
                at = _varint(body, at)[1] if tag & 7 == _VARINT else at + _FIXED_BYTES.get(tag & 7, 0)
            if (fields := fields + 1) > MAX_MESSAGE_VALUES:
                raise _too_many_values()


def _varint(body: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place, byte in enumerate(body[at : at + _VARINT_BYTES]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, at + place + 1
    raise Malformed("not valid protobuf")
