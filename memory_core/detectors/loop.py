"""The same call with the same result again and again, while the agent can see that it is so."""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from memory_core.actions import identity
from memory_core.actions.content import payload, without_clocks
from memory_core.actions.model import CHANGING_VERBS, Effect
from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.outcomes import changes_made, media_of
from memory_core.detectors.requests import Requests
from memory_core.detectors.story import excerpt, title_of
from memory_core.detectors.waiting import is_pause, is_polling
from memory_core.text import short_count
from memory_core.window.timeline import Call, Stay

_MAY_CHANGE = (Effect.CHANGE, Effect.RUN, Effect.SIDE_EFFECT)


@dataclass(slots=True, eq=False)
class _Step:
    call: Call
    signature: int
    _outcome: int | None = None

    def repeats(self, other: "_Step") -> bool:
        return self.signature == other.signature and self.outcome == other.outcome

    @property
    def outcome(self) -> int:
        if self._outcome is None:
            self._outcome = hash((without_clocks(payload(self.call.output or "")).strip(), media_of(self.call)))
        return self._outcome

    @property
    def tokens(self) -> int:
        return self.call.block.tokens + (self.call.result.block.tokens if self.call.result else 0)

    @property
    def may_have_changed_something(self) -> bool:
        ran = not self.call.failed and any(action.effect in _MAY_CHANGE for action in self.call.actions)
        return ran or bool(changes_made(self.call))

    @property
    def changed_paths(self) -> set[str]:
        return {action.path for action in changes_made(self.call) if action.verb in CHANGING_VERBS}


class Loop(LastingDetector):
    kind = "loop"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._lap_calls, self._repeats = self.thresholds.loop_cycle_calls, self.thresholds.loop_repeats
        self._requests = book.shared(Requests)
        self._steps: deque[_Step] = deque(maxlen=self._lap_calls * self._repeats)
        # The loop that is going on, the calls of its lap, and how many other calls have come since one of them.
        self._finding: Finding | None = None
        self._lap: list[_Step] = []
        self._strays = 0

    def on_text(self, stay: Stay) -> None:
        """What the user says changes the situation: they may have fixed something, or asked for another try."""
        if stay.is_from_user:
            self._steps.clear()
            self._finding = None

    def on_result(self, call: Call) -> None:
        if call.inherited or call.output is None:
            return
        step = _Step(call, identity.of_call(call.name, call.arguments, call.actions))
        self._steps.append(step)
        if self._finding and any(map(step.repeats, self._lap)):
            self._strays = 0
            self._finding.tokens += step.tokens
            self.prolong(self._finding, call.turn)
            return
        self._strays += 1
        if self._strays >= self._lap_calls or step.changed_paths:
            self._finding = None
        is_frequent = [other.signature for other in self._steps].count(step.signature) >= self._repeats
        if is_frequent and (laps := self._laps()) and self._is_stuck(laps, step):
            self._raise(laps, step)

    def _laps(self) -> list[list[_Step]]:
        """The stretches that lead up to the newest call, each beginning with an earlier run of it."""
        steps = list(self._steps)
        starts = [len(steps) - 1]
        for at in range(len(steps) - 2, -1, -1):
            if starts[0] - at > self._lap_calls or len(starts) == self._repeats:
                break
            # Calls of one turn were made before any of their results was seen.
            if steps[at].repeats(steps[-1]) and steps[at].call.turn is not steps[starts[0]].call.turn:
                starts.insert(0, at)
        return [steps[start:end] for start, end in pairwise(starts)] if len(starts) == self._repeats else []

    def _is_stuck(self, laps: list[list[_Step]], step: _Step) -> bool:
        turn, steps = step.call.turn, [other for lap in laps for other in lap]
        if is_polling(step.call, self._requests.latest) or any(is_pause(other.call) for other in steps):
            return False
        if any(lap[0].call.result is None or lap[0].call.result.gone_by(turn) for lap in laps):
            return False
        is_bookkeeping = all(action.effect is Effect.NONE for action in step.call.actions)
        if is_bookkeeping and not all(_in_every(laps, other) for other in steps):
            return False
        # A change that every lap makes alike changes nothing, unless the lap also changes the file back.
        changes = [other for other in steps if other.may_have_changed_something]
        edits = [path for other in laps[-1] for path in other.changed_paths]
        return all(_in_every(laps, change) for change in changes) and len(edits) == len(set(edits))

    def _raise(self, laps: list[list[_Step]], step: _Step) -> None:
        call, first = step.call, laps[0][0].call
        self._lap, self._strays = [other for other in laps[-1] if _in_every(laps, other)], 0
        cycle = f", in a cycle of {len(self._lap)} calls" if len(self._lap) > 1 else ""
        outcome = "failed the same way" if call.failed else "gave the same result"
        times = ", ".join(str(lap[0].call.turn.number) for lap in laps)
        result = first.result.block if first.result else first.block
        evidence = [
            Evidence(
                Part.KNEW, first.turn.number, f"It ran at turns {times}, and got", excerpt(result.text), result.id
            ),
            Evidence(Part.DID, call.turn.number, "With all of that in view, it ran again", call.label, call.block.id),
        ]
        lap_tokens = sum(other.tokens for other in self._lap)
        remedy = (
            "Nothing was forgotten, so more memory will not help. Tell the agent to try something else, or have the "
            f"harness refuse a call that it has just made twice. Each lap adds {short_count(lap_tokens)} tokens."
        )
        title = f"Loop: {title_of(call)} {outcome} {self._repeats} times{cycle}"
        wasted = lap_tokens * (len(laps) - 1) + step.tokens
        details = {"tokens": wasted, "tool": call.name, "path": call.actions[0].path}
        self._finding = self.report(call.turn, call.key, Severity.WARNING, title, evidence, remedy, None, **details)


def _in_every(laps: list[list[_Step]], step: _Step) -> bool:
    return all(any(map(step.repeats, lap)) for lap in laps)
