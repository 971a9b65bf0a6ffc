"""How other apps take part in the transaction that stores an analysis."""

from dataclasses import dataclass
from datetime import datetime

from django.dispatch import Signal

from dashboard.agent_sessions.models import Session
from memory_core.detectors.findings import Finding


@dataclass(frozen=True, slots=True)
class News:
    """What an analysis learnt for the first time. Analysing old turns with new settings adds nothing here."""

    session: Session
    # Each with its turn's own time.
    findings: list[tuple[Finding, datetime]]
    # The turns after this one are new. After a late arrival they include some that were announced before.
    after_turn: int


# Sent with `news`, inside the transaction.
analyzed = Signal()
