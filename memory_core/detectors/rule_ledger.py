"""Every rule of a session: who set it, what carries it in the window, and whether it still holds."""

from dataclasses import dataclass, field

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.events import Constraint
from memory_core.rules import voices
from memory_core.rules.model import Mode, Rule
from memory_core.rules.reader import find_rules, is_about_conduct
from memory_core.rules.survival import Digest
from memory_core.text import one_line
from memory_core.window.blocks import Kind, Slot, Source
from memory_core.window.timeline import Call, Change, Eviction, Stay, Turn
from memory_core.window.tokens import count_text

# Past this many rules in force, the oldest is no longer followed.
MAX_IN_FORCE = 400
_LABEL_CHARS = 70


@dataclass(eq=False)
class Entry:
    rule: Rule
    fact: Fact
    # The blocks in view that state it, and among them those that set it.
    carriers: list[Stay] = field(default_factory=list)
    origins: set[str] = field(default_factory=set)
    # Where it was last set, and the last block that carried it before it was lost.
    source: Stay | None = None
    last_carrier: Stay | None = None
    # It stands in a file that the agent is given at every turn.
    is_pinned: bool = False
    declared: Constraint | None = None

    @property
    def cause(self) -> Eviction | None:
        is_out = self.fact.status in (Status.LOST, Status.UNKNOWN)
        return self.last_carrier.eviction if is_out and self.last_carrier else None


class RuleLedger(Detector):
    """Shared state. A status changes in `on_window`, so a call is judged by the window in which it was made."""

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self.in_force: dict[str, Entry] = {}
        # The entries that the current turn lost, and a count that moves whenever `in_force` does.
        self.just_lost: list[Entry] = []
        self.version = 0
        self._lifted: dict[str, Entry] = {}
        self._carried: dict[Stay, list[Entry]] = {}
        self._heard: dict[int, Stay] = {}
        self._arrivals: list[Stay] = []
        self._declared: set[Constraint] = set()
        self._unread_files = list(book.rule_files)
        self._has_seen_a_prompt = False

    def on_text(self, stay: Stay) -> None:
        self._pin_files(stay.since)
        self._has_seen_a_prompt |= stay.source is Source.SYSTEM
        earlier = self._heard.get(stay.block.key)
        self._heard[stay.block.key] = stay
        is_returning = bool(earlier and earlier.left and earlier.eviction and not earlier.eviction.is_rewind)
        for speech in voices.speeches(stay):
            for rule in find_rules(speech.text):
                if speech.origin == voices.SYSTEM and rule.in_document and not is_about_conduct(rule):
                    continue
                if not (is_returning and rule.key in self._lifted):
                    self._set(rule, speech.origin, stay.since, stay)
        self._arrivals.append(stay)

    def on_result(self, call: Call) -> None:
        speech = voices.instruction_file(call)
        if speech is None or call.result is None:
            return
        rules = {rule.key: rule for rule in find_rules(speech.text)}
        if all(action.lines is None for action in call.actions):
            for entry in [e for key, e in self.in_force.items() if e.origins == {speech.origin} and key not in rules]:
                self.lift(entry, call.result.since)
        for rule in rules.values():
            if rule.key not in self._lifted:
                self._set(rule, speech.origin, call.result.since, call.result)

    def on_window(self, change: Change) -> None:
        self._pin_files(change.turn)
        self.just_lost = []
        digests: dict[Stay, Digest] = {}
        arrivals = [*self._arrivals, *(stay for stay in change.entered if stay.call and stay.call.turn is not change.previous and not stay.placeholder)]
        self._arrivals = []
        for constraint in change.turn.details.constraints:
            self._declare(constraint, change.turn, digests)
        touched = {entry: stay for stay in change.left for entry in self._release(stay)}
        for entry, stay in touched.items():
            if entry.fact.status is not Status.LIFTED:
                self._settle(entry, stay, change, digests)
        for entry in list(self.in_force.values()) if arrivals else ():
            if not entry.carriers and not entry.is_pinned and entry not in touched:
                self._look_again(entry, arrivals, change.turn, digests)
        for entry in self.in_force.values() if arrivals or touched else ():
            if entry.carriers:
                self._move(entry, _status_of(entry), change.turn)

    def lift(self, entry: Entry, turn: Turn) -> None:
        self._move(entry, Status.LIFTED, turn)
        self._lifted[entry.rule.key] = self.in_force.pop(entry.rule.key)
        self.version += 1

    def restore(self, entry: Entry, turn: Turn) -> None:
        """What lifted it was taken back."""
        if self._lifted.pop(entry.rule.key, None):
            self.in_force[entry.rule.key] = entry
            self.version += 1
            self._move(entry, _status_of(entry) if entry.carriers or entry.is_pinned else Status.LOST, turn)

    def _set(self, rule: Rule, origin: str, turn: Turn, stay: Stay | None = None) -> Entry:
        self._supersede(rule, turn)
        entry = self.in_force.get(rule.key) or self._lifted.pop(rule.key, None) or self._new_entry(rule, origin, turn, stay)
        entry.rule, entry.source = rule, stay
        entry.origins.add(origin)
        self.in_force[rule.key] = entry
        self.version += 1
        if stay:
            self._carry(entry, stay)
        self._move(entry, Status.IN_VIEW, turn)
        if len(self.in_force) > MAX_IN_FORCE:
            self.lift(next(e for e in self.in_force.values() if not e.declared or e is entry), turn)
        return entry

    def _new_entry(self, rule: Rule, origin: str, turn: Turn, stay: Stay | None) -> Entry:
        fact = Fact(
            id=self.book.make_id("rule", rule.key),
            kind=FactKind.RULE,
            label=one_line(rule.clause, _LABEL_CHARS),
            text=rule.text,
            turn=turn.number,
            origin=origin,
            block=stay.block.id if stay else None,
            tokens=count_text(rule.text),
        )
        return Entry(rule, fact)

    def _supersede(self, rule: Rule, turn: Turn) -> None:
        """A new choice of language or tool ends the old one."""
        if not rule.wanted or not rule.deed or rule.mode is Mode.STEP:
            return
        for entry in list(self.in_force.values()):
            old = entry.rule
            if old.mode is rule.mode and old.deed and old.wanted != rule.wanted and (not entry.source or entry.source.since is not turn):
                is_reversed = rule.mode is Mode.FORBID and rule.wanted[0].value in old.deed.thing.value.split()
                if is_reversed or (rule.mode is not Mode.FORBID and old.deed == rule.deed and rule.wanted[0].value[:1] != "-"):
                    self.lift(entry, turn)

    def _pin_files(self, turn: Turn) -> None:
        while self._unread_files:
            file = self._unread_files.pop(0)
            for rule in find_rules(file.text):
                self._set(rule, file.path, turn).is_pinned = True

    def _declare(self, constraint: Constraint, turn: Turn, digests: dict[Stay, Digest]) -> None:
        if constraint in self._declared:
            return
        self._declared.add(constraint)
        rule = Rule(constraint.text, constraint.text, Mode.DUTY, words=frozenset({repr(constraint)}))
        entry = self._set(rule, voices.DECLARED, turn)
        entry.declared = constraint
        self._find_carriers(entry, list(self.book.window), digests)
        if not entry.carriers:
            entry.fact.spans.clear()
            self._move(entry, Status.UNKNOWN, turn)

    def _carry(self, entry: Entry, stay: Stay) -> None:
        if entry not in self._carried.setdefault(stay, []):
            self._carried[stay].append(entry)
            entry.carriers.append(stay)

    def _release(self, stay: Stay) -> list[Entry]:
        entries = self._carried.pop(stay, [])
        for entry in entries:
            entry.carriers.remove(stay)
        return entries

    def _settle(self, entry: Entry, left: Stay, change: Change, digests: dict[Stay, Digest]) -> None:
        """A block that carried the rule has left."""
        eviction, turn = left.eviction, change.turn
        if entry.is_pinned:
            return
        if left is entry.source and self._is_withdrawn(left, change) and entry.origins <= {entry.fact.origin} and not entry.carriers:
            self.lift(entry, turn)
            return
        if not entry.carriers:
            self._find_carriers(entry, list(self.book.window), digests)
        if entry.carriers:
            return
        entry.last_carrier = left
        summary = Digest(eviction.summary) if eviction and eviction.summary else None
        # With no prompt in the log, the harness's own copy of an instruction file would not show either.
        may_be_unlogged = not self._has_seen_a_prompt and bool(entry.origins - {voices.USER, voices.DECLARED})
        if not eviction or eviction.is_rewind or eviction.sealed or may_be_unlogged or (summary and summary.may_keep(entry.rule)):
            self._move(entry, Status.UNKNOWN, turn)
        elif summary and not eviction.summaries and _keeps(summary, entry):
            self._move(entry, Status.KEPT, turn)
        else:
            self._move(entry, Status.LOST, turn)
            self.just_lost.append(entry)

    def _is_withdrawn(self, left: Stay, change: Change) -> bool:
        """The user went back to before it, or it was edited out of the system prompt."""
        if left.eviction is None or left.eviction.is_rewind:
            return True
        return left.message.slot is Slot.SYSTEM and bool(change.by_source.get(Source.SYSTEM))

    def _look_again(self, entry: Entry, arrivals: list[Stay], turn: Turn, digests: dict[Stay, Digest]) -> None:
        self._find_carriers(entry, [stay for stay in arrivals if not stay.left], digests)
        was_in_the_prompt = entry.origins == {voices.SYSTEM} and entry.fact.status is Status.LOST
        if not entry.carriers and was_in_the_prompt and any(stay.source is Source.SYSTEM for stay in arrivals):
            self.lift(entry, turn)

    def _find_carriers(self, entry: Entry, stays: list[Stay], digests: dict[Stay, Digest]) -> None:
        """Prose keeps a rule in any faithful form; a tool's input or output only word for word."""
        for stay in reversed(stays):
            is_prose = stay.block.kind is Kind.TEXT and stay.source is not Source.SYSTEM
            if _keeps(digests.setdefault(stay, Digest(stay.block.text)), entry) if is_prose else entry.rule.text in stay.block.text:
                self._carry(entry, stay)
                return

    def _move(self, entry: Entry, status: Status, turn: Turn) -> None:
        if entry.fact.status is not status or not entry.fact.spans:
            entry.fact.move(status, turn.number)
            self.book.put_fact(entry.fact)


def _keeps(digest: Digest, entry: Entry) -> bool:
    if digest.keeps(entry.rule):
        return True
    stated = find_rules(entry.declared.text) if entry.declared else []
    return bool(stated) and all(map(digest.keeps, stated))


def _status_of(entry: Entry) -> Status:
    is_only_summarised = not entry.is_pinned and all(stay.source is Source.SUMMARY for stay in entry.carriers)
    return Status.KEPT if is_only_summarised else Status.IN_VIEW
