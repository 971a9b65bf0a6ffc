"""An analysis in memory, and how far it has got."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, pairwise

import msgspec
from django.utils import timezone

from dashboard.agent_sessions.models import Report, Session, Turn
from dashboard.agent_sessions.windows import FrameReader, StoredFrame
from memory_core.analysis import Analysis, Options
from memory_core.detectors.registry import DETECTORS
from memory_core.events import RuleFile
from memory_core.totals import Totals, cost_of
from memory_core.window.timeline import Change

# Besides its window, an analysis holds the text of recent fetches, and a little for each block that it ever saw.
_BYTES_PER_TOKEN, _BYTES_PER_BLOCK, _BYTES_PER_ANALYSIS = 4, 2_000, 50_000
_RECENT_TOKENS = 400_000
_RECENT_TURNS, _PAUSES, _MIN_SECONDS, _MAX_SECONDS = 10, 3, 8, 900


def options_for(session: Session) -> Options:
    project = session.project
    return Options(project.get_thresholds(), project.tools, msgspec.convert(session.rule_files, list[RuleFile]))


@dataclass
class Progress:
    """It has seen the session's `revision`, up to `turn`."""

    analysis: Analysis
    reader: FrameReader
    revision: int = 0
    turn: int = 0
    cost: float | None = None
    blocks_seen: int = 0
    tokens_seen: int = 0
    window_tokens: int = 0
    times: dict[int, datetime] = field(default_factory=dict)

    @classmethod
    def begin(cls, session: Session) -> "Progress":
        return cls(Analysis(session.name, options_for(session), (*DETECTORS, Totals)), FrameReader(session.pk))

    @property
    def weight(self) -> int:
        """Its size, in about bytes."""
        held = max(self.window_tokens, min(self.tokens_seen, _RECENT_TOKENS))
        return _BYTES_PER_ANALYSIS + _BYTES_PER_TOKEN * held + _BYTES_PER_BLOCK * self.blocks_seen

    @property
    def seconds_until_quiet(self) -> float:
        """How long the session counts as running: a few of its own recent pauses, after its last turn's time."""
        recent = list(islice(reversed(self.times.values()), _RECENT_TURNS))
        longest = max((later - earlier for later, earlier in pairwise(recent)), default=timedelta())
        waited = (timezone.now() - recent[0]).total_seconds() if recent else 0
        return min(max(_PAUSES * longest.total_seconds() - waited, _MIN_SECONDS), _MAX_SECONDS)

    def feed(self, stored: StoredFrame) -> tuple[Change, float | None]:
        """The turn's analysis, and its own cost."""
        change = self.analysis.feed(stored.frame)
        self.turn = stored.frame.number
        self.times[self.turn] = stored.time
        self.blocks_seen += len(change.entered)
        self.tokens_seen += sum(stay.block.tokens for stay in change.entered)
        self.window_tokens = change.turn.counted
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
