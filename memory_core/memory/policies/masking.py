"""Blanks the oldest results and keeps their calls."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.memory.entries import Entry
from memory_core.memory.history import History
from memory_core.memory.policies.base import Policy
from memory_core.memory.records import fingerprint


@dataclass(frozen=True)
class Masking(Policy):
    """Whole messages go, oldest first, only when there is no result left to blank."""

    name = "masking"
    reason = "cleared"
    cutting = None
    notes_share = 0

    down_to: float = 1.0

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        for entry in candidates:
            if history.tokens <= history.budget * self.down_to:
                break
            if entry.answer and not entry.blank:
                what = fingerprint(entry, entry.reads[0], history.redact) if entry.reads else "call again to see it"
                blanked = entry.with_result(f"[Result cleared: {what}]", blank=True)
                if blanked.tokens < entry.tokens:
                    history.put(blanked)
        self.evict_oldest(history, candidates)
