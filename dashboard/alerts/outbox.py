"""Delivers notifications at least once: a delivery is marked only after its target has taken it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import TypeVar

from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from dashboard import db, live
from dashboard.alerts import targets
from dashboard.alerts.models import Delivery, State, Target
from dashboard.alerts.targets.base import TIMEOUT_SECONDS, DeliveryError

logger = logging.getLogger(__name__)
T = TypeVar("T")

# How long a killed worker keeps others from its target.
CLAIM = timedelta(seconds=TIMEOUT_SECONDS + 5)
# Waits double from one second to this, and the attempts span about three days.
MAX_WAIT_SECONDS = 900
MAX_ATTEMPTS = 300
KEPT_FAILURES = 20
# Targets that are failing get only some of the threads, so however many there are, the others are served at once.
SENDING_THREADS, THREADS_FOR_FAILING = 128, 32

_for_failing = threading.BoundedSemaphore(THREADS_FOR_FAILING)
# A thread that waits for a target holds no connection: this one does the database work of all.
_bookkeeper = ThreadPoolExecutor(1, "outbox")


def due_targets() -> list[tuple[int, bool]]:
    """Each target's id and whether it is failing. Of those that are, only the longest overdue."""
    pending = _unclaimed().filter(deliveries__due__isnull=False)
    summed = pending.annotate(first=Min("deliveries__due"), attempts=Max("deliveries__attempts"))
    due = summed.filter(first__lte=timezone.now()).order_by("first")
    found = list(due.values_list("pk", "attempts"))
    failing = [(pk, True) for pk, attempts in found if attempts]
    return [(pk, False) for pk, attempts in found if not attempts] + failing[:THREADS_FOR_FAILING]


def serve(target_id: int, is_failing: bool) -> None:
    """Sends what is due for one target, oldest first, up to the first failure."""
    if is_failing and not _for_failing.acquire(blocking=False):
        return
    try:
        while (delivery := _in_database(lambda: _claim_next(target_id))) and _attempt(delivery):
            pass
    finally:
        if is_failing:
            _for_failing.release()


def retry(delivery: Delivery) -> bool:
    with db.writing():
        unsent = Delivery.objects.filter(pk=delivery.pk, target__isnull=False).exclude(state=State.DELIVERED)
        return bool(unsent.update(state=State.PENDING, due=timezone.now()))


def _in_database(work: Callable[[], T]) -> T:
    return _bookkeeper.submit(db.reconnecting()(work)).result()


def _unclaimed() -> QuerySet[Target]:
    return Target.objects.filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))


def _claim_next(target_id: int) -> Delivery | None:
    target, now = _unclaimed().filter(pk=target_id), timezone.now()
    due = Delivery.objects.filter(target=target_id, due__lte=now).select_related("target", "notification__alert")
    with db.writing():
        delivery = due.order_by("due", "id").first() if target.select_for_update(no_key=True).first() else None
        if delivery:
            target.update(claimed_until=now + CLAIM)
    return delivery


def _attempt(delivery: Delivery) -> bool:
    alert, failure = delivery.notification.alert, None
    try:
        targets.send(delivery.target.url if delivery.target else "", delivery.notification.payload, alert.secret)
    except DeliveryError as error:
        logger.warning("Delivery %d failed: %s", delivery.pk, error)
        failure = error
    _in_database(lambda: _record(delivery, failure))
    live.publish(alert.project_id, {"event": "delivery"})
    return failure is None


def _record(delivery: Delivery, failure: DeliveryError | None) -> None:
    attempts, now = delivery.attempts + 1, timezone.now()
    outcome: dict[str, object] = {"state": State.DELIVERED, "due": None}
    with db.writing():
        is_kept = Target.objects.filter(pk=delivery.target_id or 0).update(claimed_until=None)
        if failure:
            outcome["failures"] = [*delivery.failures, {"time": now, "error": str(failure)}][-KEPT_FAILURES:]
            outcome["state"] = State.FAILED
            if is_kept and not failure.permanent and attempts < MAX_ATTEMPTS:
                wait = timedelta(seconds=min(2 ** (attempts - 1), MAX_WAIT_SECONDS))
                outcome |= {"state": State.PENDING, "due": now + wait}
        Delivery.objects.filter(pk=delivery.pk).update(attempts=attempts, **outcome)
