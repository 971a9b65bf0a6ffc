import http.client
import json

import pytest

from dashboard.accounts.models import Role
from memory_core.limits import MAX_BODY_BYTES
from tests.support import log_samples
from tests.support.logs import encoded
from tests.support.people import Visitor, member


def upload(visitor, project, content, **headers):
    headers = {"X-CSRFToken": visitor.cookies["lapse_csrf"], **headers}
    return visitor.post(f"/p/{project.pk}/upload?name=run.jsonl", content=content, headers=headers)


def reports(reply):
    return [json.loads(line) for line in reply.text.splitlines()]


def test_a_log_is_stored_once_with_progress(visitor, project):
    log = encoded(log_samples.codex())
    *progress, outcome = reports(upload(visitor, project, log))
    assert progress[-1] == {"read": 1}
    assert reports(upload(visitor, project, log))[-1] == outcome
    session = project.sessions.get()
    assert (outcome["url"], outcome["turns"]) == (session.get_absolute_url(), session.turn_count)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no records"), (b'{"name": "package"}\n', "known format"), (b"\x89PNG\r\n", "line 1")]
)
def test_another_file_is_refused_with_its_cause(visitor, project, content, cause):
    problem = reports(upload(visitor, project, content))[-1]
    assert cause in problem["detail"]


def test_only_a_member_with_the_pages_token_may_upload(server, project, visitor):
    log = encoded(log_samples.codex())
    stranger = Visitor(server)
    outsider = member(server)
    viewer = member(server, project, Role.VIEWER)
    assert [upload(each, project, log).status_code for each in (stranger, outsider, viewer)] == [403, 404, 403]
    assert upload(visitor, project, log, **{"X-CSRFToken": "x" * 32}).status_code == 403
    assert upload(visitor, project, log, Origin="http://127.0.0.1:1").status_code == 403
    assert not project.sessions.exists()


@pytest.mark.parametrize(("signed_in", "size", "status"), [(False, 1_000, 403), (True, MAX_BODY_BYTES + 1, 413)])
def test_a_refusal_comes_before_the_body(server, project, visitor, signed_in, size, status):
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.cookies.items() if signed_in)
    headers = {"Cookie": cookies, "X-CSRFToken": visitor.cookies["lapse_csrf"], "Content-Length": str(size)}
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", f"/p/{project.pk}/upload", headers=headers)
    assert connection.getresponse().status == status
    connection.close()
