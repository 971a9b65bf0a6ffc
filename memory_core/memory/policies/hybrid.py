"""The default: keeps the user's rules and request, and of the rest what is likeliest to be needed for its size."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.policies.base import Policy


@dataclass(frozen=True)
class Hybrid(Policy):
    name = "hybrid"

    down_to: float = 0.8

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        self.evict_oldest(history, [e for e in candidates if e.role is not Role.USER], self.down_to)
