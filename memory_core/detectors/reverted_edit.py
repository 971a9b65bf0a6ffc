"""A change that takes back an edit whose record had left the window."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from memory_core.actions.model import Verb
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.edits import intent, language, wording
from memory_core.detectors.edits.files import holds_piece
from memory_core.detectors.edits.log import EditLog
from memory_core.detectors.edits.model import Edit, Spot, Undo
from memory_core.detectors.edits.swaps import Run
from memory_core.detectors.findings import Evidence, Part, Severity, Status
from memory_core.detectors.requests import Requests
from memory_core.detectors.story import Loss, plural
from memory_core.window.timeline import Call
from memory_core.window.tokens import count_text

# What the agent said or looked up this many turns before an undo can explain it.
_RECENT_TURNS = 3
_RECENT_EDITS = 12
_OUTPUT_CHARS = 4_000


class RevertedEdit(Detector):
    kind = "reverted_edit"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._log, self._requests = book.shared(EditLog), book.shared(Requests)
        self._recent_calls: deque[Call] = deque(maxlen=_RECENT_TURNS)

    def on_result(self, call: Call) -> None:
        forgotten = [
            (undo, undo.edit.loss)
            for undo in self._log.undos
            if undo.status is Status.LOST and undo.edit.loss and not call.inherited and self._is_unmeant(undo, call)
        ]
        if forgotten:
            self._raise(call, *max(forgotten, key=lambda pair: pair[1].turn), len(forgotten) - 1)
        self._recent_calls.append(call)

    def _is_unmeant(self, undo: Undo, call: Call) -> bool:
        """Also narrows the undo to the lines that nothing explains."""
        had_spots = bool(undo.spots)
        runs = {run: self._is_spent(run, undo) for run in {spot.run for spot in undo.spots}}
        undo.spots = [spot for spot in undo.spots if not runs[spot.run] and not self._is_tidying(spot, undo)]
        if undo.edit.is_temporary or (had_spots and not undo.spots):
            return False
        if any(map(intent.is_owned_up, self._just_said(call.turn.number))):
            return False
        undone = sum(len(other.spots) for other in self._log.undos)
        only_undoes = undo.by_git or self._log.lines_changed <= undone
        requests = [said for said in self._requests.since(undo.edit.requests) if said.turn <= call.turn.number]
        others = [edit for edit in self._recent_edits() if edit.in_view]
        return not intent.was_requested(undo, requests, call.turn.number, only_undoes, others)

    def _is_tidying(self, spot: Spot, undo: Undo) -> bool:
        if intent.is_debugging(spot) or intent.is_scaffolding(spot):
            return True
        if undo.by_git:
            return False
        if intent.is_unused_import(spot, lambda name: self._is_used(name, spot.run, undo)):
            return True
        return not spot.was and self._was_moved(spot)

    def _was_moved(self, spot: Spot) -> bool:
        """Whether an edit in view has put the line somewhere else."""
        return any(
            any(other.made == spot.made for other in edit.spots)
            or (edit.is_rewrite and not edit.spots and spot.made in (self._log.files[edit.path].content or ""))
            for edit in self._recent_edits()
            if edit.in_view
        )

    def _recent_edits(self) -> Iterator[Edit]:
        return islice(reversed(self._log.latest), _RECENT_EDITS)

    def _is_spent(self, run: Run, undo: Undo) -> bool:
        """Whether added lines are a helper that has become unused."""
        name = "" if undo.by_git else intent.helper_in(run)
        if not name or self._is_used(name, run, undo):
            return False
        undone = {spot.now for spot in undo.spots}
        removed = (spot.was for edit in self._recent_edits() for spot in edit.spots if spot.was not in undone)
        looked_up = (
            text
            for call in self._recent_calls
            if all(action.verb in (Verb.SHELL, Verb.OTHER) for action in call.actions)
            for text in (call.label, (call.output or "")[:_OUTPUT_CHARS])
        )
        said = [reply.text for reply in self._requests.replies] + [self._requests.latest]
        is_explained = name.startswith("_") or any(map(language.TIDYING.search, said))
        return is_explained or any(holds_piece(text, name) for text in chain(removed, looked_up))

    def _is_used(self, name: str, run: Run, undo: Undo) -> bool:
        file = self._log.files[undo.edit.path]
        if file.content is not None:
            return holds_piece(file.content, name)
        return any(holds_piece(spot.now, name) for spot in file.spots if spot.run is not run)

    def _just_said(self, turn: int) -> list[str]:
        return [reply.text for reply in self._requests.replies if reply.turn >= turn - 1]

    def _raise(self, call: Call, undo: Undo, loss: Loss, others: int) -> None:
        edit, fact = undo.edit, undo.edit.fact
        knew = replace(edit.evidence, excerpt=wording.diff(undo.spots) or edit.evidence.excerpt)
        what = "the edit" if undo.is_whole else "part of the edit"
        more = f", and {plural(others, 'other forgotten edit')}" if others else ""
        deed = call.label if undo.by_git else wording.diff(undo.spots, backwards=True)
        did = Evidence(Part.DID, call.turn.number, f"It took back {what}{more}", deed, call.block.id)
        remedy = (
            f"Make the edit again if it is still wanted. Keep a one-line record of each edit when its call leaves "
            f"the window: this one costs {count_text(fact.text)} tokens.{loss.advice}"
        )
        fact.broken = True
        self.book.put_fact(fact)
        self.report(
            call.turn,
            call.key,
            Severity.CRITICAL,
            f"{'Discarded' if undo.by_git else 'Undid'} its own edit to {fact.label} after forgetting it",
            [knew, loss.evidence, did],
            remedy,
            loss.cause,
            tokens=fact.tokens + call.block.tokens,
            path=edit.path,
            tool=call.name,
            fact=fact.id,
        )
