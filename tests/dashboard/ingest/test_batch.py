import json

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.windows import lines, unique, user


def snapshot(name, **fields):
    return {"type": "snapshot", "session": name, **fields}


def test_a_bad_line_is_named_and_the_rest_stored(api):
    name = unique()
    body = lines(snapshot(name, messages=[user("a")])) + "\n\n{oops\n" + lines(snapshot(name, messages=[user("b")]))
    reply = api.post("batch", content=body)
    assert reply.status_code == 422
    assert [(item["line"], item["status"]) for item in reply.json()["results"]] == [(1, 201), (3, 400), (4, 201)]
    assert "Line 3" in reply.json()["detail"]
    assert api.read(name)["turns"] == 2


def test_a_batch_saved_on_windows_reads_like_a_clean_one(api):
    name = unique()
    events = [json.dumps(snapshot(name, messages=[user(f"a\u2028{n}")]), ensure_ascii=False) for n in range(2)]
    assert api.post("batch", content=("\r\n".join(events) + "\r\n\r\n").encode("utf-8-sig")).status_code == 200
    assert api.read(name, "turns/2/snapshot")["messages"] == [user("a\u20281")]


def test_a_delta_copies_from_its_base(api):
    name = unique()
    first = snapshot(name, id="one", system="Be brief.", messages=[user("a"), user("b"), user("c")])
    second = snapshot(name, base="one", same=["system"], messages=[[1, 3], user("d")])
    assert api.post("batch", content=lines(first, second)).status_code == 200
    stored = api.read(name, "turns/2/snapshot")
    assert (stored["system"], stored["messages"]) == ("Be brief.", [user("b"), user("c"), user("d")])
    assert api.post("snapshots", json=snapshot(name, base=1, messages=[[0, 9]])).status_code == 422


def test_an_unknown_base_asks_for_the_whole_window(api):
    name = unique()
    [refused] = api.post("batch", content=lines(snapshot(name, base="gone", messages=[[0, 1]]))).json()["results"]
    assert (refused["status"], refused["code"]) == (409, "unknown_base")
    assert api.get(f"sessions/{name}").status_code == 404


def test_a_socket_acknowledges_each_event_in_order(server):
    name = unique()
    url = server.url.replace("http", "ws") + "/ws/v1/ingest"
    with connect(url, additional_headers={"Authorization": f"Bearer {server.key}"}, max_queue=None) as socket:
        for number in range(300):
            socket.send("oops" if number == 7 else json.dumps(snapshot(name, messages=[user(str(number))])))
        answers = [json.loads(socket.recv(30)) for _ in range(300)]
    assert [answer["ack"] for answer in answers] == list(range(1, 301))
    assert [answer["status"] for answer in answers] == [400 if number == 7 else 201 for number in range(300)]
    assert server.api.read(name)["turns"] == 299


def test_a_socket_needs_a_key(server):
    with pytest.raises(InvalidStatus) as refusal:
        connect(server.url.replace("http", "ws") + "/ws/v1/ingest")
    assert refusal.value.response.status_code == 401
