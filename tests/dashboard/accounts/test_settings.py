import re

from dashboard.accounts.models import Project, Role
from tests.support.people import member
from tests.support.server import Api
from tests.support.windows import call, result, user


def test_a_key_is_shown_once_stored_hashed_and_revoked_at_once(server, project):
    owner, page = member(server, project, Role.OWNER), f"/p/{project.pk}/settings/keys"
    token = re.search(r"lapse_[0-9a-f]{40}", owner.submit(page, name="ci", scope="read").text)[0]
    assert Api(server.url, token).get("sessions").status_code == 200
    key = project.keys.get()
    assert key.last_used
    assert token not in owner.get(page).text + repr(vars(key))
    owner.submit(f"{page}/{key.pk}")
    assert Api(server.url, token).get("sessions").status_code == 401


def test_a_projects_own_pattern_is_redacted_from_then_on(project_api):
    window = {"session": "s", "messages": [user("Ask db7.corp.example for it.")]}
    project_api.post("snapshots", json=window)
    assert project_api.patch("project", json={"redaction_patterns": ["("]}).status_code == 422
    assert project_api.patch("project", json={"redaction_patterns": [r"\w+\.corp\.example"]}).status_code == 200
    project_api.post("snapshots", json=window)
    assert "corp.example" not in str(project_api.read("s", "turns/2/snapshot"))


def test_a_new_threshold_applies_to_stored_sessions(server, project, project_api):
    window = [user("Build it.")]
    for number in range(3):
        project_api.post("snapshots", json={"session": "s", "messages": window})
        window += [call(f"c{number}", "run_command", command="cargo build"), result(f"c{number}", "error: no linker")]
    assert project_api.items("s", "findings") == []
    owner = member(server, project, Role.OWNER)
    assert owner.submit(f"/p/{project.pk}/settings/detection", loop_repeats=1).status_code == 200
    assert owner.submit(f"/p/{project.pk}/settings/detection", loop_repeats=2).status_code == 302
    [loop] = project_api.items("s", "findings")
    assert loop["kind"] == "loop"

    project_api.patch(f"findings/{loop['id']}", json={"verdict": "dismissed"})
    project_api.patch("project", json={"thresholds": {}})
    assert project_api.items("s", "findings") == []
    project_api.patch("project", json={"thresholds": {"loop_repeats": 2}})
    assert project_api.items("s", "findings") == [loop | {"verdict": "dismissed"}]
    assert project_api.read("s")["findings"]["warning"] == 0


def test_deleting_a_project_takes_its_name(server, project):
    owner = member(server, project, Role.OWNER)
    owner.submit(f"/p/{project.pk}/settings/delete", name="wrong")
    assert Project.objects.filter(pk=project.pk).exists()
    owner.submit(f"/p/{project.pk}/settings/delete", name=project.name)
    assert not Project.objects.filter(pk=project.pk).exists()
