"""A window that a few large blocks fill, so that it is far from full of conversation."""

from bisect import bisect_left, insort

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
from memory_core.detectors.findings import Evidence, Part
from memory_core.detectors.story import name_of
from memory_core.text import one_line, short_count
from memory_core.window.blocks import Kind
from memory_core.window.timeline import Change, Stay

LARGEST = 10
_SHOWN = 3
_TOKENS_AFTER_A_CUT = 500


class FalseFull(Condition):
    kind = "false_full"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._by_size: list[tuple[int, int, Stay]] = []
        # A call and its result count as one, or every second block would be a small one.
        self._length = 0

    def on_window(self, change: Change) -> None:
        for stay in change.entered:
            if stay.block.kind is not Kind.TOOL:
                insort(self._by_size, (stay.block.tokens, stay.number, stay))
                self._length += stay.block.kind is not Kind.CALL
        for stay in change.left:
            if stay.block.kind is not Kind.TOOL:
                del self._by_size[bisect_left(self._by_size, (stay.block.tokens, stay.number))]
                self._length -= stay.block.kind is not Kind.CALL
        turn, limits = change.turn, self.thresholds
        largest = [tokens for tokens, _, _ in self._by_size[-LARGEST:]]
        whole = max(turn.counted, turn.tokens, 1)
        is_long = self._length >= limits.false_full_min_blocks and whole >= limits.false_full_min_tokens
        if is_long and sum(largest) >= limits.false_full_share * whole and self._is_uneven():
            freed = sum(max(0, tokens - _TOKENS_AFTER_A_CUT) for tokens in largest)
            self.holds(turn, self.by_crowding(turn), lambda: self._account(sum(largest) / whole, freed), freed)
        else:
            self.is_clear()

    def _is_uneven(self) -> bool:
        """Among blocks of one size, any ten would hold as much, and none is worth cutting."""
        largest, middling = self._by_size[-1][0], self._by_size[-(self._length // 2)][0]
        return largest > max(_TOKENS_AFTER_A_CUT, 2 * middling)

    def _account(self, share: float, freed: int) -> Account:
        largest = [stay for _, _, stay in reversed(self._by_size[-LARGEST:])]
        evidence = [
            Evidence(
                Part.NOTE,
                stay.since.number,
                f"A block of {short_count(stay.block.tokens)} tokens",
                stay.label or one_line(stay.block.text),
                stay.block.id,
            )
            for stay in largest[:_SHOWN]
        ]
        return Account(
            f"Ten of {len(self._by_size):,} blocks hold {share:.0%} of the window",
            evidence,
            f"Cut these blocks before compacting the conversation, starting with {name_of(largest[0])}. "
            f"At {short_count(_TOKENS_AFTER_A_CUT)} tokens each they would free {short_count(freed)} tokens a turn.",
            freed,
        )
