"""An analysis in memory, and how far it has got."""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from dashboard.agent_sessions.models import Report, Session, Turn
from dashboard.agent_sessions.windows import FrameReader, StoredFrame
from memory_core.analysis import Analysis, Options
from memory_core.detectors.registry import DETECTORS
from memory_core.events import RuleFile
from memory_core.totals import Totals, cost_of
from memory_core.window.timeline import Change

_BYTES_PER_TOKEN, _BYTES_PER_BLOCK, _BYTES_PER_ANALYSIS = 4, 1_000, 50_000


def options_for(session: Session) -> Options:
    project = session.project
    return Options(project.get_thresholds(), project.tools, msgspec.convert(session.rule_files, list[RuleFile]))


@dataclass
class Progress:
    """It has seen the session's `revision`, up to `turn`. `weight` is its size in about bytes."""

    analysis: Analysis
    reader: FrameReader
    revision: int = 0
    turn: int = 0
    cost: float | None = None
    weight: int = _BYTES_PER_ANALYSIS
    times: dict[int, datetime] = field(default_factory=dict)

    @classmethod
    def begin(cls, session: Session) -> "Progress":
        return cls(Analysis(session.name, options_for(session), (*DETECTORS, Totals)), FrameReader(session.pk))

    def feed(self, stored: StoredFrame) -> tuple[Change, float | None]:
        """The turn's analysis, and its own cost."""
        change = self.analysis.feed(stored.frame)
        self.turn = stored.frame.number
        self.times[self.turn] = stored.time
        self.weight += sum(_BYTES_PER_BLOCK + _BYTES_PER_TOKEN * stay.block.tokens for stay in change.entered)
        if (cost := cost_of(change.turn)) is not None:
            self.cost = (self.cost or 0) + cost
        return change, cost

    def is_current(self, session: Session) -> bool:
        """Another worker may have had the session in between."""
        return (
            session.reset_revision <= self.revision
            and self.turn <= session.analyzed_turn
            and not past_changed(session, self.revision, self.turn)
        )


def past_changed(session: Session, since_revision: int, up_to_turn: int) -> bool:
    return session.amended_revision > since_revision and (
        Turn.objects.filter(session=session, number__lte=up_to_turn, revision__gt=since_revision).exists()
        or Report.objects.filter(session=session, turn__lte=up_to_turn, revision__gt=since_revision).exists()
    )
