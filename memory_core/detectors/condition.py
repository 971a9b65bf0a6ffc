"""A state of the window that lasts is one finding, with a first and a last turn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Evidence, Finding, Severity
from memory_core.window.timeline import Turn

_RETOLD_GROWTH = 1.25


class Account(NamedTuple):
    title: str
    evidence: Sequence[Evidence]
    remedy: str
    tokens: int = 0


class LastingDetector(Detector):
    def prolong(self, finding: Finding, turn: Turn) -> None:
        if finding.last_turn != turn.number:
            finding.last_turn = turn.number
            self.book.put_finding(finding)


class Condition(LastingDetector):
    """For a condition of the whole window, of which there is one at a time."""

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._finding: Finding | None = None
        self._clear_turns = 0

    def holds(self, turn: Turn, severity: Severity, tell: Callable[[], Account], tokens: int = 0) -> None:
        """The story is told when the condition begins, and again if it grows more severe or costs far more `tokens`."""
        finding, self._clear_turns = self._finding, 0
        if finding is None:
            title, evidence, remedy, tokens = tell()
            self._finding = self.report(turn, "", severity, title, evidence, remedy, tokens=tokens)
            return
        is_more_severe = severity is not finding.severity and severity.rank > finding.severity.rank
        if is_more_severe or tokens > _RETOLD_GROWTH * finding.tokens:
            finding.title, evidence, finding.remedy, finding.tokens = tell()
            finding.severity, finding.evidence = severity if is_more_severe else finding.severity, list(evidence)
        self.prolong(finding, turn)

    def is_clear(self) -> None:
        """A value that hovers around its threshold must not raise a finding at each crossing."""
        self._clear_turns += 1
        if self._clear_turns > self.thresholds.condition_gap_turns:
            self._finding = None

    def by_crowding(self, turn: Turn) -> Severity:
        """Wasted room is only a cost until the window runs short of it."""
        is_crowded = turn.limit and turn.tokens >= self.thresholds.crowded_share * turn.limit
        return Severity.WARNING if is_crowded else Severity.INFO
