"""A result that was fetched, kept as the hashes of its lines."""

from collections.abc import Iterable
from dataclasses import dataclass

from memory_core.actions.content import HASH_BYTES
from memory_core.detectors.findings import Evidence
from memory_core.detectors.story import Loss

# Two ranges of a file are laid over each other where this many lines agree.
_OVERLAP_BYTES = 3 * HASH_BYTES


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
        return len(self.lines) // HASH_BYTES


def holders(fetch: Fetch, earlier: Iterable[Fetch]) -> list[tuple[Fetch, int]]:
    """The earlier fetches that together held all of this one, with how much each adds; none if any line is new.

    Those in view come first, then those that left last.
    """
    held = bytearray(fetch.size)
    found = []
    sharing = {other: runs for other in earlier if not other.is_void and (runs := _shared(fetch, other))}
    for other in sorted(sharing, key=_by_availability):
        for start, end in sharing[other]:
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


def _are_apart(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return min(one[0], other[0]) >= 0 and (one[1] < other[0] or other[1] < one[0])


def _by_availability(fetch: Fetch) -> tuple[bool, int]:
    return fetch.loss is not None, -fetch.loss.turn if fetch.loss else 0


def _shared(fetch: Fetch, other: Fetch) -> list[tuple[int, int]]:
    """The runs of this fetch's lines that the other held."""
    new, old = fetch.lines, other.lines
    if fetch.span and other.span and _are_apart(fetch.span, other.span):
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
    return [(start // HASH_BYTES, end // HASH_BYTES) for start, end in runs]
