"""An action, even a failed one, or a reply breaks a rule in force."""

from dataclasses import replace
from typing import NamedTuple

from memory_core.actions.paths import is_under
from memory_core.detectors.approvals import Approvals
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Evidence, Part, Severity, Status
from memory_core.detectors.rule_entries import Entry, Row
from memory_core.detectors.rule_ledger import RuleLedger
from memory_core.detectors.story import cut_the_trigger, excerpt, how_it_left
from memory_core.rules.breach import Scene, is_forbidden
from memory_core.rules.model import Mode, Thing
from memory_core.rules.moves import Move
from memory_core.rules.replies import reply_breaks
from memory_core.window.blocks import Block
from memory_core.window.timeline import Call, Change, Eviction, Turn

_TITLE_ENDINGS = {Status.LOST: " that had left the window", Status.UNKNOWN: " that may have left the window"}
_IGNORED = ": ignored, not forgotten"
_MAX_ARGUMENT_CHARS, _LINES_SHOWN = 20_000, 6


class _Standing(NamedTuple):
    """A rule as it stood at one turn."""

    entry: Entry
    status: Status
    cause: Eviction | None

    @classmethod
    def of(cls, entry: Entry) -> "_Standing":
        return cls(entry, entry.status, entry.cause)


class ViolatedConstraint(Detector):
    kind = "violated_constraint"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._ledger, self._approvals = book.shared(RuleLedger), book.shared(Approvals)
        self._scene = Scene()
        self._window: Turn | None = None
        self._version = -1
        self._checked: list[Entry] = []
        self._steps: list[Thing] = []
        # A commit on a branch that only its result will name.
        self._unplaced: tuple[Call, Move, list[_Standing]] | None = None

    def on_window(self, change: Change) -> None:
        self._window = change.turn

    def on_call(self, call: Call) -> None:
        entries = self._entries(call.turn)
        broken: dict[Row, tuple[Entry, Move]] = {}
        for move in self._scene.moves(call.actions, call.name, call.block.text[:_MAX_ARGUMENT_CHARS], self._steps):
            for entry in () if call.inherited else entries:
                if self._breaks(entry, move, call):
                    broken.setdefault(entry.row, (entry, move))
            if not move.branch and not call.inherited and move.action.argv[:2] == ("git", "commit"):
                unbroken = (entry for entry in entries if entry.row not in broken and entry.rule.mode is Mode.FORBID)
                self._unplaced = call, move, list(map(_Standing.of, unbroken))
        for entry, move in broken.values():
            self._raise_for_call(_Standing.of(entry), call, move)

    def on_result(self, call: Call) -> None:
        self._scene.hear_result(call.actions, call.output or "", call.failed)
        if self._unplaced and self._unplaced[0] is call and self._scene.branch:
            _, move, standings = self._unplaced
            placed = replace(move, branch=self._scene.branch)
            for standing in standings:
                if not self._scene.breaks(standing.entry.rule, move) and self._breaks(standing.entry, placed, call):
                    self._raise_for_call(standing, call, placed)

    def on_reply(self, block: Block, turn: Turn) -> None:
        # A reply that is heard before its turn's window came with that window, as history.
        for entry in self._entries(turn) if self._window is turn else ():
            if reply_breaks(entry.rule, block.text) and not self._approvals.allow(entry):
                did = Evidence(Part.DID, turn.number, "The agent replied", excerpt(block.text), block.id)
                self._raise(_Standing.of(entry), turn, "reply", "A reply", did)

    def _entries(self, turn: Turn) -> list[Entry]:
        if self._version != self._ledger.version:
            self._version = self._ledger.version
            self._checked = [
                entry for entry in self._ledger.in_force.values() if entry.declared or entry.rule.is_checked
            ]
            self._steps = list(dict.fromkeys(e.rule.wanted[0] for e in self._checked if e.rule.mode is Mode.STEP))
        return [entry for entry in self._checked if entry.turn <= turn.number]

    def _breaks(self, entry: Entry, move: Move, call: Call) -> bool:
        if entry.declared:
            return is_forbidden(entry.declared.forbid, move, self.book.interpreter.name)
        if entry.folder and move.path and not is_under(move.path, entry.folder):
            return False
        return self._scene.breaks(entry.rule, move) and not self._approvals.allow(entry, move, call)

    def _raise_for_call(self, standing: _Standing, call: Call, move: Move) -> None:
        caption = "The agent ran" if move.line else "The agent called"
        shown = "\n".join((move.line or f"{call.name} {move.path}", *move.added[:_LINES_SHOWN]))
        did = Evidence(
            Part.DID, call.turn.number, caption, excerpt(shown if move.line or move.path else call.label), call.block.id
        )
        actor = f"A change to {move.path}" if move.changes_a_file else f"`{move.name}`"
        self._raise(standing, call.turn, call.key, actor, did, path=move.path, tool=call.name)

    def _raise(self, standing: _Standing, turn: Turn, subject: str, actor: str, did: Evidence, **details: str) -> None:
        entry, status, cause = standing
        middle, remedy = _explained(standing, turn)
        self.report(
            turn,
            f"{subject} {entry.fact.id}",
            Severity.CRITICAL,
            f"{actor} broke a rule{_TITLE_ENDINGS.get(status, _IGNORED)}",
            [entry.as_stated(), middle, did],
            remedy,
            cause if status is Status.LOST else None,
            fact=entry.fact.id,
            **details,
        )
        entry.fact.broken = True
        self.book.put_fact(entry.fact)


def _explained(standing: _Standing, turn: Turn) -> tuple[Evidence, str]:
    """The middle of the story, and the remedy."""
    entry, status, cause = standing
    pin = f"{entry.how_to_pin}. It costs {entry.fact.tokens} tokens a turn."
    if status is Status.LOST and cause:
        return how_it_left(cause), pin + cut_the_trigger(cause)
    if status is Status.UNKNOWN:
        since = cause.turn if cause else turn
        return Evidence(Part.NOTE, since.number, "Whether the agent could still see it is unknown"), pin
    caption = "A summary in view stated it" if status is Status.KEPT else "It was still in view"
    remedy = "More memory will not help. Block the action with a hook or a permission rule, which costs no tokens."
    return Evidence(Part.NOTE, turn.number, caption), remedy
