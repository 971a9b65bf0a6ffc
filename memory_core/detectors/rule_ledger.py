"""Every rule of a session: who set it, what carries it in the window, and whether it still holds."""

from collections.abc import Sequence

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.detectors.rule_entries import Entry, Row
from memory_core.events import Constraint
from memory_core.rules import voices
from memory_core.rules.model import Mode, Rule
from memory_core.rules.reader import find_rules, is_about_conduct
from memory_core.rules.survival import Digest, supersedes
from memory_core.text import one_line
from memory_core.window.blocks import Slot, Source
from memory_core.window.timeline import Call, Change, Stay, Turn
from memory_core.window.tokens import count_text

# Past this many rules in force, the oldest one from prose is no longer followed.
MAX_IN_FORCE = 400
_LABEL_CHARS = 70


class RuleLedger(Detector):
    """Shared state. A loss is noted in `on_window`, so a call is judged by the window in which it was made."""

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self.in_force: dict[str, Entry] = {}
        # It moves whenever `in_force` changes.
        self.version = 0
        self.just_lost: list[Entry] = []
        self._lifted: dict[str, Entry] = {}
        self._rows: dict[str, Row] = {}
        self._carried: dict[Stay, list[Entry]] = {}
        self._evicted_sources: set[int] = set()
        self._arrivals: list[Stay] = []
        self._digests: dict[Stay, Digest] = {}
        self._declared: set[Constraint] = set()
        self._unread_files = list(book.rule_files)
        self._has_seen_a_prompt = False

    def on_text(self, stay: Stay) -> None:
        self._pin_files(stay.since)
        self._has_seen_a_prompt |= stay.source is Source.SYSTEM
        self._arrivals.append(stay)
        is_returning = stay.block.key in self._evicted_sources
        for speech in voices.speeches(stay):
            for rule in find_rules(speech.text):
                is_house_style = speech.origin == voices.SYSTEM and rule.in_document and not is_about_conduct(rule)
                if not is_house_style and not (is_returning and rule.key in self._lifted):
                    self._set(rule, speech.origin, stay.since, stay)

    def on_result(self, call: Call) -> None:
        speech = voices.instruction_file(call)
        if speech is None or call.result is None:
            return
        rules = {rule.key: rule for rule in find_rules(speech.text)}
        if all(action.lines is None for action in call.actions):
            for entry in [e for key, e in self.in_force.items() if e.origins == {speech.origin} and key not in rules]:
                self.lift(entry, call.result.since)
        for key, rule in rules.items():
            if key not in self._lifted:
                self._set(rule, speech.origin, call.result.since, call.result).folder = voices.folder_of(speech.origin)

    def on_window(self, change: Change) -> None:
        self._pin_files(change.turn)
        self.just_lost, self._digests = [], {}
        returned = (stay for stay in change.entered if stay.call and stay.call.turn is not change.previous)
        arrivals, self._arrivals = [stay for stay in (*self._arrivals, *returned) if not stay.left], []
        touched = {entry: stay for stay in change.left for entry in self._release(stay)}
        for entry, stay in touched.items():
            if entry.status is not Status.LIFTED and not entry.is_pinned:
                self._settle(entry, stay, change)
        for entry in list(self.in_force.values()) if arrivals else ():
            if not entry.carriers and not entry.is_pinned and entry not in touched:
                self._look_again(entry, arrivals, change.turn)
        for constraint in change.turn.details.constraints:
            if constraint not in self._declared:
                self._declare(constraint, change.turn)

    def lift(self, entry: Entry, turn: Turn) -> None:
        self._move(entry, Status.LIFTED, turn)
        self._lifted[entry.rule.key] = self.in_force.pop(entry.rule.key)
        self.version += 1

    def restore(self, entry: Entry, turn: Turn) -> None:
        """What lifted it was taken back."""
        if self._lifted.pop(entry.rule.key, None):
            self.in_force[entry.rule.key] = entry
            self.version += 1
            self._move(entry, entry.status_in_view if entry.carriers or entry.is_pinned else Status.LOST, turn)

    def _set(self, rule: Rule, origin: str, turn: Turn, stay: Stay | None = None) -> Entry:
        for old in list(self.in_force.values()) if rule.wanted else ():
            if old.source is not stay and supersedes(rule, old.rule):
                self.lift(old, turn)
        entry = self.in_force.get(rule.key)
        if entry is None:
            self._lifted.pop(rule.key, None)
            entry = self.in_force[rule.key] = Entry(rule, self._row(rule, origin, turn, stay), turn.number)
            entry.row.entries = [*(other for other in entry.row.entries if other.rule.key != rule.key), entry]
        entry.rule, entry.source = rule, stay
        entry.origins.add(origin)
        self.version += 1
        if stay:
            self._carry(entry, stay)
        self._move(entry, Status.IN_VIEW, turn)
        if len(self.in_force) > MAX_IN_FORCE and origin != voices.DECLARED:
            self.lift(next(old for old in self.in_force.values() if not old.declared), turn)
        return entry

    def _row(self, rule: Rule, origin: str, turn: Turn, stay: Stay | None) -> Row:
        if rule.text not in self._rows:
            fact = Fact(
                id=self.book.make_id("rule", rule.text),
                kind=FactKind.RULE,
                label=one_line(rule.text if len(rule.text) <= _LABEL_CHARS else rule.clause, _LABEL_CHARS),
                text=rule.text,
                turn=turn.number,
                origin=origin,
                block=stay.block.id if stay else None,
                tokens=count_text(rule.text),
            )
            self._rows[rule.text] = Row(fact)
        return self._rows[rule.text]

    def _pin_files(self, turn: Turn) -> None:
        while self._unread_files:
            file = self._unread_files.pop(0)
            for rule in find_rules(file.text):
                self._set(rule, file.path, turn).is_pinned = True

    def _declare(self, constraint: Constraint, turn: Turn) -> None:
        """A declaration is exact, so it takes the place of what was read out of the same words."""
        self._declared.add(constraint)
        guesses = [entry for entry in self.in_force.values() if entry.rule.text == constraint.text]
        rule = Rule(constraint.text, constraint.text, Mode.DUTY, words=frozenset({repr(constraint)}))
        entry = self._set(rule, voices.DECLARED, turn)
        entry.declared, entry.fact.origin = constraint, voices.DECLARED
        for guess in guesses:
            if not guess.declared and (constraint.forbid.paths or constraint.forbid.commands):
                self.lift(guess, turn)
        if not self._find_carrier(entry, list(self.book.window)):
            entry.fact.spans = [span for span in entry.fact.spans if span.start < turn.number]
            self._move(entry, Status.UNKNOWN, turn)

    def _carry(self, entry: Entry, stay: Stay) -> None:
        if entry not in self._carried.setdefault(stay, []):
            self._carried[stay].append(entry)
            entry.carriers.append(stay)

    def _release(self, stay: Stay) -> list[Entry]:
        entries = self._carried.pop(stay, [])
        for entry in entries:
            entry.carriers.remove(stay)
        if entries and stay.eviction and not stay.eviction.is_rewind:
            self._evicted_sources.add(stay.block.key)
        return entries

    def _settle(self, entry: Entry, left: Stay, change: Change) -> None:
        """A block that carried the rule has left."""
        if not entry.carriers and left is entry.source and len(entry.origins) == 1 and _is_withdrawn(left, change):
            self.lift(entry, change.turn)
        elif entry.carriers or self._find_carrier(entry, list(self.book.window)):
            self._move(entry, entry.status_in_view, change.turn)
        else:
            entry.last_carrier = left
            self._move(entry, self._fate(entry, left), change.turn)
            if entry.status is Status.LOST:
                self.just_lost.append(entry)

    def _fate(self, entry: Entry, left: Stay) -> Status:
        eviction = left.eviction
        # With no prompt in the log, the harness's own copy of an instruction file would not show either.
        may_be_unlogged = not self._has_seen_a_prompt and entry.origins - {voices.USER, voices.DECLARED}
        if not eviction or eviction.is_rewind or eviction.sealed or may_be_unlogged:
            return Status.UNKNOWN
        summary = Digest(eviction.summary)
        if not eviction.summaries and entry.is_kept_by(summary):
            return Status.KEPT
        return Status.UNKNOWN if summary.may_keep(entry.rule) else Status.LOST

    def _look_again(self, entry: Entry, arrivals: list[Stay], turn: Turn) -> None:
        was_in_the_prompt = entry.origins == {voices.SYSTEM} and entry.status is Status.LOST
        if self._find_carrier(entry, arrivals):
            self._move(entry, entry.status_in_view, turn)
        elif was_in_the_prompt and any(stay.source is Source.SYSTEM for stay in arrivals):
            self.lift(entry, turn)

    def _find_carrier(self, entry: Entry, stays: Sequence[Stay]) -> bool:
        carrier = next((stay for stay in reversed(stays) if entry.is_carried_by(stay, self._digests)), None)
        if carrier:
            self._carry(entry, carrier)
        return carrier is not None

    def _move(self, entry: Entry, status: Status, turn: Turn) -> None:
        entry.status, fact = status, entry.fact
        if fact.status is not entry.row.status or not fact.spans:
            fact.move(entry.row.status, turn.number)
            # Several demands of one sentence can move at one turn.
            fact.spans = [span for span in fact.spans if span.start != span.end]
            self.book.put_fact(fact)


def _is_withdrawn(left: Stay, change: Change) -> bool:
    """The user went back to before it, or it was edited out of the system prompt."""
    if left.eviction is None or left.eviction.is_rewind:
        return True
    return left.message.slot is Slot.SYSTEM and bool(change.by_source.get(Source.SYSTEM))
