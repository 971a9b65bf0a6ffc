"""Turns waiting firings into notifications: one for each alert and session, at most once a cooldown."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from dashboard import db, live
from dashboard.agent_sessions.models import Session
from dashboard.alerts.models import Alert, Delivery, Firing, Notification
from dashboard.alerts.wording import headline
from dashboard.findings.models import Finding
from dashboard.findings.reading import finding_item, finding_path
from memory_core.jsonio import Json

# What does not fit in one message follows at once in another.
ITEMS_PER_MESSAGE = 500
_PLAIN_FIELDS = ("id", "kind", "turn", "severity", "title", "cause", "tokens")


def bundle_due() -> None:
    due = Firing.objects.filter(due__lte=timezone.now()).values_list("alert_id", "session_id").distinct()
    for alert_id, session_id in list(due):
        with db.writing():
            # The session's row orders this against analysis and other dispatchers, and the alert's against editing.
            session = Session.objects.select_for_update(no_key=True).filter(pk=session_id).first()
            alert = Alert.objects.select_for_update(no_key=True).filter(pk=alert_id).first()
            made = _bundle(alert, session) if alert and session else []
        for notification in made:
            _announce(notification)


def send_test(alert: Alert) -> Notification:
    item = {"id": "test", "kind": "test", "turn": 1, "severity": "info", "title": "This is a test of the alert."}
    with db.writing():
        notification = _notify(alert, None, [item | {"url": f"/p/{alert.project_id}/alerts"}])
    _announce(notification)
    return notification


def _bundle(alert: Alert, session: Session) -> list[Notification]:
    waiting = Firing.objects.filter(alert=alert, session=session, due__isnull=False)
    if (quiet_until := _cooldown_end(alert, session)) and quiet_until > timezone.now():
        waiting.update(due=quiet_until)
        return []
    items = _items(alert, session, dict(waiting.values_list("key", "item"))) if alert.enabled else []
    waiting.update(due=None, item=None)
    return [_notify(alert, session, list(chunk)) for chunk in db.chunks(items, ITEMS_PER_MESSAGE)]


def _cooldown_end(alert: Alert, session: Session) -> datetime | None:
    last: datetime | None = alert.notifications.filter(session=session).aggregate(last=Max("created"))["last"]
    return last and last + timedelta(seconds=alert.cooldown_seconds)


def _items(alert: Alert, session: Session, fired: dict[str, Json | None]) -> list[Json]:
    """A finding that was withdrawn or dismissed while it waited is left out."""
    items = [item for item in fired.values() if item]
    for chunk in db.chunks([key for key, item in fired.items() if not item]):
        standing = Finding.objects.standing().filter(session=session, uid__in=chunk)
        items += [_finding(alert, session, finding) for finding in standing]
    return sorted(items, key=lambda item: item["turn"])


def _finding(alert: Alert, session: Session, finding: Finding) -> Json:
    whole = finding_item(finding)
    told = ("turn", "caption", "excerpt") if alert.include_content else ("turn", "caption")
    return {name: whole[name] for name in _PLAIN_FIELDS} | {
        "url": finding_path(session, finding.uid),
        "story": [{name: step[name] for name in told} for step in finding.evidence],
        "remedy": finding.remedy,
    }


def _notify(alert: Alert, session: Session | None, items: list[Json]) -> Notification:
    base_url, now = settings.PUBLIC_URL or alert.base_url, timezone.now()
    notification = Notification(alert=alert, session=session, created=now)
    notification.payload = {
        "id": notification.uid,
        "alert": alert.name,
        "session": session.name if session else "test",
        "url": base_url + (session.get_absolute_url() if session else items[0]["url"]),
        "findings": [item | {"url": base_url + item["url"]} for item in items],
    }
    notification.save()
    Delivery.objects.bulk_create(
        Delivery(notification=notification, target=target, label=target.label, due=now)
        for target in alert.targets.all()
    )
    return notification


def _announce(notification: Notification) -> None:
    project_id = notification.alert.project_id
    page = notification.session.get_absolute_url() if notification.session else f"/p/{project_id}/alerts"
    live.publish(project_id, {"event": "alert", "title": headline(notification.payload), "url": page})
