"""What a replay finds. Both sides count only the blocks that the log shows, so that they compare."""

from enum import StrEnum

import msgspec

from memory_core import models
from memory_core.events import Usage

CAVEAT = (
    "This is an estimate: the model is not run again, so the agent makes the same calls whatever its window holds. "
    "Tokens are those that the log shows, without the provider's unlogged share."
)


class Miss(msgspec.Struct, frozen=True):
    turn: int
    path: str
    # How many of the edit's lines were out of view, and the size of the blocks that held them.
    lines: int
    tokens: int


class Outcome(msgspec.Struct):
    peak_tokens: int = 0
    total_tokens: int = 0
    misses: int = 0
    reloaded_tokens: int = 0
    # The part of `total_tokens` that repeats the start of the window before, and so could come from the prompt cache.
    cached_tokens: int = 0
    # US dollars at list prices, with one more model call for each turn that misses. None for an unpriced model.
    cost: float | None = None
    # The window's tokens at each turn, and the turns at which something left.
    curve: list[int] = []
    evictions: list[int] = []
    missed: list[Miss] = []

    def add_turn(self, tokens: int, cached: int) -> None:
        self.curve.append(tokens)
        self.peak_tokens = max(self.peak_tokens, tokens)
        self.total_tokens += tokens
        self.cached_tokens += cached

    def add_miss(self, miss: Miss) -> None:
        self.missed.append(miss)
        self.misses += 1
        self.reloaded_tokens += miss.tokens

    def charge(self, model: str, tokens: int, cached: int, output: int = 0) -> None:
        if (cost := models.cost(model, Usage(tokens, output, cached, tokens - cached))) is not None:
            self.cost = (self.cost or 0) + cost


class Fate(StrEnum):
    IN_VIEW = "in_view"
    # The rule's own words, or the edit's record, were in the notes.
    NOTED = "noted"
    LOST = "lost"


class FindingFate(msgspec.Struct, frozen=True):
    """Where a finding's evidence would have been, at the finding's turn."""

    id: str
    kind: str
    turn: int
    severity: str
    title: str
    fate: Fate


class Replay(msgspec.Struct):
    session: str
    policy: str
    budget: int
    model: str
    # The turn numbers, for both curves.
    turns: list[int]
    # How many edits could have missed.
    edits: int
    recorded: Outcome
    replayed: Outcome
    # The recorded findings that an eviction caused.
    findings: list[FindingFate]
    # The provider's own peak, which includes what the log leaves out.
    reported_peak_tokens: int | None
    caveat: str = CAVEAT


class Recommendation(msgspec.Struct, frozen=True):
    policy: str
    budget: int
    reason: str
    # Python, to paste.
    code: str
    misses: int
    peak_tokens: int
    cost: float | None
