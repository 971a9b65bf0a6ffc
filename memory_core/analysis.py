"""The one pipeline behind the server, `lapse check` and replay: frames in, changes and findings out."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memory_core import models
from memory_core.actions import Interpreter
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Failure
from memory_core.detectors.registry import DETECTORS
from memory_core.detectors.thresholds import Thresholds
from memory_core.events import RuleFile
from memory_core.jsonio import Json
from memory_core.window import evictions
from memory_core.window.blocks import Kind, Source
from memory_core.window.calibration import Calibration
from memory_core.window.calls import CallBook
from memory_core.window.provider_edits import ProviderEdits
from memory_core.window.side_calls import Relation, SideCalls
from memory_core.window.timeline import Change, Eviction, Frame, Stay, Turn
from memory_core.window.tracker import Diff, Tracker

logger = logging.getLogger(__name__)

MAX_FAILURES = 20
_HOOKS = ("on_text", "on_reply", "on_call", "on_result", "on_window")
_FROM_THE_MODEL = (Source.ASSISTANT, Source.TOOL_CALL, Source.TOOL_RESULT, Source.FILE)


@dataclass(frozen=True)
class Options:
    thresholds: Thresholds = field(default_factory=Thresholds)
    tools: Mapping[str, Json] = field(default_factory=dict)
    rule_files: Sequence[RuleFile] = ()


class Analysis:
    """One session's analysis. Feed it the turns in order."""

    def __init__(
        self, session: str, options: Options | None = None, detectors: Sequence[type[Detector]] = DETECTORS
    ) -> None:
        options = options or Options()
        self.calibration = Calibration()
        self.failures: list[Failure] = []
        self._tracker = Tracker()
        self._provider_edits = ProviderEdits()
        self._side_calls = SideCalls()
        self.book = Casebook(session, options.thresholds, options.rule_files, Interpreter(options.tools), self._tracker)
        self._calls = CallBook(self.book.interpreter)
        self._last: Change | None = None
        self._replied: set[int] = set()
        self._seen: set[int] = set()
        for detector in detectors:
            self.book.detectors.append(detector(self.book))
        self._listeners: dict[str, list[tuple[Detector, Callable[..., None]]]] = {
            hook: [
                (d, getattr(d, hook))
                for d in self.book.detectors
                if getattr(type(d), hook) is not getattr(Detector, hook)
            ]
            for hook in _HOOKS
        }

    def feed(self, frame: Frame) -> Change:
        details = frame.details
        turn = Turn(frame.key, frame.number, details, details.limit or models.context_limit(details.model))
        window = self._provider_edits.apply(frame.window, details.clearing)
        may_be_aside = details.traced and not frame.reports
        relation = self._side_calls.relate(self._tracker.messages, window) if may_be_aside else Relation.CONTINUES
        if details.incomplete or relation is Relation.ASIDE:
            return _skipped(frame, turn)
        if details.cwd:
            self.book.interpreter.set_cwd(details.cwd)
        previous = self._last.turn if self._last and relation is Relation.CONTINUES else None
        diff = self._tracker.advance(window, turn)
        summaries = evictions.find_summaries(diff, frame.reports) if previous else []
        for stay in summaries:
            stay.source = Source.SUMMARY
        unseen = list(self._reported_only(frame, diff, turn))
        arrivals = [*unseen, *diff.entered]
        fresh = {*unseen, *diff.appended, *diff.latest_steps} if previous else set()
        news = self._calls.link(arrivals, diff.left, fresh, previous or turn)
        self._tracker.admit(diff.entered)
        by_source = +self._tracker.by_source
        turn.counted = by_source.total()
        eviction = self._evict(frame, turn, diff, unseen, summaries) if previous or frame.reports else None
        change = Change(turn, previous, arrivals, [*diff.left, *unseen], eviction, by_source, diff.prefix_break)
        self.calibration.observe(change)
        self._announce(change, fresh, news)
        self._hear_response(frame, turn)
        self._last = change
        return change

    def _reported_only(self, frame: Frame, diff: Diff, turn: Turn) -> Iterator[Stay]:
        """Blocks that came and went between two snapshots, such as the result that set off a compaction."""
        self._seen.update(stay.block.key for stay in diff.entered)
        for message in (message for report in frame.reports for message in report.messages):
            for block in message.blocks:
                if block.key not in self._seen:
                    self._seen.add(block.key)
                    stay = self._tracker.new_stay(block, message, turn)
                    stay.left = turn
                    yield stay

    def _evict(
        self, frame: Frame, turn: Turn, diff: Diff, unseen: list[Stay], summaries: list[Stay]
    ) -> Eviction | None:
        lost = [*evictions.lost_blocks(diff), *unseen]
        if not lost and not frame.reports:
            return None
        eviction = evictions.build_eviction(turn, lost, summaries, diff, frame.reports)
        if self._last and not eviction.is_rewind:
            eviction.trigger = _trigger(eviction, unseen, diff, self._last)
        return eviction

    def _announce(self, change: Change, fresh: set[Stay], news: set[Stay]) -> None:
        turn = change.turn
        aftermath = [stay for stay in change.entered if stay in fresh and stay.source is not Source.SUMMARY]
        while aftermath and aftermath[-1].source not in _FROM_THE_MODEL:
            aftermath.pop()
        early = set(aftermath)
        for stay in (*aftermath, *(stay for stay in change.entered if stay not in early)):
            if stay in news:
                self._tell("on_call" if stay.block.kind is Kind.CALL else "on_result", turn, stay.call)
            elif stay.block.kind is not Kind.TEXT:
                continue
            elif stay.source in (Source.SYSTEM, Source.USER, Source.SUMMARY):
                self._tell("on_text", turn, stay)
            elif stay.source is Source.ASSISTANT and stay.block.key not in self._replied:
                self._tell("on_reply", turn, stay.block, change.previous or turn)
        self._tell("on_window", turn, change)

    def _hear_response(self, frame: Frame, turn: Turn) -> None:
        self._replied.clear()
        for block in (block for message in frame.response for block in message.blocks):
            if block.kind is Kind.CALL:
                self._tell("on_call", turn, self._calls.from_reply(block, turn))
            elif block.kind is Kind.TEXT and block.source is Source.ASSISTANT:
                self._replied.add(block.key)
                self._tell("on_reply", turn, block, turn)

    def _tell(self, hook: str, turn: Turn, *arguments: Any) -> None:
        for detector, listener in self._listeners[hook]:
            try:
                listener(*arguments)
            except Exception as error:
                if len(self.failures) < MAX_FAILURES:
                    name = detector.kind or type(detector).__name__
                    logger.exception("Detector %s failed at turn %d", name, turn.number)
                    self.failures.append(Failure(name, turn.number, type(error).__name__))


def _trigger(eviction: Eviction, unseen: list[Stay], diff: Diff, last: Change) -> Stay | None:
    """A compaction follows the turn that filled the window. A trim makes room for what is entering, or comes late."""
    size, before = last.turn.counted, last.entered if last.previous else []
    if eviction.summaries and before:
        return evictions.find_trigger([*unseen, *before], size)
    trigger = evictions.find_trigger([*unseen, *diff.appended], size)
    return trigger or (None if last.eviction else evictions.find_trigger([s for s in before if not s.left], size))


def _skipped(frame: Frame, turn: Turn) -> Change:
    by_source: Counter[Source] = Counter()
    for block in (block for message in frame.window for block in message.blocks):
        by_source[block.source] += block.tokens
    turn.counted = by_source.total()
    return Change(turn, None, [], [], None, by_source, skipped=True)
