"""A window that holds the same content several times."""

from dataclasses import dataclass, field
from heapq import nsmallest

from memory_core.actions.content import HASH_BYTES, has_clocks, hash_lines, without_clocks, without_line_numbers
from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
from memory_core.detectors.fetches.log import FetchLog
from memory_core.detectors.findings import Evidence, Part
from memory_core.detectors.story import name_of
from memory_core.text import one_line, short_count
from memory_core.window.blocks import Kind, Source
from memory_core.window.timeline import Change, Stay

_COMPARED = (Kind.TEXT, Kind.CALL, Kind.RESULT)
_MIN_TOKENS = 30
_MIN_LINES = 10
# A larger block is known by its two ends.
_EDGE_CHARS = 100_000
_MAX_LINES = 5_000
# Blocks that are much alike nearly always share one of their few smallest hashes.
_KEYS = 4


@dataclass(slots=True, eq=False)
class _Copies:
    # The hashes of the first copy's pieces, and how many of them differ.
    hashes: bytes
    size: int
    keys: list[int]
    stays: dict[Stay, None] = field(default_factory=dict)
    tokens: int = 0
    # The tokens of all but the newest copy.
    waste: int = 0


class Dilution(Condition):
    kind = "dilution"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._fetches = book.shared(FetchLog)
        self._by_key: dict[int, _Copies] = {}
        self._by_stay: dict[Stay, _Copies] = {}
        self._waste = 0

    def on_window(self, change: Change) -> None:
        for stay in change.left:
            if stay in self._by_stay:
                self._remove(stay)
        for stay in change.entered:
            if not stay.left and stay.block.tokens >= _MIN_TOKENS and stay.block.kind in _COMPARED:
                self._add(stay)
        turn, limits = change.turn, self.thresholds
        whole = max(turn.counted, turn.tokens, 1)
        if self._waste >= max(limits.dilution_min_tokens, limits.dilution_share * whole, 1):
            self.holds(turn, self.by_crowding(turn), lambda: self._account(self._waste / whole), self._waste)
        else:
            self.is_clear()

    def _add(self, stay: Stay) -> None:
        fetch = self._fetches.fetch_in(stay)
        hashes = fetch.lines if fetch and _MIN_LINES <= fetch.size <= _MAX_LINES else _hash_pieces(stay)
        pieces = set(_numbers(hashes))
        keys = nsmallest(_KEYS, pieces)
        candidates = dict.fromkeys(self._by_key[key] for key in keys if key in self._by_key)
        copies = next((copies for copies in candidates if self._is_alike(pieces, copies)), None)
        copies = self._by_stay[stay] = copies or _Copies(hashes, len(pieces), keys)
        self._by_key.update(dict.fromkeys(copies.keys, copies))
        copies.stays[stay] = None
        self._recount(copies, stay.block.tokens)

    def _remove(self, stay: Stay) -> None:
        copies = self._by_stay.pop(stay)
        del copies.stays[stay]
        self._recount(copies, -stay.block.tokens)
        for key in () if copies.stays else copies.keys:
            if self._by_key.get(key) is copies:
                del self._by_key[key]

    def _recount(self, copies: _Copies, added_tokens: int) -> None:
        copies.tokens += added_tokens
        waste = copies.tokens - next(reversed(copies.stays)).block.tokens if copies.stays else 0
        self._waste += waste - copies.waste
        copies.waste = waste

    def _is_alike(self, pieces: set[int], copies: _Copies) -> bool:
        needed = self.thresholds.dilution_similarity * max(len(pieces), copies.size)
        return min(len(pieces), copies.size) >= needed and len(pieces.intersection(_numbers(copies.hashes))) >= needed

    def _account(self, share: float) -> Account:
        worst = sorted(dict.fromkeys(self._by_stay.values()), key=lambda copies: -copies.waste)[:3]
        evidence = [
            Evidence(
                Part.NOTE,
                first.since.number,
                f"In view {len(copies.stays)} times, which wastes {short_count(copies.waste)} tokens",
                first.label or one_line(first.block.text),
                first.block.id,
            )
            for copies in worst
            for first in [next(iter(copies.stays))]
            if copies.waste
        ]
        return Account(
            f"Copies of the same content take {share:.0%} of the window",
            evidence,
            f"Keep only the newest copy, starting with {name_of(next(iter(worst[0].stays)))}. "
            f"That frees {short_count(self._waste)} tokens a turn.",
            self._waste,
        )


def _numbers(hashes: bytes) -> memoryview:
    return memoryview(hashes).cast("q")


def _hash_pieces(stay: Stay) -> bytes:
    """The hashes of a block's lines or, where it has few, of its runs of three words."""
    block, text = stay.block, stay.block.text
    if len(text) > 2 * _EDGE_CHARS:
        text = text[:_EDGE_CHARS] + text[-_EDGE_CHARS:]
    if stay.source is Source.FILE:
        text = without_line_numbers(text)
    elif has_clocks(text):
        text = without_clocks(text)
    data = text.encode(errors="replace")
    lines = data.split(b"\\n" if block.kind is Kind.CALL else b"\n")
    if len(lines) < _MIN_LINES:
        words = data.replace("。".encode(), b" ").replace("，".encode(), b" ").split()
        lines = list(map(b" ".join, zip(words, words[1:], words[2:], strict=False))) or [data]
    return hash_lines(lines) or bytes(HASH_BYTES)
