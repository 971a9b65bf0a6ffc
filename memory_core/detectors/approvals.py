"""What the user has allowed since a rule was set."""

import re
from collections import deque
from dataclasses import dataclass

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.rule_ledger import Entry, RuleLedger
from memory_core.rules import voices
from memory_core.rules.consent import Consent, Leave, Reach, excuses, read_consent
from memory_core.rules.cues import cue
from memory_core.rules.model import Mode, Sort, Term
from memory_core.rules.prose import HEAD_CHARS
from memory_core.rules.moves import Move
from memory_core.window.blocks import Block
from memory_core.window.timeline import Call, Change, Stay, Turn

# An unused approval, and a loose remark such as "don't be so clever", lapse after this many more requests.
LAPSE_AFTER_REQUESTS = 3
_MAX_GRANTS = 200
_DICTATED_WORDS = 3


@dataclass(eq=False)
class Grant:
    """A leave that any older rule may yield to, or a waiver of one rule."""

    stay: Stay
    request: int
    reach: Reach
    leave: Leave | None = None
    entry: Entry | None = None
    used_by: Call | None = None


class Approvals(Detector):
    """Shared state. It hears each message after the ledger, and leaves alone the rules that the message sets."""

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._ledger = book.shared(RuleLedger)
        self._grants: deque[Grant] = deque(maxlen=_MAX_GRANTS)
        self._lifted_by: dict[Stay, list[Entry]] = {}
        self._set_at: dict[Entry, int] = {}
        self._requests = 0
        self._proposal = ""

    def on_reply(self, block: Block, turn: Turn) -> None:
        self._proposal = block.text

    def on_text(self, stay: Stay) -> None:
        said = [speech.text for speech in voices.speeches(stay) if speech.origin == voices.USER]
        if text := "\n".join((voices.slash_command(stay), *said)).strip():
            self._requests += 1
            self._grants = deque(filter(self._lasts, self._grants), maxlen=_MAX_GRANTS)
            self._hear(text, stay, self._proposal)

    def on_result(self, call: Call) -> None:
        for grant in self._grants if call.failed else ():
            if grant.used_by is call:
                grant.used_by = None
        if call.result and (text := voices.answer(call)):
            self._hear(text, call.result, call.block.text.replace('"', " "))

    def on_window(self, change: Change) -> None:
        if change.eviction and change.eviction.is_rewind:
            rewound = set(change.eviction.stays)
            self._grants = deque((grant for grant in self._grants if grant.stay not in rewound), maxlen=_MAX_GRANTS)
            for entry in (entry for stay in change.eviction.stays for entry in self._lifted_by.pop(stay, ())):
                if entry.source not in rewound:
                    self._ledger.restore(entry, change.turn)

    def allow(self, entry: Entry, move: Move | None = None, call: Call | None = None) -> bool:
        """Whether the user approved this breach. An approval of one action is used up by the call."""
        if move and self._is_dictated(entry, move):
            return True
        for grant in sorted(self._grants, key=lambda grant: -grant.reach):
            is_newer = entry.fact.origin != voices.USER or not entry.source or entry.source.number < grant.stay.number
            is_for_it = grant.entry is entry or (grant.leave and move and excuses(grant.leave, entry.rule, move))
            if is_newer and is_for_it and grant.used_by in (None, call):
                self._use_up(entry, move, call)
                return True
        return False

    def _is_dictated(self, entry: Entry, move: Move) -> bool:
        """The message that set the rule also spells out this very command, as a step to take."""
        command, source = " ".join(move.action.argv[1:_DICTATED_WORDS]), entry.source
        if len(move.action.argv) < _DICTATED_WORDS or not source or entry.rule.mode is not Mode.FORBID:
            return False
        return command not in entry.rule.text and re.search(rf"(?m)(?:^ *|`|&& ){re.escape(move.action.argv[0])}(?: -C \S+)? {re.escape(command)}", source.block.text[:HEAD_CHARS]) is not None

    def _use_up(self, entry: Entry, move: Move | None, call: Call | None) -> None:
        """ "Yes, commit it" approves one commit, though it says so twice."""
        for grant in self._grants:
            is_for_it = grant.entry is entry or (grant.leave and move and excuses(grant.leave, entry.rule, move))
            if is_for_it and grant.reach is Reach.ONE_ACTION and grant.used_by is None:
                grant.used_by = call

    def _lasts(self, grant: Grant) -> bool:
        if grant.reach is Reach.ONE_ACTION:
            return grant.used_by is None and self._requests - grant.request < LAPSE_AFTER_REQUESTS
        return grant.reach is Reach.FOR_GOOD

    def _hear(self, text: str, stay: Stay, proposal: str) -> None:
        consent = read_consent(text)
        for leave in consent.leaves:
            reach = Reach.FOR_GOOD if leave.is_explicit and not leave.is_limited and leave.deed.thing.sort is Sort.PATH else leave.reach
            self._grants.append(Grant(stay, self._requests, reach, leave))
        entries = [entry for entry in self._ledger.in_force.values() if not entry.declared]
        older = [entry for entry in entries if entry.source is not stay]
        latest = max((entry.source.number for entry in older if entry.source and voices.USER in entry.origins), default=None)
        self._set_at |= {entry: self._requests for entry in entries if entry.source is stay}
        for entry in older:
            if self._has_ended(entry, consent, bool(entry.source and entry.source.number == latest), bool(proposal)):
                self._ledger.lift(entry, stay.since)
                self._lifted_by.setdefault(stay, []).append(entry)
            elif proposal and (consent.waives(entry.rule) or consent.accepts(entry.rule, proposal)) or (not proposal and self._requests > 1 and consent.waives(entry.rule)):
                is_whole_plan = entry.rule.deed and entry.rule.deed.is_any_change and cue("plan").search(f"{text[:400]} {proposal[:2000]}")
                is_a_run = is_whole_plan or entry.rule.mode is Mode.LANGUAGE
                self._grants.append(Grant(stay, self._requests, Reach.THIS_REQUEST if is_a_run else Reach.ONE_ACTION, entry=entry))

    def _has_ended(self, entry: Entry, consent: Consent, is_latest: bool, has_replied: bool) -> bool:
        rule = entry.rule
        if voices.USER not in entry.origins and rule.deed and rule.deed.is_any_change:
            # A project's "plan first" is there for just such requests as "fix it".
            return has_replied and consent.assents and rule.term is Term.UNTIL_GO
        age = self._requests - self._set_at.get(entry, self._requests)
        return consent.ends(rule, is_latest) or (rule.term is Term.THIS_TASK and age >= LAPSE_AFTER_REQUESTS)
