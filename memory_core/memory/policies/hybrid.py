"""The default: keeps the user's rules and request, and of the rest what is likeliest to be needed for its size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memory_core.memory.condensing import condense
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.house_rules import rule_notes
from memory_core.memory.policies.base import Policy
from memory_core.memory.worth import least_worth_first
from memory_core.window.blocks import Kind, Mark

# "Yes, go on" is no request by itself: the message before it stays too, unless that takes this share of the room.
_FOLLOW_UP_TOKENS = 16
_EARLIER_REQUEST_SHARE = 0.4
# What is worth less than this for a thousand tokens leaves in larger batches.
_IDLE_WORTH = 0.1
_IDLE_DOWN_TO = 0.7


@dataclass(frozen=True)
class Hybrid(Policy):
    """It frees a batch at a time, since each eviction breaks the prompt cache.

    A batch brings the window down to `down_to` of the budget, and further while what leaves is worth little.
    """

    name = "hybrid"
    reason = "weighted"
    notes_share = 0.03

    down_to: float = 0.95

    def pins(self, history: History) -> Iterable[Entry]:
        said = [e for e in reversed(history) if e.role is Role.USER and e.block.mark is not Mark.INSTRUCTIONS]
        request = [entry for entry in said if entry.message == said[0].message]
        free = history.budget - sum(e.tokens for e in history if e.role is Role.SYSTEM or e.anchored)
        for entry in said[len(request) :]:
            tokens = sum(part.tokens for part in request)
            is_complete = any(p.block.kind is Kind.TEXT and p.block.tokens > _FOLLOW_UP_TOKENS for p in request)
            if is_complete or tokens + entry.tokens > free * _EARLIER_REQUEST_SHARE:
                break
            request.append(entry)
        return request

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        history.note_names()
        condense(history, {entry.number for entry in candidates}, self.notes_share)
        condensed = [entry for candidate in candidates if (entry := history.get(candidate.number))]
        for entry, worth in least_worth_first(condensed, history):
            if not history.over(min(self.down_to, _IDLE_DOWN_TO) if worth < _IDLE_WORTH else self.down_to):
                return
            self.evict(history, entry)

    def evict(self, history: History, entry: Entry) -> None:
        history.note(rule_notes(entry, history), self.notes_share)
        super().evict(history, entry)
