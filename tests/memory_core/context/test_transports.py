from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.support.context import Refused, http_server, in_process, over_http, over_stdio, put

SOURCE = '"""Orders."""\n@app.get("/orders/{id}")\ndef get_order(id: int) -> Order:\n    return None\n'


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("connect", [over_stdio, over_http])
def test_every_tool_and_resource(root, connect, mode, server, project_api, monkeypatch):
    put(root, {"shop/orders.py": SOURCE})
    rule = "Do not change the database schema."
    for text in (rule, "Go on."):
        project_api.post("snapshots", json={"session": "a/b", "messages": [{"role": "user", "content": text}]})
    project_api.analyzed("a/b")
    monkeypatch.setenv("LAPSE_URL", server.url)
    monkeypatch.setenv("LAPSE_KEY", project_api.key)

    with connect(root, mode=mode) as agent:
        assert agent.call("search_files", keyword="order") == [
            {"path": "shop/orders.py", "summary": "Orders. Defines get_order, GET /orders/{id}."}
        ]
        spec = agent.call("get_api_spec", endpoint="GET /orders/7")["matches"][0]
        assert spec["signature"] == "def get_order(id: int) -> Order"
        assert "line 3: def get_order" in agent.text("prefetch", task="Fix how an order is fetched")
        first = agent.read("shop/orders.py")
        assert first["content"] == SOURCE
        assert agent.read("shop/orders.py", known_version=first["version"]) == "CACHE_HIT"
        agent.write("shop/orders.py", "def cancel(): ...\n", first["version"])
        with pytest.raises(Refused, match="stale"):
            agent.write("shop/orders.py", "", first["version"])
        agent.call("record_error", error="KeyError: 'total'", solution="Sum the lines first")
        assert agent.call("search_errors", keyword="keyerror") == agent.resource("errors")["errors"] != []
        assert agent.resource("files") == {"files": ["shop/orders.py"], "total": 1}
        assert [api["signature"] for api in agent.resource("apis")["apis"]] == ["def cancel()"]
        assert rule in agent.text("recall")


def test_recall_does_not_guess_among_sessions(agent, server, project_api, monkeypatch):
    with pytest.raises(Refused, match="lapse serve"):
        agent.text("recall")
    monkeypatch.setenv("LAPSE_URL", server.url)
    monkeypatch.setenv("LAPSE_KEY", project_api.key)
    for session in ("one", "two"):
        project_api.post("snapshots", json={"session": session, "messages": [{"role": "user", "content": "Hello"}]})
    with pytest.raises(Refused, match=r"two.*one"):
        agent.text("recall")
    assert agent.text("recall", session="one").startswith("Nothing")


def test_writing_is_off_by_default(root):
    with in_process(root, allow_write=False) as agent:
        assert "update_file" not in agent.tools()
        with pytest.raises(Refused):
            agent.write("new.txt", "text")
    assert not any(root.iterdir())


def test_http_needs_the_token_and_a_loopback_name(root):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    with http_server(root) as (url, token):

        def status(**headers):
            return httpx.post(url, json=request, headers={"Accept": "application/json", **headers}).status_code

        assert url.startswith("http://127.0.0.1:")
        assert status() == status(Authorization="Bearer wrong") == 401
        assert status(Authorization=f"Bearer {token}") == 200
        assert status(Authorization=f"Bearer {token}", Origin="https://example.com") == 403


def test_no_update_is_lost_between_two_server_processes(root):
    put(root, {"count": "0"})

    def add_twenty(agent):
        added = 0
        while added < 20:
            found = agent.read("count")
            with suppress(Refused):
                agent.write("count", str(int(found["content"]) + 1), found["version"])
                added += 1

    with over_stdio(root) as one, over_stdio(root) as two, ThreadPoolExecutor() as pool:
        list(pool.map(add_twenty, [one, two, one, two]))
    assert [(file.name, file.read_text()) for file in root.iterdir()] == [("count", "80")]
