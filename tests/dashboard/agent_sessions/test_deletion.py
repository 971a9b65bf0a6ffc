from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.accounts.models import Project
from dashboard.agent_sessions import deletion
from dashboard.agent_sessions.models import Message
from dashboard.search import index
from tests.support.server import Server
from tests.support.windows import SYSTEM, user


def post(api, name, text, **fields):
    api.post("snapshots", json={"session": name, "messages": [SYSTEM, user(text)], **fields}).raise_for_status()
    api.analyzed(name)


def indexed(project, word):
    return bool(index.candidates(project.pk, word, 1 << 62, 10))


def test_only_text_that_no_other_session_holds_goes(project, project_api):
    post(project_api, "gone", "zebrafish")
    post(project_api, "kept", "marmoset")
    assert indexed(project, "zebrafish")
    assert project_api.delete("sessions/gone").status_code == 204
    assert project_api.get("sessions/gone").status_code == 404
    assert (indexed(project, "zebrafish"), indexed(project, "marmoset")) == (False, True)
    assert Message.objects.filter(project=project).count() == 2
    assert project_api.read("kept", "turns/1/snapshot")["messages"] == [SYSTEM, user("marmoset")]


def test_a_deleted_session_can_be_sent_again(project_api):
    post(project_api, "again", "zebrafish")
    project_api.delete("sessions/again")
    post(project_api, "again", "zebrafish")
    assert project_api.read("again", "turns/1/snapshot")["messages"] == [SYSTEM, user("zebrafish")]


@pytest.mark.parametrize(("subagents", "left"), [("false", ["child", "grandchild"]), ("true", [])])
def test_subagents_go_only_when_asked(project_api, subagents, left):
    post(project_api, "main", "a", parent="grandchild")
    post(project_api, "child", "b", parent="main")
    post(project_api, "grandchild", "c", parent="child")
    project_api.delete(f"sessions/main?subagents={subagents}")
    assert [session["name"] for session in project_api.get("sessions").json()["items"]] == left


def test_no_trace_of_the_text_stays_in_the_files(tmp_path):
    def on_disk():
        return any(b"zebrafish" in path.read_bytes() for path in server.data_dir.iterdir())

    with Server(tmp_path) as server:
        post(server.api, "kept", "marmoset")
        post(server.api, "gone", "Never feed the zebrafish.")
        assert on_disk()
        server.api.delete("sessions/gone")
        assert not on_disk()


def test_retention_is_off_until_set_and_spares_what_is_recent(project, project_api):
    for name in ("old", "new"):
        post(project_api, name, name)
    project.sessions.filter(name="old").update(updated=timezone.now() - timedelta(days=31))
    deletion.apply_retention(project)
    assert project.sessions.count() == 2
    project.retention_days = 30
    deletion.apply_retention(project)
    assert [session.name for session in project.sessions.all()] == ["new"]


def test_what_a_crash_left_behind_is_deleted_later(project, project_api):
    post(project_api, "gone", "zebrafish")
    project.sessions.all().delete()
    deletion.delete_leftovers(project)
    assert not Message.objects.filter(project=project).exists()


def test_a_project_goes_with_all_that_it_holds(project, project_api):
    post(project_api, "gone", "zebrafish")
    pk = project.pk
    deletion.delete_project(project)
    assert not Project.objects.filter(pk=pk).exists()
    assert not Message.objects.filter(project=pk).exists()
