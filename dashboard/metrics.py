"""GET /metrics for Prometheus. The figures come from the database, so any process gives the same answer."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dashboard.accounts.models import Project
from dashboard.alerts.models import Delivery, State
from dashboard.api import problem_response
from dashboard.api_parts import READ
from dashboard.findings.lag import waiting_since
from dashboard.problems import Problem
from memory_core.detectors.findings import Severity


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        project = READ(request).project
    except Problem as problem:
        return problem_response(problem)
    return HttpResponse(generate_latest(_Figures(project)), CONTENT_TYPE_PLAIN_0_0_4)


class _Figures(Collector):
    """All are gauges, because deleting a session takes its share away."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from self._ingest()
        yield from self._analysis()
        yield from self._deliveries()

    def _ingest(self) -> Iterator[GaugeMetricFamily]:
        stored = self._project.sessions.aggregate(count=Count("pk"), turns=Sum("turn_count"), last=Max("updated"))
        refused = self._project.rejections.filter(status__gte=400).aggregate(last=Max("time"))
        yield self._gauge("sessions", "Sessions stored.", stored["count"])
        yield self._gauge("snapshots", "Snapshots stored.", stored["turns"] or 0)
        yield self._gauge("last_ingest_timestamp_seconds", "When an event was last stored.", _epoch(stored["last"]))
        yield self._gauge("last_refusal_timestamp_seconds", "When a sender was last refused.", _epoch(refused["last"]))

    def _analysis(self) -> Iterator[GaugeMetricFamily]:
        sessions = self._project.sessions.all()
        counts = sessions.aggregate(**{name.value: Sum(f"{name}_count", default=0) for name in Severity})
        yield self._gauge("analysis_pending_sessions", "Sessions that wait for analysis.", sessions.pending().count())
        yield self._gauge("analysis_lag_seconds", "The longest wait for analysis.", _age(waiting_since(sessions)))
        yield self._split("findings", "Findings that stand.", "severity", counts)

    def _deliveries(self) -> Iterator[GaugeMetricFamily]:
        own = Delivery.objects.filter(notification__alert__project=self._project).order_by()
        counts = dict.fromkeys(State.values, 0) | dict(own.values_list("state").annotate(Count("pk")))
        pending = own.filter(due__isnull=False)
        oldest = pending.aggregate(oldest=Min("notification__created"))["oldest"]
        failing = pending.filter(attempts__gt=0).count()
        yield self._split("deliveries", "Messages to alerts' targets.", "state", counts)
        yield self._gauge("deliveries_retrying", "Pending deliveries that have failed before.", failing)
        yield self._gauge("delivery_lag_seconds", "The age of the oldest pending delivery.", _age(oldest))

    def _gauge(self, name: str, meaning: str, value: float) -> GaugeMetricFamily:
        family = GaugeMetricFamily(f"lapse_{name}", meaning, labels=["project"])
        family.add_metric([self._project.name], value)
        return family

    def _split(self, name: str, meaning: str, label: str, values: dict[str, int]) -> GaugeMetricFamily:
        family = GaugeMetricFamily(f"lapse_{name}", meaning, labels=["project", label])
        for part, value in values.items():
            family.add_metric([self._project.name, part], value)
        return family


def _epoch(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0


def _age(moment: datetime | None) -> float:
    return max(0, (timezone.now() - moment).total_seconds()) if moment else 0
