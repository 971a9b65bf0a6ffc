from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from dashboard import db
from dashboard.agent_sessions.models import Turn
from dashboard.alerts.models import Delivery, Notification
from dashboard.findings.lag import waiting_since
from tests.support.deployment import alert_on, forgetful_turn
from tests.support.windows import lines, unique


def figures(server, api):
    families = text_string_to_metric_families(api.get(f"{server.url}/metrics").raise_for_status().text)
    samples = [sample for family in families for sample in family.samples]
    assert len({sample.labels.pop("project") for sample in samples}) == 1
    return {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}


def test_a_key_sees_the_figures_of_its_own_project(server, api, project, project_api):
    api.post("snapshots", json=forgetful_turn(unique(), 1))
    assert set(figures(server, project_api).values()) == {0}

    project_api.post("batch", content=lines(*(forgetful_turn("one", turn) for turn in (1, 2, 3))))
    project_api.post("snapshots", json={})
    found = project_api.items("one", "findings")
    hour = timedelta(hours=1)
    alert = alert_on(project_api, "nobody")
    sent = Notification.objects.create(alert_id=alert["id"], created=timezone.now() - hour, payload={})
    Delivery.objects.create(notification=sent, attempts=2, due=timezone.now() + hour)

    shown = figures(server, project_api)
    assert (shown["lapse_sessions"], shown["lapse_snapshots"], shown["lapse_analysis_lag_seconds"]) == (1, 3, 0)
    assert sum(value for name, value in shown.items() if name.startswith("lapse_findings")) == len(found) > 0
    assert shown["lapse_last_refusal_timestamp_seconds"] > shown["lapse_last_ingest_timestamp_seconds"] > 0
    assert (shown["lapse_deliveries pending"], shown["lapse_deliveries_retrying"]) == (1, 1)
    assert shown["lapse_delivery_lag_seconds"] >= hour.seconds


def test_lag_runs_from_the_first_turn_that_waits(project, project_api):
    project_api.post("batch", content=lines(*(forgetful_turn("one", turn) for turn in (1, 2, 3))))
    project_api.analyzed("one")
    sessions, earlier = project.sessions.all(), timezone.now() - timedelta(hours=1)
    assert waiting_since(sessions) is None
    # Rolled back, so that the worker never sees it.
    with db.writing():
        sessions.update(analyzed_revision=0, analyzed_turn=1)
        Turn.objects.filter(session__project=project, number=2).update(received=earlier)
        assert waiting_since(sessions) == earlier
        transaction.set_rollback(True)
