"""How far analysis is behind."""

from datetime import datetime

from django.db.models import Min, OuterRef, Subquery
from django.db.models.functions import Coalesce

from dashboard.agent_sessions.models import SessionQuerySet, Turn


def waiting_since(sessions: SessionQuerySet) -> datetime | None:
    """When the longest-waiting turn arrived. A session with only amendments waits from its last one."""
    next_turn = Turn.objects.filter(session=OuterRef("pk"), number__gt=OuterRef("analyzed_turn")).order_by("number")
    since = Coalesce(Subquery(next_turn.values("received")[:1]), "updated")
    oldest: datetime | None = sessions.pending().aggregate(oldest=Min(since))["oldest"]
    return oldest
