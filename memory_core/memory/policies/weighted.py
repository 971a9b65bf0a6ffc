"""Evicts what weighs least, and keeps the order of the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.policies.base import Policy
from memory_core.memory.references import References
from memory_core.memory.signals import own_lines
from memory_core.rules import find_rules

BY_ROLE = {Role.USER: 8.0, Role.REPLY: 2.0, Role.CALL: 2.0, Role.RETRIEVED: 1.5, Role.HARNESS: 1.0}
RULE, EDIT, ERROR, INTERFACE, REFERRED_TO, OUTDATED = 4.0, 2.0, 1.5, 1.5, 2.0, 0.2
LONG_TOKENS = 2_000
# The weight is halved at this age in steps.
HALF_AGE = 15

_INTERFACE = re.compile(r"\b(?:interface|protocol|trait|openapi)\b[ :]|\((?:Protocol|ABC)\):")


@dataclass(frozen=True)
class Weighted(Policy):
    name = reason = "weighted"

    down_to: float = 0.9

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        references, shares = References(history), dict(own_lines(history))
        for entry in sorted(candidates, key=lambda entry: _weight(entry, history, references, shares)):
            if not history.over(self.down_to):
                return
            self.evict(history, entry)


def _weight(entry: Entry, history: History, references: References, own_shares: dict[int, float]) -> float:
    weight: float = (
        BY_ROLE[entry.role] / (1 + history.age(entry) / HALF_AGE) / max(1, entry.tokens / LONG_TOKENS) ** 0.5
    )
    signs = (
        (RULE, entry.role is Role.USER and find_rules(entry.block.text)),
        (EDIT, entry.edits),
        (ERROR, entry.failed),
        (INTERFACE, entry.reads and _INTERFACE.search(entry.result.text)),
        (REFERRED_TO, any(references.last_step(read.path) > entry.step for read in entry.reads)),
        (OUTDATED, own_shares.get(entry.number) == 0),
    )
    for factor, present in signs:
        weight *= factor if present else 1
    return weight
