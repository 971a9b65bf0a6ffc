from dashboard.accounts.models import Role
from tests.support.people import member


def test_a_new_alert_leads_to_the_overview_which_shows_its_secret_once(server, project):
    visitor, overview = member(server, project, Role.MEMBER), f"/p/{project.pk}/alerts"
    made = visitor.submit(f"{overview}/new", name="Rules", min_severity="warning", cooldown_seconds=60, enabled="on")
    assert made.headers["Location"] == overview
    secret = project.alerts.get().secret
    assert [secret in visitor.get(overview).text for _ in range(2)] == [True, False]
