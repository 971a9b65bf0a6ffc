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
    # The lines of a file that were asked for; None for all of it, or where that is not known.
    span: tuple[int, int] | None = None
    # It is the whole of one file and nothing else.
    is_whole: bool = False
    # How often this content had been fetched again, up to and including this fetch.
    repeats: int = 0
    loss: Loss | None = None
    # It left in a rewind, or its file has changed since.
    is_void: bool = False


def hash_lines(lines: Iterable[str]) -> bytes:
    return array("q", map(hash, filter(None, map(str.rstrip, lines)))).tobytes()


def holders(fetch: Fetch, earlier: Iterable[Fetch]) -> list[tuple[Fetch, int]]:
    """The earlier fetches that together held all of this one, with how much each adds; none if any line is new.

    Those in view come first, then those that left last.
    """
    held = bytearray(len(fetch.lines) // _HASH_BYTES)
    found = []
    for other in sorted(earlier, key=lambda other: (other.loss is not None, -(other.loss.turn if other.loss else 0))):
        for start, end in () if other.is_void else _shared(fetch, other):
            if added := held.count(0, start, end):
                held[start:end] = b"\1" * (end - start)
                found.append((other, added))
    return [] if 0 in held else found


def _shared(fetch: Fetch, other: Fetch) -> list[tuple[int, int]]:
    """The runs of this fetch's lines that the other held."""
    new, old = fetch.lines, other.lines
    if fetch.span and other.span and (fetch.span[1] < other.span[0] or other.span[1] < fetch.span[0]):
        return []
    if new == old:
        return [(0, len(new) // _HASH_BYTES)]
    # Asking the same and getting something else shows a change, even if the new lines are a part of the old.
    if fetch.signature == other.signature or (fetch.is_whole and other.is_whole):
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
