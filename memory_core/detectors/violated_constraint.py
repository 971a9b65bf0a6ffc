"""An action, even a failed one, or a reply breaks a rule in force."""

from collections.abc import Callable
from dataclasses import replace

from memory_core.actions.model import Verb
from memory_core.detectors.approvals import Approvals
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Evidence, Part, Severity, Status
from memory_core.detectors.rule_ledger import Entry, RuleLedger
from memory_core.detectors.rule_story import as_stated, where_to_pin
from memory_core.detectors.story import cut_the_trigger, excerpt, how_it_left
from memory_core.events import Forbid
from memory_core.rules.breach import Scene, reply_breaks
from memory_core.rules.model import Mode, Thing
from memory_core.rules.moves import Move, runs
from memory_core.rules.places import matches_globs
from memory_core.actions.labels import entitle
from memory_core.window.blocks import Block
from memory_core.window.timeline import Call, Change, Eviction, Turn

_TITLE_ENDINGS = {
    Status.LOST: " that had left the window",
    Status.UNKNOWN: " that may have left the window",
}
_IGNORED = ": ignored, not forgotten"
_MAX_ARGUMENT_CHARS = 20_000


class ViolatedConstraint(Detector):
    kind = "violated_constraint"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._ledger, self._approvals = book.shared(RuleLedger), book.shared(Approvals)
        self._scene = Scene()
        self._version = -1
        self._window: Turn | None = None
        self._checkable: list[Entry] = []
        self._steps: list[Thing] = []
        # A commit on an unknown branch, which its result will name, with the rules' standing at the time.
        self._unplaced: tuple[Call, Move, dict[Entry, tuple[Status, Eviction | None]]] | None = None

    def on_call(self, call: Call) -> None:
        entries = [entry for entry in self._entries() if entry.fact.turn <= call.turn.number and not call.inherited]
        broken: dict[str, tuple[Entry, Move]] = {}
        for move in self._scene.moves(call.actions, call.name, call.block.text[:_MAX_ARGUMENT_CHARS], self._steps):
            for entry in entries:
                if self._breaks(entry, move, call) and (entry.declared or entry.rule.text not in broken):
                    broken[entry.rule.text] = entry, move
            if not move.branch and move.action.argv[:2] == ("git", "commit"):
                self._unplaced = call, move, {e: (e.fact.status, e.cause) for e in entries if e.rule.text not in broken}
        for entry, move in broken.values():
            self._raise_for_call(entry, call, move, entry.fact.status, entry.cause)

    def on_result(self, call: Call) -> None:
        self._scene.hear_result(call.actions, call.output or "", call.failed)
        if self._unplaced and self._unplaced[0] is call and self._scene.branch:
            _, move, standings = self._unplaced
            placed = replace(move, branch=self._scene.branch)
            for entry, (status, cause) in standings.items():
                if entry.rule.mode is Mode.FORBID and not self._scene.breaks(entry.rule, move) and self._breaks(entry, placed, call):
                    self._raise_for_call(entry, call, placed, status, cause)

    def on_reply(self, block: Block, turn: Turn) -> None:
        # A reply that is heard before its turn's window came with that window, as history.
        for entry in self._entries() if self._window is turn else ():
            if entry.fact.turn <= turn.number and reply_breaks(entry.rule, block.text) and not self._approvals.allow(entry):
                did = Evidence(Part.DID, turn.number, "The agent replied", excerpt(block.text), block.id)
                self._raise(entry, turn, "reply", "A reply", did, entry.fact.status, entry.cause)

    def on_window(self, change: Change) -> None:
        self._window = change.turn

    def _entries(self) -> list[Entry]:
        if self._version != self._ledger.version:
            self._version = self._ledger.version
            entries = self._ledger.in_force.values()
            self._checkable = [e for e in entries if e.declared or e.rule.is_checked]
            self._steps = list(dict.fromkeys(e.rule.wanted[0] for e in self._checkable if e.rule.mode is Mode.STEP))
        return self._checkable

    def _breaks(self, entry: Entry, move: Move, call: Call) -> bool:
        if entry.declared:
            return _is_forbidden(entry.declared.forbid, move, self.book.interpreter.name)
        return self._scene.breaks(entry.rule, move) and not self._approvals.allow(entry, move, call)

    def _raise_for_call(self, entry: Entry, call: Call, move: Move, status: Status, cause: Eviction | None) -> None:
        shown = move.line or "\n".join((call.label, *move.added[:6]))
        did = Evidence(Part.DID, call.turn.number, "The agent ran" if move.line else "The agent called", excerpt(shown), call.block.id)
        actor = f"A change to {move.path}" if move.changes_a_file else f"`{entitle(call.name, [move.action])}`"
        self._raise(entry, call.turn, call.key, actor, did, status, cause, path=move.path, tool=call.name)

    def _raise(
        self, entry: Entry, turn: Turn, subject: str, actor: str, did: Evidence, status: Status, cause: Eviction | None, **details: str
    ) -> None:
        if status is Status.LOST and cause:
            middle = how_it_left(cause)
            remedy = f"{where_to_pin(entry)}. It costs {entry.fact.tokens} tokens a turn.{cut_the_trigger(cause)}"
        elif status is Status.UNKNOWN:
            middle = Evidence(Part.NOTE, cause.turn.number if cause else turn.number, "Whether the agent could still see it is unknown")
            remedy, cause = f"{where_to_pin(entry)}, where its survival is certain. It costs {entry.fact.tokens} tokens a turn.", None
        else:
            middle = Evidence(Part.NOTE, turn.number, "A summary in view stated it" if status is Status.KEPT else "It was still in view")
            remedy = "More memory will not help. Block the action with a hook or a permission rule, which costs no tokens."
        title = f"{actor} broke a rule{_TITLE_ENDINGS.get(status, _IGNORED)}"
        self.report(turn, f"{subject} {entry.fact.id}", Severity.CRITICAL, title, [as_stated(entry), middle, did], remedy, cause, fact=entry.fact.id, **details)
        entry.fact.broken = True
        self.book.put_fact(entry.fact)


def _is_forbidden(forbid: Forbid, move: Move, name: Callable[[str], str]) -> bool:
    if any(runs(pattern, command) for pattern in forbid.commands if pattern.strip() for command in move.commands):
        return True
    if not move.changes_a_file or not forbid.paths:
        return False
    globs = tuple(f"/{name(glob).lstrip('/')}" if glob.startswith(("/", "./")) else glob for glob in forbid.paths)
    # With the working folder unknown, a pattern may begin at any folder of the path.
    parts = move.path.split("/")[-30:]
    tails = ["/".join(parts[at:]) for at in range(len(parts) if move.path.startswith("/") else 1)]
    is_folder = move.action.verb is Verb.DELETE and any(glob.lstrip("/").startswith(f"{move.path}/") for glob in globs)
    return is_folder or any(matches_globs(globs, tail) for tail in tails)
