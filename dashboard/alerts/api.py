from datetime import datetime
from typing import Annotated

from django.http import HttpResponse
from ninja import Body, Path, Query, Router, Schema, Status

from dashboard import wakeups
from dashboard.alerts import bundling, editing, outbox
from dashboard.alerts.editing import AlertSettings
from dashboard.alerts.models import Alert, Delivery, State
from dashboard.api_parts import ADMIN, KeyRequest, Page, Paging, base_url, page
from dashboard.problems import Problem
from memory_core.jsonio import Json

router = Router(tags=["alerts"], auth=ADMIN)

Id = Annotated[int, Path(ge=1, lt=1 << 63)]


class AlertOut(AlertSettings):
    id: int
    created: datetime


class NewAlertOut(AlertOut):
    secret: str


class TestOut(Schema):
    id: str


class FailedAttemptOut(Schema):
    time: datetime
    error: str


class DeliveryOut(Schema):
    id: int
    message: str
    target: str
    state: State
    attempts: int
    next_attempt: datetime | None
    failures: list[FailedAttemptOut]


@router.get("/alerts", response=Page[AlertOut])
def list_alerts(request: KeyRequest, paging: Query[Paging]) -> Json:
    alerts = request.auth.project.alerts.prefetch_related("targets")
    return page(request, alerts, paging, lambda rows: [_item(alert) for alert in rows])


@router.post("/alerts", response={201: NewAlertOut})
def create_alert(request: KeyRequest, body: Body[AlertSettings]) -> Status[Json]:
    """`secret` signs the alert's webhooks, and is returned only here."""
    alert = editing.save(Alert(project=request.auth.project, base_url=base_url(request)), body)
    return Status(201, _item(alert) | {"secret": alert.secret})


@router.get("/alerts/{alert}", response=AlertOut)
def get_alert(request: KeyRequest, alert: Id) -> Json:
    return _item(_alert(request, alert))


@router.patch("/alerts/{alert}", response=AlertOut)
def change_alert(request: KeyRequest, alert: Id, body: Body[AlertSettings]) -> Json:
    """Fields that are left out stay as they are."""
    row = _alert(request, alert)
    changes = {name: getattr(body, name) for name in body.model_fields_set}
    return _item(editing.save(row, editing.settings_of(row).model_copy(update=changes)))


@router.delete("/alerts/{alert}", response={204: None})
def delete_alert(request: KeyRequest, alert: Id) -> HttpResponse:
    editing.delete(_alert(request, alert))
    return HttpResponse(status=204)


@router.post("/alerts/{alert}/test", response={202: TestOut})
def send_test(request: KeyRequest, alert: Id) -> Status[Json]:
    notification = bundling.send_test(_alert(request, alert))
    wakeups.alerts()
    return Status(202, {"id": notification.uid})


@router.get("/alerts/{alert}/deliveries", response=Page[DeliveryOut])
def list_deliveries(request: KeyRequest, alert: Id, paging: Query[Paging]) -> Json:
    rows = Delivery.objects.filter(notification__alert=_alert(request, alert)).select_related("notification")
    return page(request, rows, paging, lambda found: [_delivery_item(delivery) for delivery in found])


@router.post("/alerts/{alert}/deliveries/{delivery}/retry", response={202: DeliveryOut})
def retry_delivery(request: KeyRequest, alert: Id, delivery: Id) -> Status[Json]:
    row = Delivery.objects.filter(notification__alert=_alert(request, alert), pk=delivery).first()
    if not row:
        raise Problem(404, "This alert has no such delivery.", "delivery")
    if not outbox.retry(row):
        raise Problem(409, "It was delivered, or its target was removed.", "delivery")
    row.refresh_from_db()
    wakeups.alerts()
    return Status(202, _delivery_item(row))


def _alert(request: KeyRequest, pk: int) -> Alert:
    if alert := request.auth.project.alerts.filter(pk=pk).first():
        return alert
    raise Problem(404, "This project has no such alert.", "alert")


def _item(alert: Alert) -> Json:
    return {"id": alert.pk, "created": alert.created, **editing.settings_of(alert).model_dump()}


def _delivery_item(delivery: Delivery) -> Json:
    plain = {name: getattr(delivery, name) for name in ("id", "state", "attempts", "failures")}
    return plain | {"message": delivery.notification.uid, "target": delivery.label, "next_attempt": delivery.due}
