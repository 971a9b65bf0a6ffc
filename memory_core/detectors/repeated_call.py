"""A call that fetches what the agent once had, or repeats a side effect that it no longer sees."""

import re
from dataclasses import dataclass
from math import ceil

from memory_core.actions import identity
from memory_core.actions.effects import LOCAL_HOST
from memory_core.actions.model import Action, Effect, Verb
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.fetches.log import FetchLog, Refetch
from memory_core.detectors.fetches.reads import ReadLog
from memory_core.detectors.findings import Evidence, Part, Severity
from memory_core.detectors.requests import Requests
from memory_core.detectors.story import Loss, excerpt, plural, title_of
from memory_core.text import short_count
from memory_core.window.timeline import Call, Change
from memory_core.window.tokens import count_text

_ONCE_MORE = re.compile(
    r"\b(?:again|another|once more|one more|second (?:one|time|copy)|re-?(?:send|run|try|post|file|trigger|submit))\b"
    r"|再|重新|重发|重跑|重试",
    re.IGNORECASE,
)
# Words meant for people. A side effect without any, such as a deployment, acts on whatever the files now hold.
_MESSAGE = re.compile(r"\w \w|@|[\u4e00-\u9fff]|amount")
# After new edits, an agent calls an API or summons a review bot again on purpose.
_ASKS_A_MACHINE = re.compile(r"(?:curl|wget|https?|xh)$|[@/]\w+(?: \w+){0,2}$|\w*bot (?:run|review)")
_SEARCHED_CHARS = 4_000


@dataclass(slots=True)
class _Deed:
    evidence: Evidence
    requests: int
    order: int
    loss: Loss | None = None


class RepeatedCall(Detector):
    kind = "repeated_call"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._fetches, self._reads, self._requests = book.shared(FetchLog), book.shared(ReadLog), book.shared(Requests)
        self._deeds: dict[int, _Deed] = {}
        self._deeds_of_call: dict[str, list[int]] = {}

    def on_call(self, call: Call) -> None:
        for key, action in identity.of_side_effects(call.name, call.arguments, call.actions):
            deed = self._deeds.get(key)
            if deed and deed.loss and not call.inherited and not self._is_meant(deed, action, call):
                self._raise_side_effect(call, deed, deed.loss)
                return

    def on_result(self, call: Call) -> None:
        if not call.result:
            return
        if not call.failed and (keys := dict(identity.of_side_effects(call.name, call.arguments, call.actions))):
            block = call.result.block
            evidence = Evidence(Part.KNEW, call.turn.number, f"It ran {title_of(call)}", excerpt(block.text), block.id)
            self._deeds.update(dict.fromkeys(keys, _Deed(evidence, self._requests.count, self._reads.order)))
            self._deeds_of_call[call.key] = list(keys)
        refetch = self._fetches.refetch
        tokens = ceil(refetch.share * call.result.block.tokens) if refetch else 0
        if refetch and not call.inherited and tokens >= self.thresholds.repeat_min_tokens:
            self._raise_refetch(call, refetch, tokens)

    def on_window(self, change: Change) -> None:
        for stay in (*change.entered, *change.left) if self._deeds else ():
            call = stay.call
            for key in self._deeds_of_call.get(call.key, ()) if call and stay is call.result else ():
                deed = self._deeds[key]
                if deed.evidence.block == stay.block.id:
                    deed.loss = Loss.of(stay.eviction) if stay.eviction and not stay.eviction.is_rewind else None

    def _is_meant(self, deed: _Deed, action: Action, call: Call) -> bool:
        if any(_ONCE_MORE.search(request.text) for request in self._requests.since(deed.requests)[-1:]):
            return True
        if action.path:
            return self._reads.changed_at.get(action.path, 0) > deed.order
        # An agent that has edited code and calls its own machine is testing.
        if self._reads.last_change and any(LOCAL_HOST.search(word) for word in action.argv):
            return True
        words = [*action.argv, action.stdin] if action.argv else [str(item) for item in call.arguments.items()]
        if self._reads.last_change > deed.order and any(map(_ASKS_A_MACHINE.match, words)):
            return True
        has_a_message = any(_MESSAGE.search(word, 0, _SEARCHED_CHARS) for word in words)
        return self._reads.last_change > deed.order and not has_a_message

    def _raise_side_effect(self, call: Call, deed: _Deed, loss: Loss) -> None:
        did = Evidence(Part.DID, call.turn.number, "It did the same again", call.label, call.block.id)
        record = count_text(f"Done: {call.label}. {deed.evidence.excerpt[:100]}")
        remedy = (
            "Check for a duplicate and remove it. Keep a one-line record of each side effect when its result "
            f"leaves the window (about {record} tokens here), or give the tool an idempotency key.{loss.advice}"
        )
        title = f"Repeated a side effect that it had forgotten: {title_of(call)}"
        evidence = [deed.evidence, loss.evidence, did]
        self.report(call.turn, call.key, Severity.CRITICAL, title, evidence, remedy, loss.cause, tool=call.name)

    def _raise_refetch(self, call: Call, refetch: Refetch, tokens: int) -> None:
        repeats, loss = refetch.fetch.repeats, refetch.loss
        path = next((action.path for action in call.actions if action.verb is Verb.READ), "")
        fact = self._reads.fact_of(path) if path else None
        is_run = any(action.effect is Effect.RUN for action in call.actions)
        size = f"{short_count(tokens)} tokens"
        if repeats > 1:
            remedy = f"Pin it ({size}): it has been fetched again {plural(repeats, 'time')}, so the agent needs it."
        elif fact:
            remedy = f"Keep a fingerprint of this read ({count_text(fact.text)} tokens), so that the agent can fetch "
            remedy += f"only the lines that it needs, and not {size}."
        else:
            remedy = f"Keep the gist of this result in a line when it leaves, in place of fetching {size} again."
        again = "again" if repeats == 1 else "yet again"
        did = Evidence(Part.DID, call.turn.number, f"It fetched the same content {again}", call.label, call.block.id)
        self.report(
            call.turn,
            call.key,
            Severity.INFO if repeats == 1 else Severity.WARNING,
            f"{'Ran' if is_run else 'Fetched'} {again} after forgetting the result: {title_of(call)}",
            [refetch.earlier.evidence, loss.evidence, did],
            remedy + loss.advice,
            loss.cause,
            tokens=tokens,
            path=path,
            tool=call.name,
            fact=fact.id if fact else "",
        )
