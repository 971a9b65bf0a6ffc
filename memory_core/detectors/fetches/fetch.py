"""A result that was fetched, kept as the hashes of its lines."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

from memory_core.detectors.findings import Evidence
from memory_core.detectors.story import Loss

_HASH_BYTES = array("q").itemsize
# Two ranges of a file are laid over each other where this many lines agree.
_OVERLAP_BYTES = 3 * _HASH_BYTES


@dataclass(slots=True, eq=False)
class Fetch:
    call_key: str
    signature: int
    lines: bytes
    # The result, as the first part of a story.
    evidence: Evidence
    # The lines that a single read asked for; None for the whole file.
    span: tuple[int, int] | None = None
    # It is one read and nothing else.
    is_single: bool = False
    # How often this content had been fetched again, up to and including this fetch.
    repeats: int = 0
    loss: Loss | None = None
    # It left in a rewind, or its file has changed since.
    is_void: bool = False

    @property
    def size(self) -> int:
        return len(self.lines) // _HASH_BYTES


def hash_lines(lines: Iterable[str]) -> bytes:
    return array("q", map(hash, filter(None, map(str.rstrip, lines)))).tobytes()


def holders(fetch: Fetch, earlier: Iterable[Fetch]) -> list[tuple[Fetch, int]]:
    """The earlier fetches that together held all of this one, with how much each adds; none if any line is new.

    Those in view come first, then those that left last.
    """
    held = bytearray(fetch.size)
    found = []
    for other in sorted(earlier, key=_by_availability):
        for start, end in () if other.is_void else _shared(fetch, other):
            if added := held.count(0, start, end):
                held[start:end] = b"\1" * (end - start)
                found.append((other, added))
    return [] if 0 in held else found


def repeated_parts(fetch: Fetch, earlier: Iterable[Fetch]) -> list[tuple[Fetch, int]]:
    """Of a result that joins several outputs, the parts that are an earlier fetch whole, and are not in view."""
    others = [other for other in earlier if not other.is_void]
    in_view = [other.lines for other in others if not other.loss]
    latest = {other.lines: other for other in reversed(others) if other.is_single and other.lines in fetch.lines}
    lost = [other for lines, other in latest.items() if not any(lines in seen for seen in in_view)]
    return [(other, other.size) for other in sorted(lost, key=_by_availability)]


def _are_apart(one: tuple[int, int] | None, other: tuple[int, int] | None) -> bool:
    if not one or not other or min(one[0], other[0]) < 0:
        return False
    return one[1] < other[0] or other[1] < one[0]


def _by_availability(fetch: Fetch) -> tuple[bool, int]:
    return fetch.loss is not None, -fetch.loss.turn if fetch.loss else 0


def _shared(fetch: Fetch, other: Fetch) -> list[tuple[int, int]]:
    """The runs of this fetch's lines that the other held."""
    new, old = fetch.lines, other.lines
    if _are_apart(fetch.span, other.span):
        return []
    if new == old:
        return [(0, fetch.size)]
    # Asking the same and getting something else shows a change, even if the new lines are a part of the old.
    if fetch.signature == other.signature or (fetch.is_single and other.is_single and fetch.span == other.span):
        return []
    runs = []
    if new in old:
        runs.append((0, len(new)))
    elif (at := new.find(old)) >= 0:
        runs.append((at, at + len(old)))
    else:
        if (at := old.find(new[:_OVERLAP_BYTES])) >= 0 and new.startswith(old[at:]):
            runs.append((0, len(old) - at))
        if (at := new.find(old[:_OVERLAP_BYTES])) >= 0 and old.startswith(new[at:]):
            runs.append((at, len(new)))
    return [(start // _HASH_BYTES, end // _HASH_BYTES) for start, end in runs]
