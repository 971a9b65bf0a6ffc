import httpx

from tests.support.windows import lines, user


def test_lists_are_paged_through_next(project_api):
    events = [{"type": "snapshot", "session": "a/b", "messages": [user(str(n))]} for n in range(5)]
    project_api.post("batch", content=lines(*events)).raise_for_status()
    pages = [project_api.read("a/b", "turns?limit=2")]
    while pages[-1]["next"]:
        pages.append(project_api.get(pages[-1]["next"]).json())
    assert [[item["turn"] for item in page["items"]] for page in pages] == [[1, 2], [3, 4], [5]]
    assert [session["name"] for session in project_api.get("sessions").json()["items"]] == ["a/b"]


def test_errors_are_problem_documents(project_api):
    for reply, status, field in (
        (project_api.get("sessions/none"), 404, "name"),
        (project_api.get("sessions?limit=0"), 422, "limit"),
        (project_api.get("nothing"), 404, None),
        (project_api.put("sessions"), 405, None),
        (project_api.get("snapshots"), 405, None),
        (project_api.patch("findings/abc", content="{"), 400, None),
        (project_api.patch("findings/abc", json={"verdict": "maybe"}), 422, "verdict"),
        (project_api.patch("findings/abc", content=b" " * 3_000_000), 413, None),
    ):
        assert (reply.status_code, reply.json().get("field")) == (status, field)
        assert reply.headers["Content-Type"] == "application/problem+json"


def test_the_openapi_document_covers_ingest_and_reading(server):
    document = httpx.get(f"{server.url}/api/v1/openapi.json").json()
    assert {"/api/v1/snapshots", "/api/v1/batch", "/api/v1/sessions/{name}/findings"} <= document["paths"].keys()
    assert document["components"]["schemas"]["SnapshotBody"]["required"] == ["session"]


def test_health_needs_no_key(server):
    assert httpx.get(f"{server.url}/healthz").json() == {"status": "ok"}
