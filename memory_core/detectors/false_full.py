"""A window that a few large blocks fill, so that it is far from full of conversation."""

from bisect import bisect_left, insort

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
from memory_core.detectors.findings import Evidence, Part
from memory_core.detectors.story import name_of
from memory_core.text import one_line, short_count
from memory_core.window.blocks import Kind
from memory_core.window.timeline import Change, Stay, Turn

LARGEST = 10
_SHOWN = 3
_TOKENS_AFTER_A_CUT = 1_000


class FalseFull(Condition):
    kind = "false_full"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._by_size: list[tuple[int, int, Stay]] = []

    def on_window(self, change: Change) -> None:
        for stay in change.entered:
            if stay.block.kind is not Kind.TOOL:
                insort(self._by_size, (stay.block.tokens, stay.number, stay))
        for stay in change.left:
            if stay.block.kind is not Kind.TOOL:
                del self._by_size[bisect_left(self._by_size, (stay.block.tokens, stay.number))]
        turn, limits = change.turn, self.thresholds
        held = sum(tokens for tokens, _, _ in self._by_size[-LARGEST:])
        whole = max(turn.counted, turn.tokens, 1)
        is_long = len(self._by_size) >= limits.false_full_min_blocks and whole >= limits.false_full_min_tokens
        if is_long and held >= limits.false_full_share * whole:
            self.holds(turn, self.by_crowding(turn), lambda: self._account(turn, held / whole))
        else:
            self.is_clear()

    def _account(self, turn: Turn, share: float) -> Account:
        largest = [stay for _, _, stay in reversed(self._by_size[-LARGEST:])]
        freed = sum(max(0, stay.block.tokens - _TOKENS_AFTER_A_CUT) for stay in largest)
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
