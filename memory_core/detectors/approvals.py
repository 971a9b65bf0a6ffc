"""What the user has allowed since a rule was set."""

from collections import deque
from dataclasses import dataclass

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.rule_entries import Entry
from memory_core.detectors.rule_ledger import RuleLedger
from memory_core.rules import voices
from memory_core.rules.consent import Consent, read_consent
from memory_core.rules.leaves import Leave, Reach, dictates
from memory_core.rules.model import Term
from memory_core.rules.moves import Move
from memory_core.window.blocks import Block
from memory_core.window.timeline import Call, Change, Stay, Turn

# An unused approval, and a loose remark such as "don't be so clever", lapse after this many more requests.
LAPSE_AFTER_REQUESTS = 3
_MAX_GRANTS = 200


@dataclass(eq=False)
class _Grant:
    """A leave, which any older rule may yield to, or the waiver of one rule."""

    stay: Stay
    request: int
    reach: Reach
    leave: Leave | None = None
    entry: Entry | None = None
    used_by: Call | None = None

    def covers(self, entry: Entry, move: Move | None) -> bool:
        if entry.origins == {voices.USER} and entry.source and entry.source.number >= self.stay.number:
            return False
        return self.entry is entry or bool(self.leave and move and self.leave.excuses(entry.rule, move))


class Approvals(Detector):
    """Shared state. It hears each message after the ledger, and leaves alone the rules that the message sets."""

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._ledger = book.shared(RuleLedger)
        self._grants: deque[_Grant] = deque(maxlen=_MAX_GRANTS)
        self._lifted_by: dict[Stay, list[Entry]] = {}
        self._set_at: dict[Entry, int] = {}
        self._requests = 0
        self._proposal = ""
        self._has_acted = False
        # The latest message, where there was no rule yet: it may ask for what an instruction file then bans.
        self._unheard: tuple[str, Stay] | None = None

    def on_reply(self, block: Block, turn: Turn) -> None:
        self._proposal, self._has_acted = block.text, True

    def on_call(self, call: Call) -> None:
        self._has_acted = True

    def on_text(self, stay: Stay) -> None:
        if text := f"{voices.slash_command(stay)}\n{voices.users_words(stay)}".strip():
            self._requests += 1
            self._grants = deque(filter(self._lasts, self._grants), maxlen=_MAX_GRANTS)
            self._unheard = None if self._ledger.in_force else (text, stay)
            if self._ledger.in_force:
                self._hear(read_consent(text, self._proposal), stay)

    def on_result(self, call: Call) -> None:
        for grant in self._grants if call.failed else ():
            if grant.used_by is call:
                grant.used_by = None
        if call.result and (text := voices.answer(call)):
            self._hear(read_consent(text, call.block.text.replace('"', " ")), call.result)

    def on_window(self, change: Change) -> None:
        lifted = [entry for stay in change.left for entry in self._lifted_by.pop(stay, ())]
        if change.eviction and change.eviction.is_rewind:
            rewound = set(change.left)
            self._grants = deque((grant for grant in self._grants if grant.stay not in rewound), maxlen=_MAX_GRANTS)
            for entry in lifted:
                if entry.source not in rewound:
                    self._ledger.restore(entry, change.turn)

    def allow(self, entry: Entry, move: Move | None = None, call: Call | None = None) -> bool:
        """Whether the user approved this breach. "Yes, commit it" says so twice, and one call uses up both."""
        if self._unheard:
            (text, stay), self._unheard = self._unheard, None
            self._grant(read_consent(text), stay)
        grants = [grant for grant in self._grants if grant.used_by in (None, call) and grant.covers(entry, move)]
        for grant in grants:
            grant.used_by = call if grant.reach is Reach.ONE_ACTION else None
        return bool(grants or (move and entry.source and dictates(entry.source.block.text, entry.rule, move)))

    def _lasts(self, grant: _Grant) -> bool:
        if grant.reach is Reach.ONE_ACTION:
            return grant.used_by is None and self._requests - grant.request < LAPSE_AFTER_REQUESTS
        return grant.reach is Reach.FOR_GOOD

    def _grant(self, consent: Consent, stay: Stay) -> None:
        self._grants += [_Grant(stay, self._requests, leave.reach, leave) for leave in consent.leaves]

    def _hear(self, consent: Consent, stay: Stay) -> None:
        self._grant(consent, stay)
        entries = [entry for entry in self._ledger.in_force.values() if not entry.declared]
        self._set_at = {e: self._requests if e.source is stay else self._set_at.get(e, self._requests) for e in entries}
        older = [entry for entry in entries if entry.source is not stay]
        latest = max((self._set_at[entry] for entry in older if voices.USER in entry.origins), default=None)
        for entry in older:
            if self._has_ended(entry, consent, self._set_at[entry] == latest and voices.USER in entry.origins):
                self._ledger.lift(entry, stay.since)
                self._lifted_by.setdefault(stay, []).append(entry)
            elif self._has_acted and (reach := consent.waiver(entry.rule)):
                self._grants.append(_Grant(stay, self._requests, reach, entry=entry))

    def _has_ended(self, entry: Entry, consent: Consent, is_latest: bool) -> bool:
        rule = entry.rule
        if rule.bans_any_change and (voices.USER not in entry.origins or not self._has_acted):
            # A standing "plan first" is there for just such requests as "fix it".
            return self._has_acted and consent.assents and rule.term is Term.UNTIL_GO
        is_stale = voices.USER in entry.origins and self._requests - self._set_at[entry] >= LAPSE_AFTER_REQUESTS
        return consent.ends(rule, is_latest) or (rule.term is Term.THIS_TASK and is_stale)
