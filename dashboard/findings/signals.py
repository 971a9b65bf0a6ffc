"""How other apps take part in the transaction that stores an analysis."""

from dataclasses import dataclass
from datetime import datetime

from django.dispatch import Signal

from dashboard.agent_sessions.models import Session
from memory_core.detectors.findings import Finding
from memory_core.window.timeline import Change


@dataclass(frozen=True, slots=True)
class AnalyzedTurn:
    change: Change
    time: datetime
    # The session's cost up to and including this turn.
    cost_so_far: float | None


@dataclass(frozen=True, slots=True)
class News:
    """What an analysis learnt for the first time. Analysing old turns with new settings adds nothing here."""

    session: Session
    # Each with its turn's own time.
    findings: list[tuple[Finding, datetime]]
    # After a late arrival these include turns that were announced before.
    turns: list[AnalyzedTurn]


# Sent with `news`, inside the transaction.
analyzed = Signal()
