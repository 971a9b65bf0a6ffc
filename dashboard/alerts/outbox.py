"""Delivers notifications at least once: a delivery is marked only after its target has taken it."""

import logging
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from dashboard import db, live
from dashboard.alerts import targets
from dashboard.alerts.models import Delivery, State, Target
from dashboard.alerts.targets.base import TIMEOUT_SECONDS, DeliveryError

logger = logging.getLogger(__name__)

# How long a killed worker keeps others from its target.
CLAIM = timedelta(seconds=TIMEOUT_SECONDS + 5)
# Waits double from one second to this, and the attempts span about three days.
MAX_WAIT_SECONDS = 900
MAX_ATTEMPTS = 300
KEPT_FAILURES = 20


def due_targets() -> list[int]:
    ids = Delivery.objects.filter(due__lte=timezone.now()).values("target_id")
    return list(_unclaimed().filter(pk__in=ids).values_list("pk", flat=True))


def serve(target_id: int) -> None:
    """Sends what is due for one target, oldest first."""
    due = Delivery.objects.filter(target=target_id).select_related("target", "notification__alert")
    while due.filter(due__lte=timezone.now()).exists() and _claim(target_id):
        try:
            if delivery := due.filter(due__lte=timezone.now()).order_by("due", "id").first():
                _attempt(delivery)
        finally:
            with db.writing():
                Target.objects.filter(pk=target_id).update(claimed_until=None)


def retry(delivery: Delivery) -> bool:
    with db.writing():
        unsent = Delivery.objects.filter(pk=delivery.pk, target__isnull=False).exclude(state=State.DELIVERED)
        return bool(unsent.update(state=State.PENDING, due=timezone.now()))


def _unclaimed() -> QuerySet[Target]:
    return Target.objects.filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))


def _claim(target_id: int) -> bool:
    with db.writing():
        return bool(_unclaimed().filter(pk=target_id).update(claimed_until=timezone.now() + CLAIM))


def _attempt(delivery: Delivery) -> None:
    alert, attempts = delivery.notification.alert, delivery.attempts + 1
    outcome: dict[str, object] = {"state": State.DELIVERED, "due": None}
    try:
        targets.send(delivery.target.url if delivery.target else "", delivery.notification.payload, alert.secret)
    except DeliveryError as error:
        logger.warning("Delivery %d failed: %s", delivery.pk, error)
        now = timezone.now()
        outcome["failures"] = [*delivery.failures, {"time": now, "error": str(error)}][-KEPT_FAILURES:]
        if error.permanent or attempts >= MAX_ATTEMPTS:
            outcome["state"] = State.FAILED
        else:
            wait = timedelta(seconds=min(2 ** (attempts - 1), MAX_WAIT_SECONDS))
            outcome |= {"state": State.PENDING, "due": now + wait}
    with db.writing():
        Delivery.objects.filter(pk=delivery.pk).update(attempts=attempts, **outcome)
    live.publish(alert.project_id, {"event": "delivery"})
