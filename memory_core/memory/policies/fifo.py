"""First in, first out: the baseline, which cuts nothing and leaves no trace."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.memory.entries import Entry
from memory_core.memory.history import History
from memory_core.memory.policies.base import Policy


@dataclass(frozen=True)
class Fifo(Policy):
    """`down_to` below 1 trims to that share of the budget, and so trims less often."""

    name = reason = "fifo"
    cutting = None
    notes_share = 0

    down_to: float = 1.0

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        self.evict_oldest(history, candidates, self.down_to)
