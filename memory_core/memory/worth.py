"""What each entry is worth keeping. The unit is the odds that it will be needed soon."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_core.actions import Effect
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.signals import Forecast
from memory_core.window.blocks import Kind


class Worth(NamedTuple):
    """What something is worth when new, and the age in steps at which it is worth half of that."""

    new: float
    half_age: float

    def at(self, age: int) -> float:
        return self.new / (1 + age / self.half_age)


USER = Worth(0.2, 200)
# The latest plan, the latest run if it failed, and the latest answer, which the user's next request often builds on.
LATEST = Worth(0.05, 15)
# Retrieved text, a subagent's report, a skill's instructions.
BRIEFING = Worth(0.03, 15)
ANYTHING = Worth(0.001, 5)
# For whatever has just happened. It halves with each step.
JUST_NOW = 0.1
# Anything smaller counts as this large, or scraps would crowd out what matters.
SMALL_TOKENS = 300

_PLANNING_TOOL = re.compile(r"todo|plan", re.IGNORECASE)


def least_worth_first(entries: Sequence[Entry], history: History) -> list[tuple[Entry, float]]:
    """Each entry with its worth for a thousand tokens."""
    forecast, latest = Forecast(history), set(_latest(history))
    worths = {}
    for entry in entries:
        age, kind = history.age(entry), LATEST if entry in latest else _kind(entry)
        as_message = (JUST_NOW * 0.5**age + kind.at(age)) / max(entry.tokens, SMALL_TOKENS)
        worths[entry] = 1000 * (as_message + forecast.odds(entry) / entry.tokens)
    return sorted(worths.items(), key=lambda item: item[1])


def _kind(entry: Entry) -> Worth:
    if entry.role is Role.USER:
        return USER
    is_report = not entry.paths and any(action.effect is Effect.CHANGE and not action.argv for action in entry.actions)
    return BRIEFING if is_report or entry.role in (Role.RETRIEVED, Role.HARNESS) else ANYTHING


def _latest(history: History) -> Iterator[Entry]:
    newest_first = list(reversed(history))
    plans = (e for e in newest_first if e.role is Role.CALL and _PLANNING_TOOL.search(e.block.name))
    runs = (e for e in newest_first if not e.blank and any(action.effect is Effect.RUN for action in e.actions))
    replies = (e for e in newest_first if e.role is Role.REPLY and any(b.kind is Kind.TEXT for b in e.blocks))
    asked_at = {entry.step for entry in newest_first if entry.role is Role.USER}
    run, answer = next(runs, None), next((entry for entry in replies if entry.step in asked_at), None)
    return filter(None, (next(plans, None), run if run and run.failed else None, answer))
