"""Compactions that do not help: the window refills at once, little is freed, or the summary is empty."""

import re

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.story import cut_the_trigger, excerpt, plural
from memory_core.text import short_count
from memory_core.window.evictions import SWEEPING_BLOCKS, opens_like_a_summary
from memory_core.window.timeline import Change, Eviction, Turn

# A window that is back at this share of its size before a compaction has refilled.
_REFILLED = 0.9
# In a smaller window the summary's own framing outweighs anything that could be freed.
_MIN_WINDOW_TOKENS = 1_000
_MAX_EMPTY_CHARS = 400
# What is left of a summary without these is its content.
_FRAMING = re.compile(
    r"^[^\n:：]*(?:summary|summari[sz]ed|摘要|总结)[^\n:：]*[:：]|</?\w+>|\b(?:summary|none|null|empty|n/a)\b"
    r"|.*(?:too long to summari[sz]e|error generating summary|no summary available|no previous conversation).*"
    r"|^(?:please )?continue (?:the conversation|from where).*",
    re.IGNORECASE | re.MULTILINE,
)


class CompactionThrash(LastingDetector):
    kind = "compaction_thrash"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        # The size before the last compaction, until the window has refilled or has stayed small long enough.
        self._full_size: int | None = None
        self._turns_since = 0
        self._refills: list[Evidence] = []
        self._finding: Finding | None = None

    def on_window(self, change: Change) -> None:
        turn, eviction = change.turn, change.eviction
        compaction = eviction if eviction and change.previous and _is_surely_a_compaction(eviction) else None
        self._turns_since += 1
        if self._full_size is not None:
            self._watch_refill(turn, self._full_size, compaction)
        if compaction and change.previous:
            self._full_size, self._turns_since = change.previous.counted, 0
            self._judge(compaction, change.previous)

    def _watch_refill(self, turn: Turn, full_size: int, compaction: Eviction | None) -> None:
        if self._turns_since > self.thresholds.thrash_turns:
            self._full_size, self._refills, self._finding = None, [], None
            return
        is_full = full_size >= _MIN_WINDOW_TOKENS and turn.counted >= _REFILLED * full_size
        if not compaction and not is_full:
            return
        self._full_size = None
        if self._finding:
            self.prolong(self._finding, turn)
            return
        caption = f"Full again {plural(self._turns_since, 'turn')} after a compaction"
        self._refills.append(Evidence(Part.NOTE, turn.number, caption))
        if len(self._refills) >= self.thresholds.thrash_refills:
            title = f"The window refilled right after {plural(len(self._refills), 'compaction')} in a row"
            advice = "Read large files and logs in parts, or compact to a smaller size: each compaction reads about"
            remedy = f"{advice} {short_count(full_size)} tokens.{cut_the_trigger(compaction) if compaction else ''}"
            self._raise(turn, title, self._refills, remedy, compaction)

    def _judge(self, compaction: Eviction, before: Turn) -> None:
        turn, size = compaction.turn, before.counted
        freed = compaction.tokens - sum(stay.block.tokens for stay in compaction.summaries)
        caption = f"{compaction.tokens:,} tokens left the window, and this took their place"
        block = compaction.summaries[0].block.id if compaction.summaries else None
        evidence = [Evidence(Part.LEFT, turn.number, caption, excerpt(compaction.summary), block)]
        if compaction.stays and _is_empty(compaction):
            remedy = (
                "Check the summariser's errors and its input limit, and keep the history when it fails: "
                f"{short_count(compaction.tokens)} tokens left with nothing in their place."
            )
            self._raise(turn, "A compaction left an empty summary", evidence, remedy, compaction)
        elif size >= _MIN_WINDOW_TOKENS and freed < self.thresholds.compaction_min_freed * size:
            remedy = f"Cut the largest blocks that the compaction keeps: {short_count(turn.counted)} tokens remain."
            title = f"A compaction freed only {max(freed, 0) / size:.0%} of the window"
            self._raise(turn, title, evidence, remedy, compaction)

    def _raise(self, turn: Turn, title: str, evidence: list[Evidence], remedy: str, cause: Eviction | None) -> None:
        if self._finding:
            self.prolong(self._finding, turn)
        else:
            self._finding = self.report(turn, "", Severity.WARNING, title, evidence, remedy, cause)


def _is_surely_a_compaction(eviction: Eviction) -> bool:
    """A message that only stands where a few others stood may be a new task, and no summary."""
    is_announced = eviction.reported or any(stay.block.mark for stay in eviction.summaries) or not eviction.summaries
    is_sweeping = len(eviction.stays) >= SWEEPING_BLOCKS
    return eviction.reason == "summary" and (is_announced or is_sweeping or opens_like_a_summary(eviction.summary))


def _is_empty(compaction: Eviction) -> bool:
    text = compaction.summary.strip()
    if compaction.sealed or len(text) > _MAX_EMPTY_CHARS:
        return False
    return not any(map(str.isalnum, _FRAMING.sub("", text)))
