"""When analysis waits. A change to the past costs a pass from the session's start, so it pays to avoid some."""

import time
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.windows import StoredFrame

# An alert cannot be recalled, so a missing turn gets this long to arrive.
GAP_WAIT = timedelta(seconds=2)
# After a pass from the start, rest this many times as long: a burst of late arrivals costs one pass, not one each.
REST_PER_PASS = 3
RETRY_SECONDS = 60
# Some senders post each turn and then its response or eviction. Once a pass takes this long, their newest turn is
# held until that follows, for a time in proportion to the pass that is saved.
COSTLY_PASS_SECONDS = 0.15
HOLD_PER_PASS = 100
MAX_HOLD_SECONDS = 120


@dataclass
class Pacing:
    """For one session."""

    _resting_until: float = 0
    _hold: timedelta | None = None

    @property
    def is_resting(self) -> bool:
        return self._resting_until > time.monotonic()

    def failed(self) -> None:
        self._resting_until = time.monotonic() + RETRY_SECONDS

    def passed_again(self, seconds: float, for_newest_turn: bool) -> None:
        self._resting_until = time.monotonic() + REST_PER_PASS * seconds
        if for_newest_turn and seconds >= COSTLY_PASS_SECONDS:
            self._hold = timedelta(seconds=min(HOLD_PER_PASS * seconds, MAX_HOLD_SECONDS))

    def went_on_unamended(self) -> None:
        self._hold = None

    def waits_before(self, stored: StoredFrame, previous_turn: int, session: Session) -> bool:
        number, age = stored.frame.number, timezone.now() - stored.received
        if number <= session.analyzed_turn:
            return False
        if number > previous_turn + 1 and age < GAP_WAIT:
            return True
        awaits_amendment = number >= session.last_turn and session.amended_revision < session.revision
        return self._hold is not None and awaits_amendment and age < self._hold
