"""Picks a configuration for a recorded session."""

from contextlib import suppress

from memory_core.memory.budget import BudgetError
from memory_core.memory.policies.registry import DEFAULT_POLICY
from memory_core.memory.replay.player import replay
from memory_core.memory.replay.recording import Recording
from memory_core.memory.replay.results import Recommendation, Replay
from memory_core.text import short_count

# Nothing smaller is offered: a replay sees what edits need, but not all else that a model would miss.
BUDGETS = (32_000, 48_000, 64_000, 96_000, 128_000, 192_000, 256_000, 384_000, 512_000, 768_000, 1_000_000)

_CODE = """from memory_core.memory import Memory

memory = Memory({budget:_}, policy="{policy}", system=system_prompt, tools=tools)
memory.add(message)  # each user message, reply and tool result
request = memory.window("{form}")  # before each model call
"""


def recommend(recording: Recording) -> Recommendation | None:
    """The smallest budget at which the default policy misses no more than the recorded run; else the fewest misses.

    None where no budget can hold what must stay.
    """
    recorded, trials = recording.recorded, []
    for budget in BUDGETS:
        with suppress(BudgetError):
            trials.append(replay(recording, DEFAULT_POLICY, budget))
        if trials and (trials[-1].replayed.misses <= recorded.misses or budget >= recorded.peak_tokens):
            break
    if not trials:
        return None
    best = min(trials, key=lambda trial: trial.replayed.misses)
    form = "anthropic" if "claude" in best.model.lower() else "openai"
    code = _CODE.format(budget=best.budget, policy=best.policy, form=form)
    outcome = best.replayed
    return Recommendation(
        best.policy, best.budget, _reason(best), code, outcome.misses, outcome.peak_tokens, outcome.cost
    )


def _reason(best: Replay) -> str:
    recorded, replayed = best.recorded, best.replayed
    if not best.edits:
        text = "This session has no edits to judge a budget by, so this is the smallest that Lapse suggests."
    elif replayed.misses <= recorded.misses:
        text = f"The smallest budget tried with no more misses than the recorded run's {recorded.misses}."
    else:
        text = f"The fewest misses of the budgets tried: {replayed.misses}, against {recorded.misses} as recorded."
    text += f" The peak is {short_count(replayed.peak_tokens)} tokens against {short_count(recorded.peak_tokens)}"
    if recorded.cost and replayed.cost:
        text += f", and the cost ${replayed.cost:,.2f} against ${recorded.cost:,.2f}"
    return f"{text}."
