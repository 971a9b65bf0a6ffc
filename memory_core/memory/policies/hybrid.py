"""The default: keeps the user's rules and request, and of the rest what is likeliest to be needed for its size."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memory_core.memory import listings
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.house_rules import rule_notes
from memory_core.memory.policies.base import Policy
from memory_core.memory.signals import WEIGHTS, Signals
from memory_core.memory.worth import least_worth_first
from memory_core.window.blocks import Kind, Mark

# "Yes, go on" is no request by itself: the message before it stays too, unless that takes this share of the budget.
_FOLLOW_UP_TOKENS = 16
_EARLIER_REQUEST_SHARE = 0.25


@dataclass(frozen=True)
class Hybrid(Policy):
    """It frees a batch at a time, down to `down_to` of the budget, since each eviction breaks the prompt cache."""

    name = "hybrid"
    reason = "weighted"
    notes_share = 0.03

    down_to: float = 0.9
    weights: Signals = WEIGHTS

    def pins(self, history: History) -> Iterable[Entry]:
        said = [e for e in reversed(history) if e.role is Role.USER and e.block.mark is not Mark.INSTRUCTIONS]
        request = [entry for entry in said if entry.message == said[0].message]
        for entry in said[len(request) :]:
            tokens = sum(part.tokens for part in request)
            is_complete = any(p.block.kind is Kind.TEXT and p.block.tokens > _FOLLOW_UP_TOKENS for p in request)
            if is_complete or tokens + entry.tokens > history.budget * _EARLIER_REQUEST_SHARE:
                break
            request.append(entry)
        return request

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        _condense(history, {entry.number for entry in candidates})
        condensed = [entry for candidate in candidates if (entry := history.get(candidate.number))]
        for entry in least_worth_first(condensed, history, self.weights):
            if not history.over(self.down_to):
                return
            self.evict(history, entry)

    def evict(self, history: History, entry: Entry) -> None:
        history.note(rule_notes(entry, history), self.notes_share)
        super().evict(history, entry)


def _condense(history: History, candidates: set[int]) -> None:
    """Take out of older listings their line numbers, and the passages that later entries show again."""
    # Under "" are the lines of searches and scripts, which may be any file's.
    shown_later: dict[str, set[str]] = defaultdict(set)
    for entry in [entry for entry in reversed(history) if entry.lines_shown]:
        paths = entry.paths or ("",)
        if entry.shows_source and entry.number in candidates:
            others = (*paths, "") if entry.paths else shown_later
            text = listings.condensed(entry.result.text, set().union(*(shown_later[path] for path in others)))
            if len(text) < len(entry.result.text):
                entry = entry.with_result(text)
                history.put(entry)
        for path in paths:
            shown_later[path] |= entry.lines_shown
