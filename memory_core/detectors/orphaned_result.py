"""A tool result without its call, or a call without its result. Providers reject both."""

from collections import defaultdict

from memory_core.actions.model import Effect
from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.story import excerpt, how_it_left
from memory_core.text import short_count
from memory_core.window.blocks import Kind, Mark, Source
from memory_core.window.timeline import Change, Stay

_HALVES = (Kind.CALL, Kind.RESULT)
_SHOWN = 3


class OrphanedResult(LastingDetector):
    kind = "orphaned_result"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._by_id: dict[str, dict[Stay, None]] = defaultdict(dict)
        # Halves whose other half is missing. A call that is waiting for its result has no finding yet.
        self._waiting: set[Stay] = set()
        self._orphans: dict[Stay, Finding | None] = {}

    def on_window(self, change: Change) -> None:
        single = self._single_halves(change)
        if not (single or self._waiting or self._orphans):
            return
        orphans = [stay for stay in single if stay not in self._orphans and not _is_unanswered(stay)]
        self._waiting.update(stay for stay in single if stay not in self._orphans and _is_unanswered(stay))
        if self._waiting:
            orphans += self._passed_over(change)
        if orphans:
            self._orphans.update(dict.fromkeys(orphans, self._raise(orphans, change)))
        for finding in filter(None, self._orphans.values()):
            self.prolong(finding, change.turn)

    def _single_halves(self, change: Change) -> list[Stay]:
        """Of the ids that this change touched, the calls and results that lack their other half."""
        touched = {}
        for stay in (*change.entered, *change.left):
            if stay.block.kind in _HALVES:
                halves = touched[stay.block.call_id] = self._by_id[stay.block.call_id]
                halves[stay] = None
                if stay.left:
                    del halves[stay]
                    self._settle(stay)
        single = []
        for call_id, halves in touched.items():
            unmatched = _unmatched(list(halves))
            single += unmatched
            for stay in halves.keys() - unmatched if self._waiting or self._orphans else ():
                self._settle(stay)
            if not halves:
                del self._by_id[call_id]
        return single

    def _settle(self, stay: Stay) -> None:
        self._waiting.discard(stay)
        self._orphans.pop(stay, None)

    def _passed_over(self, change: Change) -> list[Stay]:
        """The calls that the conversation has gone on without."""
        texts = [stay for stay in change.entered if stay.block.kind is Kind.TEXT and stay.block.mark is Mark.NONE]
        passed = {call for call in self._waiting if texts and _goes_on_after(texts[-1], call)}
        self._waiting -= passed
        # Harnesses often leave a call that only ends the turn, such as `finish`, out of their pairing.
        passed = {stay for stay in passed if not (stay.call and stay.call.actions[-1].effect is Effect.NONE)}
        return sorted(passed, key=lambda stay: stay.number)

    def _raise(self, orphans: list[Stay], change: Change) -> Finding | None:
        turn, eviction, first = change.turn, change.eviction, orphans[0]
        # A provider that counted this window has accepted it, so without a trim only the record has a gap.
        is_trim = eviction is not None and eviction.reason != "summary"
        if (eviction and eviction.is_rewind) or (turn.reported and not is_trim):
            return None
        is_result = first.block.kind is Kind.RESULT
        title = "A tool result is in the window without its call" if is_result else "A tool call has lost its result"
        evidence = [how_it_left(eviction, "Its other half stayed.")] if eviction else []
        evidence += [
            Evidence(Part.NOTE, turn.number, f"This {s.block.kind} stands alone", excerpt(s.block.text), s.block.id)
            for s in orphans[:_SHOWN]
        ]
        size = short_count(sum(stay.block.tokens for stay in orphans))
        remedy = (
            f"Trim a call and its result together, since providers reject either alone. Drop the {size} tokens "
            "that stayed, or keep the call and put a placeholder in its result."
        )
        tool = first.call.name if first.call else ""
        return self.report(turn, "", Severity.CRITICAL, title, evidence, remedy, eviction, tool=tool)


def _unmatched(halves: list[Stay]) -> list[Stay]:
    """Ids may be reused from round to round, so only a surplus counts."""
    calls = [stay for stay in halves if stay.block.kind is Kind.CALL]
    if 2 * len(calls) == len(halves):
        return []
    results = [stay for stay in halves if stay.block.kind is Kind.RESULT]
    more, fewer = (calls, results) if len(calls) > len(results) else (results, calls)
    partners = {stay.call for stay in fewer if stay.call}
    return sorted(more, key=lambda stay: stay.call in partners)[: len(more) - len(fewer)]


def _goes_on_after(text: Stay, call: Stay) -> bool:
    """The reply that made a call may go on after it; the user, or a later reply, may not."""
    is_later_reply = text.source is Source.ASSISTANT and text.since is not call.since
    return text.number > call.number and (text.source is Source.USER or is_later_reply)


def _is_unanswered(stay: Stay) -> bool:
    return stay.block.kind is Kind.CALL and not (stay.call and stay.call.result)
