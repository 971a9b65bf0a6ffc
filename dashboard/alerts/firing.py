"""Decides what fires an alert: inside the transaction that stores an analysis, and in hindsight for a preview."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from dashboard import db, wakeups
from dashboard.agent_sessions.models import Session
from dashboard.alerts import thresholds
from dashboard.alerts.models import Alert, Firing
from dashboard.findings.models import Finding
from dashboard.findings.reading import finding_path
from dashboard.findings.signals import News
from memory_core.detectors.findings import Severity
from memory_core.jsonio import Json

# An import of old logs is not news.
MAX_AGE = timedelta(days=1)
# What fires within this time of the first firing goes in the same message.
BURST = timedelta(seconds=0.5)
PREVIEW_PERIOD = timedelta(days=7)
PREVIEW_SESSIONS = 200

_ENABLED = db.Columns(Alert, "id")


class Match(NamedTuple):
    session: Session
    turn: int
    title: str
    path: str


def fire(news: News, **_: Any) -> None:
    session, now = news.session, timezone.now()
    # The lock keeps them from being deleted before their firings are in.
    enabled = _ENABLED.select("project_id = %s AND enabled" + db.row_lock("KEY SHARE"), [session.project_id])
    if not enabled:
        return
    alerts = [alert for alert in Alert.objects.filter(pk__in=[pk for (pk,) in enabled]) if alert.covers(session)]
    turns = thresholds.figures_after(session, news.after_turn) if any(alert.metric for alert in alerts) else []
    firings = [
        Firing(alert=alert, session=session, key=key, item=item, created=now, due=now + BURST)
        for alert in alerts
        for key, time, item in _candidates(alert, news, turns)
        if time >= max(alert.created, now - MAX_AGE)
    ]
    if firings:
        Firing.objects.bulk_create(firings, ignore_conflicts=True)
        transaction.on_commit(wakeups.alerts)


def last_week(alert: Alert) -> list[Match]:
    """What the alert would have fired on, newest sessions first. It looks at the latest `PREVIEW_SESSIONS` sessions."""
    since = timezone.now() - PREVIEW_PERIOD
    recent = Session.objects.filter(project=alert.project_id, ended__gte=since).order_by("-updated")
    narrowed = recent.filter(**{name: value for name in ("agent", "model") if (value := getattr(alert, name))})
    sessions = {session.pk: session for session in narrowed[:PREVIEW_SESSIONS] if alert.covers(session)}
    if alert.metric:
        return [
            Match(session, crossing.turn, crossing.title, _turn_path(session, crossing.turn))
            for session in sessions.values()
            for crossing in thresholds.crossings(alert, session, thresholds.figures_after(session, 0), 0)
            if crossing.time >= since
        ]
    found: QuerySet[Finding] = Finding.objects.standing().filter(session__in=list(sessions), time__gte=since)
    return [
        Match(sessions[pk], turn, title, finding_path(sessions[pk], uid))
        for pk, turn, title, uid, kind, severity in found.order_by("-time").values_list(
            "session_id", "turn", "title", "uid", "kind", "severity"
        )
        if _wants(alert, kind, severity)
    ]


def _candidates(
    alert: Alert, news: News, turns: list[thresholds.Figures]
) -> Iterator[tuple[str, datetime, Json | None]]:
    if not alert.metric:
        yield from ((f.id, time, None) for f, time in news.findings if _wants(alert, f.kind, f.severity))
        return
    for crossing in thresholds.crossings(alert, news.session, turns, news.after_turn):
        item = {"id": crossing.id, "kind": alert.metric, "turn": crossing.turn, "severity": Severity.WARNING}
        yield (
            crossing.id,
            crossing.time,
            item | {"title": crossing.title, "url": _turn_path(news.session, crossing.turn)},
        )


def _wants(alert: Alert, kind: str, severity: str) -> bool:
    return (not alert.kinds or kind in alert.kinds) and Severity(severity).rank >= Severity(alert.min_severity).rank


def _turn_path(session: Session, turn: int) -> str:
    return f"{session.get_absolute_url()}?turn={turn}"
