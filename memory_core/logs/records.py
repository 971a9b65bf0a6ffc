"""Cuts a file into JSON records: lines, the items of an array, or documents that span lines."""

import codecs
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain, takewhile
from typing import IO, NamedTuple

from msgspec import Raw

from memory_core.errors import BadInput
from memory_core.jsonio import RawJson, decode

_COLOURS = re.compile(rb"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_ERROR_PLACE = re.compile(r" \(byte (\d+)\)")
# Python writes these for floats, though JSON has no such values. Strings are matched so as to be stepped over.
_NOT_FINITE = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"?|[^"NI-]++|-(?!I))*+(NaN|-?Infinity)?')
_CLOSING = {b"{": b"}", b"[": b"]"}
# Room for a bracket with its colours.
_EDGE_BYTES = 64


class Piece(NamedTuple):
    """A stretch of the file, with its records or the reason why it has none."""

    size: int
    line: int
    records: list[RawJson]
    error: str = ""
    # It runs to the end of the file, so its writer may not have finished.
    unfinished: bool = False


def pieces(stream: IO[bytes]) -> Iterator[Piece]:
    head = stream.readline()
    while head.isspace() and (line := stream.readline()):
        head += line
    if _clean(head).startswith((b"{", b"[")) and _piece(head, 1).error:
        whole = head + stream.read()
        document = _piece(whole, 1)
        if not document.error:
            yield document
            return
        head, stream = b"", io.BytesIO(whole)
    yield from _by_line(chain(io.BytesIO(head), stream))


def _by_line(lines: Iterable[bytes]) -> Iterator[Piece]:
    """Indented JSON, such as a terminal's output holds, runs from a lone bracket to one in the first column."""
    block: list[bytes] = []
    start, opening = 1, b""
    for number, line in enumerate(lines, 1):
        edge = _clean(line).rstrip() if len(line) < _EDGE_BYTES else b""
        if block and opening == b"{" and (edge == b"{" or line.startswith(b'{"')):
            yield _joined(block, start)
        if block or edge in (b"{", b"["):
            start, opening = (start, opening) if block else (number, edge)
            block.append(line)
            if edge == _CLOSING[opening]:
                yield _joined(block, start)
        else:
            piece = _piece(line, number)
            yield piece._replace(unfinished=True) if piece.error and not line.endswith(b"\n") else piece
    if block:
        yield _joined(block, start)._replace(unfinished=True)


def _joined(block: list[bytes], line: int) -> Piece:
    """Empties the block. Line ends are dropped, since a terminal puts them inside long strings too."""
    parts = [_clean(each).rstrip(b"\r\n") for each in block]
    piece = _piece(b"".join(parts), line)._replace(size=sum(map(len, block)))
    block.clear()
    if not (place := _ERROR_PLACE.search(piece.error)):
        return piece
    lines_before = bisect_right(list(accumulate(map(len, parts))), int(place[1]))
    return piece._replace(line=line + lines_before, error=piece.error.replace(place[0], ""))


def _piece(data: bytes, line: int) -> Piece:
    text = _clean(data)
    try:
        return Piece(len(data), line, _records(text))
    except BadInput as error:
        if b"NaN" in text or b"Infinity" in text:
            with suppress(BadInput):
                return Piece(len(data), line, _records(_with_nulls(text)))
        return Piece(len(data), line, [], str(error))


def _records(text: bytes) -> list[RawJson]:
    if text.lstrip().startswith(b"["):
        return list(decode(text, list[Raw]))
    return [decode(text, Raw)] if text and not text.isspace() else []


def _with_nulls(text: bytes) -> bytes:
    mended, done = bytearray(), 0
    for found in takewhile(lambda found: found[1], _NOT_FINITE.finditer(text)):
        mended += text[done : found.start(1)] + b"null"
        done = found.end()
    return bytes(mended) + text[done:]


def _clean(data: bytes) -> bytes:
    # JSON never holds a bare escape character, so this cannot change a record.
    return (_COLOURS.sub(b"", data) if b"\x1b" in data else data).removeprefix(codecs.BOM_UTF8)
