from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard import wakeups
from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.accounts.models import Role
from dashboard.alerts import bundling, editing, firing, outbox, thresholds, wording
from dashboard.alerts.editing import AlertSettings
from dashboard.alerts.forms import AlertForm
from dashboard.alerts.models import Alert, Delivery, Notification
from dashboard.api_parts import base_url

MESSAGES_PER_PAGE = 25
PREVIEW_ROWS = 8
_JUST_MADE = "just_made_alert"


@project_view()
@never_cache
def overview(request: ProjectRequest) -> HttpResponse:
    just_made = request.project.alerts.filter(pk=request.session.pop(_JUST_MADE, 0)).first()
    sent = Notification.objects.filter(alert__project=request.project)
    if only_failing := "failing" in request.GET:
        sent = sent.filter(deliveries__attempts__gt=0, deliveries__state__in=("pending", "failed")).distinct()
    history = Paginator(sent.prefetch_related("session", "deliveries"), MESSAGES_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "project": request.project,
        "secret": just_made and just_made.secret,
        "may_edit": request.role >= Role.MEMBER,
        "alerts": [(alert, _condition(alert)) for alert in request.project.alerts.prefetch_related("targets")],
        "history": history,
        "entries": [(sent, wording.headline(sent.payload), wording.gravest(sent.payload)) for sent in history],
        "only_failing": only_failing,
    }
    return render(request, "alerts/overview.html", context)


@project_view(reading=Role.MEMBER)
@never_cache
def edit(request: ProjectRequest, alert_id: int | None = None) -> HttpResponse:
    if alert_id is None:
        alert, settings = Alert(project=request.project, base_url=base_url(request)), AlertSettings(name="Amnesia")
    else:
        alert = get_object_or_404(request.project.alerts, pk=alert_id)
        settings = editing.settings_of(alert)
    form = AlertForm.showing(settings, request.POST or None)
    if form.is_valid() and _saved(form, alert):
        if "test" in request.POST:
            _send_test(request, alert)
        if alert_id is None:
            request.session[_JUST_MADE] = alert.pk
        return redirect("alerts", request.project.pk)
    return render(request, "alerts/edit.html", {"form": form, "alert": alert, "project": request.project})


@project_view(reading=Role.MEMBER)
@require_POST
def preview(request: ProjectRequest) -> HttpResponse:
    form = AlertForm(request.POST)
    matches = firing.last_week(editing.assign(Alert(project=request.project), form.wanted)) if form.is_valid() else None
    context = {"matches": matches, "sessions": len({match.session for match in matches or ()}), "shown": PREVIEW_ROWS}
    return render(request, "alerts/preview.html", context | {"most_sessions": firing.PREVIEW_SESSIONS})


@project_view()
@require_POST
def test(request: ProjectRequest, alert_id: int) -> HttpResponse:
    _send_test(request, get_object_or_404(request.project.alerts, pk=alert_id))
    return redirect("alerts", request.project.pk)


@project_view()
@require_POST
def delete(request: ProjectRequest, alert_id: int) -> HttpResponse:
    editing.delete(get_object_or_404(request.project.alerts, pk=alert_id))
    return redirect("alerts", request.project.pk)


@project_view()
@require_POST
def retry(request: ProjectRequest, delivery_id: int) -> HttpResponse:
    if outbox.retry(get_object_or_404(Delivery, pk=delivery_id, notification__alert__project=request.project)):
        wakeups.alerts()
    return redirect("alerts", request.project.pk)


def _saved(form: AlertForm, alert: Alert) -> bool:
    try:
        editing.save(alert, form.wanted)
    except editing.BadTarget as error:
        form.add_error("targets", f"Target {error.index + 1}: {error.message}")
        return False
    return True


def _send_test(request: ProjectRequest, alert: Alert) -> None:
    bundling.send_test(alert)
    wakeups.alerts()
    messages.success(request, "A test is on its way. The history below shows how it fares.")


def _condition(alert: Alert) -> str:
    kinds = ", ".join(kind.replace("_", " ") for kind in alert.kinds) or "any finding"
    what = (
        thresholds.title(alert.metric, alert.value, alert.source)
        if alert.metric
        else f"{kinds}, {alert.min_severity} or worse"
    )
    narrowed = [f"{name} {value}" for name in ("agent", "model", "tag") if (value := getattr(alert, name))]
    return " · ".join([what[0].upper() + what[1:], *narrowed])
