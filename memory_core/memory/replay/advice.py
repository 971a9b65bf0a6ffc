"""Picks a configuration for a recorded session."""

from contextlib import suppress
from typing import NamedTuple

from memory_core.memory.budget import BudgetError
from memory_core.memory.policies.hybrid import Hybrid
from memory_core.memory.replay.player import Player
from memory_core.memory.replay.recording import Recording
from memory_core.memory.replay.results import Outcome, Recommendation
from memory_core.text import short_count

# Nothing smaller is offered: a replay sees what edits need, but not all else that a model would miss.
BUDGETS = (32_000, 48_000, 64_000, 96_000, 128_000, 192_000, 256_000, 384_000, 512_000, 768_000, 1_000_000)
# Larger batches need a larger budget for the same misses, and are often cheaper all the same.
CANDIDATES = (Hybrid(), Hybrid(down_to=0.5))

_CODE = """from memory_core.memory import Hybrid, Memory

memory = Memory({budget:_}, Hybrid({settings}), system=system_prompt, tools=tools)
memory.add(message)  # each user message, reply and tool result
request = memory.window("{form}")  # before each model call
"""


class _Trial(NamedTuple):
    policy: Hybrid
    budget: int
    outcome: Outcome


def recommend(recording: Recording) -> Recommendation | None:
    """The cheapest trial with no more misses than the recorded run, or else the one with the fewest.

    None where no budget can hold what must stay.
    """
    allowed = recording.recorded.misses
    trials = [trial for policy in CANDIDATES if (trial := _smallest_budget(recording, policy))]
    if not trials:
        return None
    policy, budget, outcome = min(
        trials,
        key=lambda trial: (max(trial.outcome.misses, allowed), trial.outcome.cost or 0, trial.outcome.total_tokens),
    )
    settings = "" if policy == Hybrid() else f"down_to={policy.down_to}"
    form = "anthropic" if "claude" in recording.model.lower() else "openai"
    code, reason = _CODE.format(budget=budget, settings=settings, form=form), _reason(recording, outcome)
    return Recommendation(policy.name, budget, reason, code, outcome.misses, outcome.peak_tokens, outcome.cost)


def _smallest_budget(recording: Recording, policy: Hybrid) -> _Trial | None:
    """A trial is given up as soon as it has too many misses, unless more room could not have helped."""
    for budget in BUDGETS:
        player = Player(recording, policy, budget)
        with suppress(BudgetError):
            for beat in recording.beats:
                player.arrive(beat)
                player.act(beat)
                if (
                    player.outcome.misses > recording.recorded.misses
                    and player.outcome.evictions
                    and budget < BUDGETS[-1]
                ):
                    break
            else:
                return _Trial(policy, budget, player.outcome)
    return None


def _reason(recording: Recording, replayed: Outcome) -> str:
    recorded = recording.recorded
    if not recording.edits:
        text = "This session has no edits to judge a budget by, so this is only the cheapest configuration tried."
    elif replayed.misses <= recorded.misses:
        text = f"The cheapest configuration tried with no more misses than the recorded run's {recorded.misses}."
    else:
        text = f"The fewest misses of the configurations tried: {replayed.misses}, against {recorded.misses} recorded."
    text += f" The peak is {short_count(replayed.peak_tokens)} tokens against {short_count(recorded.peak_tokens)}"
    if recorded.cost and replayed.cost:
        text += f", and the cost ${replayed.cost:,.2f} against ${recorded.cost:,.2f}"
        if round(replayed.cost, 2) > round(recorded.cost, 2):
            text += ", so it would have cost more"
    return f"{text}."
