"""A session reduced to what its agent said and got at each turn. It is made once and can be played many times."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from memory_core.analysis import Analysis, Options
from memory_core.detectors.findings import Finding
from memory_core.errors import BadInput
from memory_core.events import Event
from memory_core.memory.replay.misses import Edit, Sight, edits_of
from memory_core.memory.replay.results import Miss, Outcome
from memory_core.offline import analyze
from memory_core.window.blocks import Block, Kind, Source
from memory_core.window.timeline import Call, Change, Frame, Stay, Turn

_STANDING = (Source.SYSTEM, Source.TOOLS)


@dataclass
class Beat:
    """One turn. `arrivals` and `withdrawn` come before its model call, and `edits` are what that call did."""

    change: Change
    arrivals: list[Stay]
    # Taken back rather than evicted: by a rewind, or by a new version of the system prompt.
    withdrawn: list[Stay]
    # How many blocks the agent had seen by then.
    seen: int
    model: str
    edits: list[Edit] = field(default_factory=list)

    @property
    def turn(self) -> Turn:
        return self.change.turn

    @property
    def output(self) -> int:
        return self.turn.details.usage.output if self.turn.details.usage else 0


class Recording:
    def __init__(self, session: str, changes: Iterable[Change], findings: Iterable[Finding]) -> None:
        self.session, self.sight = session, Sight()
        self.findings = sorted((f for f in findings if f.cause), key=lambda finding: (finding.turn, finding.id))
        self.beats: list[Beat] = []
        self._keys: set[int] = set()
        self._parts: dict[Call, set[Kind]] = defaultdict(set)
        for change in changes:
            if not change.skipped:
                self._add(change)
        by_turn = {beat.turn: beat for beat in self.beats}
        for call in self._parts:
            if call.turn in by_turn:
                by_turn[call.turn].edits += edits_of(call)

    @property
    def model(self) -> str:
        return self.beats[-1].model if self.beats else ""

    @property
    def edits(self) -> int:
        return sum(len(beat.edits) for beat in self.beats)

    @cached_property
    def recorded(self) -> Outcome:
        """What happened. A block that an edit missed counts as back in view until the next eviction."""
        outcome, window, reloaded, before = Outcome(), dict[Stay, None](), list[Block](), 0
        for beat in self.beats:
            change = beat.change
            cached = _tokens_before(change.prefix_break, window) if change.prefix_break else before
            window |= dict.fromkeys(change.entered)
            for stay in change.left:
                window.pop(stay, None)
            if change.eviction:
                outcome.evictions.append(beat.turn.number)
                reloaded.clear()
            before = beat.turn.counted
            outcome.add_turn(before, min(cached, before))
            outcome.charge(beat.model, before, min(cached, before), beat.output)
            for edit in beat.edits:
                lines, stays = self.sight.to_reload(edit, [*(stay.block for stay in window), *reloaded], beat.seen)
                if stays:
                    outcome.add_miss(miss_of(beat, edit, lines, stays))
                    reloaded += (stay.block for stay in stays)
        return outcome

    def _add(self, change: Change) -> None:
        arrivals = [stay for stay in change.entered if self._is_new(stay, change)]
        for stay in arrivals:
            self.sight.add(stay)
        withdrawn = [stay for stay in change.left if _is_withdrawn(stay)]
        for stay in withdrawn:
            self._keys.discard(stay.block.key)
        model = change.turn.details.model or self.model
        self.beats.append(Beat(change, arrivals, withdrawn, len(self.sight), model))

    def _is_new(self, stay: Stay, change: Change) -> bool:
        """What the recorded agent's own memory made is left out: its summaries, placeholders and second copies."""
        block = stay.block
        if block.kind in (Kind.CALL, Kind.RESULT):
            if not stay.call or block.kind in self._parts[stay.call]:
                return False
            self._parts[stay.call].add(block.kind)
            return True
        if stay.source is Source.SUMMARY and change.previous:
            return False
        is_known = block.key in self._keys
        self._keys.add(block.key)
        return not (is_known and change.eviction and change.eviction.summaries)


def record(session: str, frames: Iterable[Frame], options: Options | None = None) -> Recording:
    analysis = Analysis(session, options)
    changes = [analysis.feed(frame) for frame in frames]
    return Recording(session, changes, analysis.book.findings.values())


def record_log(events: Iterable[Event], options: Options | None = None) -> Recording:
    """The main session of a log."""
    sessions = analyze(events, options)
    if not sessions:
        raise BadInput("it holds no model calls")
    main = next((session for session in sessions if not session.parent), sessions[0])
    return Recording(main.name, main.changes, main.analysis.book.findings.values())


def miss_of(beat: Beat, edit: Edit, lines: int, stays: Sequence[Stay]) -> Miss:
    return Miss(beat.turn.number, edit.path, lines, sum(stay.block.tokens for stay in stays))


def _is_withdrawn(stay: Stay) -> bool:
    eviction = stay.eviction
    return eviction is None or eviction.is_rewind or (stay.source in _STANDING and bool(eviction.summaries))


def _tokens_before(end: Stay, window: Iterable[Stay]) -> int:
    tokens = 0
    for stay in window:
        if stay is end:
            break
        tokens += stay.block.tokens
    return tokens
