"""Feeds a recording to the engine that agents get, one turn at a time, so a policy knows nothing of later turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from memory_core.detectors.findings import Finding, Part
from memory_core.memory.budget import BudgetError
from memory_core.memory.entries import Entry, Piece, Role, role_of
from memory_core.memory.keeper import Keeper
from memory_core.memory.notes import Section
from memory_core.memory.policies.base import Policy
from memory_core.memory.policies.registry import resolve_policy
from memory_core.memory.records import edit_record
from memory_core.memory.replay.recording import Beat, Recording, miss_of
from memory_core.memory.replay.results import Fate, FindingFate, Outcome, Replay
from memory_core.window.blocks import Block, Kind, Message
from memory_core.window.timeline import Stay


def replay(recording: Recording, policy: str | Policy, budget: int) -> Replay:
    """Raises BudgetError where what must stay does not fit."""
    player = Player(recording, resolve_policy(policy), budget)
    due: dict[int, list[Finding]] = defaultdict(list)
    for finding in recording.findings:
        due[finding.turn].append(finding)
    fates = []
    for beat in recording.beats:
        player.arrive(beat)
        fates += [
            FindingFate(f.id, f.kind, f.turn, f.severity, f.title, player.fate_of(f)) for f in due[beat.turn.number]
        ]
        player.act(beat)
    reported = [beat.turn.reported for beat in recording.beats if beat.turn.reported]
    return Replay(
        recording.session,
        player.keeper.policy.name,
        budget,
        recording.model,
        [beat.turn.number for beat in recording.beats],
        recording.edits,
        recording.recorded,
        player.outcome,
        fates,
        max(reported, default=None),
    )


class Player:
    def __init__(self, recording: Recording, policy: Policy, budget: int) -> None:
        self.keeper, self.outcome = Keeper(policy, budget), Outcome()
        self._sight = recording.sight
        # The entry that each block came in, as it was then.
        self._entries: dict[str, Entry] = {}
        self._numbers: dict[Stay, int] = {}
        self._sent: list[Block] = []

    def arrive(self, beat: Beat) -> None:
        """Add what came since the last turn, and fit the window."""
        history = self.keeper.history
        numbers = {self._numbers[stay] for stay in beat.withdrawn if stay in self._numbers}
        history.evict(filter(None, map(history.get, numbers)))
        for stays in _messages(beat.arrivals):
            self._add(stays)
        self._fit(beat)

    def act(self, beat: Beat) -> None:
        """Judge the turn's edits against its window, and load what they missed."""
        before = self.outcome.misses
        first_try = self.keeper.blocks()
        for edit in beat.edits:
            shown = (block for entry in self.keeper.history for block in entry.blocks)
            lines, stays = self._sight.to_reload(edit, shown, beat.seen)
            if stays:
                self.outcome.add_miss(miss_of(beat, edit, lines, stays))
                for stay in stays:
                    self.keeper.reload(self._entries[stay.block.id])
                self._fit(beat)
        has_missed = self.outcome.misses > before
        if has_missed:
            self.outcome.charge(beat.model, *self._send(first_try))
        tokens, cached = self._send(self.keeper.blocks() if has_missed else first_try)
        self.outcome.add_turn(tokens, cached)
        self.outcome.charge(beat.model, tokens, cached, beat.output)

    def fate_of(self, finding: Finding) -> Fate:
        history = self.keeper.history
        in_view = {block.id for entry in history for block in entry.blocks}
        knew = [evidence for evidence in finding.evidence if evidence.part is Part.KNEW]
        holders = filter(None, (self._entries.get(evidence.block or "") for evidence in knew))
        # A file's lines may have been condensed, which makes them another block.
        is_condensed = any((now := history.get(entry.number)) and now.shows_source for entry in holders)
        if is_condensed or any(evidence.block in in_view for evidence in knew):
            return Fate.IN_VIEW
        # No policy splits a call from its result.
        if finding.kind == "orphaned_result":
            return Fate.IN_VIEW
        rules, records = history.notes.text(Section.RULES), history.notes.text(Section.EDITS)
        for evidence in knew:
            entry, words = self._entries.get(evidence.block or ""), evidence.excerpt.removesuffix("…")
            if entry and entry.edits and all(edit_record(edit, history.redact) in records for edit in entry.edits):
                return Fate.NOTED
            if words and (words in rules or any(e.role is Role.USER and words in e.block.text for e in history)):
                return Fate.NOTED
        return Fate.LOST

    def _add(self, stays: Sequence[Stay]) -> None:
        first = stays[0]
        if first.block.kind is not Kind.RESULT:
            actions = {stay.block: stay.call.actions for stay in stays if stay.call}
            entries = self.keeper.add([[Piece(stay.block)] for stay in stays], actions.__getitem__)
        elif first.call and self.keeper.awaits(first.call.block.call_id):
            pieces = tuple(Piece(stay.block) for stay in stays)
            whole = self.keeper.answer(pieces, first.call.block.call_id)
            entries = [whole] * len(stays)
            self._entries[whole.block.id] = whole
        else:
            # A result whose call is long past, such as that of a job in the background.
            entries = self.keeper.add([[Piece(stay.block)] for stay in stays], lambda _: ())
        for stay, entry in zip(stays, entries, strict=True):
            self._entries[stay.block.id], self._numbers[stay] = entry, entry.number

    def _fit(self, beat: Beat) -> None:
        number, evictions = beat.turn.number, self.outcome.evictions
        try:
            if self.keeper.fit() and number not in evictions[-1:]:
                evictions.append(number)
        except BudgetError as error:
            raise BudgetError(f"at turn {number}, {error}") from None

    def _send(self, window: list[Block]) -> tuple[int, int]:
        """The window's tokens, and how many of them open it just as they opened the last."""
        cached = 0
        for was, now in zip(self._sent, window, strict=False):
            if was is not now and was.key != now.key:
                break
            cached += now.tokens
        self._sent = window
        return sum(block.tokens for block in window), cached


def _messages(arrivals: Sequence[Stay]) -> Iterator[list[Stay]]:
    """All that the model said at once is one message, however the log splits it. A result brings its images."""
    owner: Stay | None = None

    def message_of(stay: Stay) -> Stay | Message | None:
        nonlocal owner
        if stay.block.kind is Kind.RESULT:
            owner = stay
        elif stay.block.kind is not Kind.MEDIA or stay.block.role != "tool":
            owner = None
        return owner or (None if role_of(stay.block) in (Role.REPLY, Role.CALL) else stay.message)

    return (list(stays) for _, stays in groupby(arrivals, message_of))
