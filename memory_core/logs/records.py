"""Cuts a file into JSON records: lines, the items of an array, or documents that span lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from msgspec import Raw

from memory_core.errors import BadInput
from memory_core.jsonio import RawJson, decode

_COLOURS = re.compile(rb"\x1b\[[0-9;?]{0,40}[A-Za-z]")


class Piece(NamedTuple):
    """A stretch of the file, with its records or the reason why it has none."""

    size: int
    line: int
    records: list[RawJson]
    error: str = ""
    # It runs to the end of the file, so its writer may not have finished.
    unfinished: bool = False


def pieces(stream: IO[bytes], first_line: int = 1) -> Iterator[Piece]:
    head = stream.readline()
    while head.isspace() and (line := stream.readline()):
        head += line
    if _clean(head).startswith((b"{", b"[")) and _piece(head, first_line).error:
        whole = head + stream.read()
        document = _piece(whole, first_line)
        if not document.error:
            yield document
            return
        head, stream = b"", io.BytesIO(whole)
    yield from _by_line(chain(io.BytesIO(head), stream), first_line)


def _by_line(lines: Iterable[bytes], first_line: int) -> Iterator[Piece]:
    """Indented JSON, such as a terminal's output holds, runs from a lone bracket to one in the first column."""
    block: list[bytes] = []
    for number, line in enumerate(lines, first_line):
        edge = _clean(line).rstrip() if len(line) < 64 else b""
        if block or edge in (b"{", b"["):
            block.append(line)
            if edge in (b"}", b"]"):
                yield _piece(b"".join(block), number - len(block) + 1)
                block.clear()
        else:
            piece = _piece(line, number)
            yield piece._replace(unfinished=True) if piece.error and not line.endswith(b"\n") else piece
    if block:
        yield _piece(b"".join(block), number - len(block) + 1)._replace(unfinished=True)


def _piece(data: bytes, line: int) -> Piece:
    text = _clean(data)
    try:
        if text.lstrip().startswith(b"["):
            return Piece(len(data), line, list(decode(text, list[Raw])))
        return Piece(len(data), line, [decode(text, Raw)] if text and not text.isspace() else [])
    except BadInput as error:
        return Piece(len(data), line, [], str(error))


def _clean(data: bytes) -> bytes:
    # JSON never holds a bare escape character, so this cannot change a record.
    return (_COLOURS.sub(b"", data) if b"\x1b" in data else data).removeprefix(codecs.BOM_UTF8)
