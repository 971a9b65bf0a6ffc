import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from dashboard.accounts import links
from dashboard.accounts.models import Role
from dashboard.accounts.projects import project_named
from dashboard.ingest import rejections
from tests.support.pages import text_of
from tests.support.people import Visitor, member
from tests.support.windows import unique

SESSION_PAGES = ("", "/turns/1", "/turns/1/window.json", "/evictions/4", "/what-if")


def socket_of(server, project, visitor, origin=None):
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.cookies.items())
    url = f"{server.url.replace('http', 'ws')}/ws/p/{project.pk}"
    return connect(url, origin=origin or server.url, additional_headers={"Cookie": cookies}, proxy=None)


def test_a_session_is_seen_only_by_members_and_only_under_its_project(server, story, visitor):
    elsewhere = project_named(unique("project"))
    block = story.block(1, lambda block: block["source"] == "user")
    stranger = Visitor(server)
    outsider = member(server, elsewhere, Role.OWNER)
    for page in (*SESSION_PAGES, f"/blocks/{block}", f"/blocks/{block}/text"):
        assert visitor.get(story.url + page).status_code == 200
        assert stranger.get(story.url + page).headers["Location"].startswith("/sign-in")
        assert outsider.get(story.url + page).status_code == 404
        assert outsider.get(f"/p/{elsewhere.pk}/sessions/{story.id}{page}").status_code == 404
    assert "Choose two sessions" in text_of(outsider.get(f"/p/{elsewhere.pk}/compare?a={story.id}&b={story.id}"))


def test_a_viewer_changes_nothing(server, project, story):
    finding = story.finding("violated_constraint")
    viewer = member(server, project, Role.VIEWER)
    assert "Confirm" not in text_of(viewer.get(story.url))
    assert viewer.submit(f"{story.url}/findings/{finding['id']}", verdict="dismissed").status_code == 403
    assert viewer.submit(f"{story.url}/rules", rule=finding["fact"]).status_code == 403
    assert viewer.submit(f"{story.url}/delete").status_code == 403
    assert viewer.submit(f"/p/{project.pk}/connect").status_code == 403
    assert story.finding("violated_constraint") == finding


def test_a_rejection_with_no_project_is_shown_to_the_operator_only(server, project, visitor):
    reason = unique("reason")
    rejections._bursts.clear()
    rejections.note(None, "/api/v1/snapshots", 401, reason)
    operator = Visitor(server, links.operator())
    assert reason in text_of(operator.get(f"/p/{project.pk}/connect"))
    assert reason not in text_of(visitor.get(f"/p/{project.pk}/connect"))


def test_a_socket_checks_the_origin_the_user_and_the_project(server, project, visitor):
    with socket_of(server, project, visitor) as socket:
        assert "connected" in socket.recv(10)
    stranger = Visitor(server)
    outsider = member(server)
    for client, origin in ((stranger, None), (outsider, None), (visitor, "http://127.0.0.1:1"), (visitor, "null")):
        with pytest.raises(InvalidStatus, match="403"):
            socket_of(server, project, client, origin)


def test_a_socket_closes_once_its_user_has_left_the_project(server, project, project_api, visitor):
    with socket_of(server, project, visitor) as socket, pytest.raises(ConnectionClosed):
        project.memberships.all().delete()
        for turn in range(1, 2_000):
            socket.recv(10)
            project_api.post("snapshots", json={"session": "s", "turn": turn, "messages": []})


def test_pages_forbid_inline_script_and_assets_are_kept(project, visitor, server):
    page = visitor.get(f"/p/{project.pk}/sessions")
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert page.headers["Cache-Control"] == "no-store"
    assert "plotly" not in page.text
    for address in re.findall(r'"(/static/[^"]+)"', page.text):
        assert "immutable" in visitor.get(address).raise_for_status().headers["Cache-Control"]
    assert "synchronous iterators" not in server.log.read_text()


def test_errors_have_pages(server, project, visitor):
    assert "There is nothing here" in visitor.get(f"/p/{project.pk}/sessions/s_0").text
    assert "That form has expired" in visitor.post(f"/p/{project.pk}/connect").text
    newcomer = member(server)
    assert "You are in no project yet" in text_of(newcomer.get("/"))
