"""A window that holds the same content several times."""

from array import array
from dataclasses import dataclass, field
from zlib import crc32

from memory_core.actions.content import has_clocks, without_clocks, without_line_numbers
from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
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
# Blocks that are much alike nearly always share one of their few smallest hashes.
_KEYS = 4


@dataclass(slots=True, eq=False)
class _Copies:
    pieces: "array[int]"
    keys: list[int]
    stays: dict[Stay, None] = field(default_factory=dict)
    tokens: int = 0

    @property
    def waste(self) -> int:
        """All but the newest copy."""
        return self.tokens - next(reversed(self.stays)).block.tokens if self.stays else 0


class Dilution(Condition):
    kind = "dilution"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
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
            self.holds(turn, self.by_crowding(turn), lambda: self._account(self._waste / whole))
        else:
            self.is_clear()

    def _add(self, stay: Stay) -> None:
        pieces = _pieces(stay)
        keys = sorted(pieces)[:_KEYS]
        candidates = dict.fromkeys(self._by_key[key] for key in keys if key in self._by_key)
        copies = next((copies for copies in candidates if self._is_alike(pieces, copies)), None)
        copies = self._by_stay[stay] = copies or _Copies(array("I", pieces), keys)
        self._by_key.update(dict.fromkeys(copies.keys, copies))
        self._waste -= copies.waste
        copies.stays[stay] = None
        copies.tokens += stay.block.tokens
        self._waste += copies.waste

    def _remove(self, stay: Stay) -> None:
        copies = self._by_stay.pop(stay)
        self._waste -= copies.waste
        del copies.stays[stay]
        copies.tokens -= stay.block.tokens
        self._waste += copies.waste
        for key in () if copies.stays else copies.keys:
            if self._by_key.get(key) is copies:
                del self._by_key[key]

    def _is_alike(self, pieces: set[int], copies: _Copies) -> bool:
        needed = self.thresholds.dilution_similarity * max(len(pieces), len(copies.pieces))
        return min(len(pieces), len(copies.pieces)) >= needed and len(pieces.intersection(copies.pieces)) >= needed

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


def _pieces(stay: Stay) -> set[int]:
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
    return set(map(crc32, filter(None, lines))) or {0}
