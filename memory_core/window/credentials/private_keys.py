"""The body of a PEM or PGP private key, line by line, so that line numbers and quoting around it survive."""

import re
from collections.abc import Iterable, Iterator

MARKER = r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}"

_MARKER = re.compile(MARKER.encode())
# An escape is matched first, so that the n of \n never joins a line.
_RUN = re.compile(rb"\\+[nrt]|(?P<run>(?:[A-Za-z0-9+/=]|\\/)++)(?P<last>(?=[ \"'`,;+]{0,8}(?:[\r\n\\.\[-]|\xe2|\Z)))?")
_FULL_LINE = 40
_LINE_WIDTHS = (64, 70, 76)
# Room for a line's prefix (a path and number from grep), or for the headers of an encrypted key.
_MAX_GAP = 200
_MAX_KEY_BYTES = 32_768

Span = tuple[int, int]


def key_lines(data: bytes) -> Iterator[Span]:
    """Either marker is enough: output is often cut off above or below."""
    markers = list(_MARKER.finditer(data))
    for index, marker in enumerate(markers):
        if marker[1] == b"BEGIN":
            limit = markers[index + 1].start() if index + 1 < len(markers) else len(data)
            yield from _adjoining(marker.end(), _lines(data, marker.end(), min(limit, marker.end() + _MAX_KEY_BYTES)))
        else:
            limit = markers[index - 1].end() if index else 0
            above = list(_lines(data, max(limit, marker.start() - _MAX_KEY_BYTES), marker.start()))
            yield from _adjoining(marker.start(), reversed(above))


def _adjoining(edge: int, lines: Iterable[Span]) -> Iterator[Span]:
    previous = (edge, edge)
    for start, end in lines:
        if max(start - previous[1], previous[0] - end) > _MAX_GAP:
            return
        yield (previous := (start, end))


def _lines(data: bytes, start: int, end: int) -> Iterator[Span]:
    follows_full_line = False
    for found in _RUN.finditer(data, start, end):
        run, ends_line = found["run"], found["last"] is not None
        if not run or run.isdigit() or len(run) < 4:
            continue
        is_full = len(run) >= _FULL_LINE and not run.islower()
        is_rest = follows_full_line and len(run.removeprefix(b"+")) % 4 == 0
        is_short = len(run) >= 16 and not run.islower() and (not run.isalpha() or run.startswith(b"MI"))
        if is_full or (ends_line and (is_rest or is_short)):
            added_in_diff = run.startswith(b"+") and len(run) - 1 in _LINE_WIDTHS
            yield found.start() + added_in_diff, found.end()
            follows_full_line = is_full or run.endswith(b"=")
