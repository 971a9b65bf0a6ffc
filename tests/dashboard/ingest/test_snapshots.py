import base64
import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from memory_core.window.tokens import MEDIA_TOKENS, count_text
from tests.support.server import Api
from tests.support.windows import SYSTEM, call, read, result, unique, user


@pytest.fixture
def name():
    return unique()


def post(api, session, **fields):
    return api.post("snapshots", content=json.dumps({"session": session, **fields}))


def test_a_snapshot_is_stored_and_reads_back(api, name):
    window = {"system": "Be brief.", "tools": [{"name": "ls", "input_schema": {}}], "messages": [user("你好")]}
    reply = post(api, name, temperature=0, **window)
    assert reply.status_code == 201
    assert reply.json().keys() == {"session", "turn", "tokens", "url"}
    assert api.read(name, "turns/1/snapshot") == {"session": name, "turn": 1, **window}
    assert api.read(name, "turns/1")["tokens"] == reply.json()["tokens"] == api.read(name)["peak_tokens"]


def test_a_turn_left_out_is_the_next_one(api, name):
    post(api, name, turn=4, messages=[user("a")])
    assert post(api, name, messages=[user("a")]).json()["turn"] == 5


def test_a_retry_is_200_and_another_window_409(api, name):
    assert post(api, name, turn=1, messages=[user("a")]).status_code == 201
    assert post(api, name, turn=1, messages=[{"content": "a", "role": "user"}]).status_code == 200
    refused = post(api, name, turn=1, messages=[user("b")])
    assert (refused.status_code, refused.json()["field"]) == (409, "turn")
    assert api.read(name)["turns"] == 1


def test_an_id_makes_a_retry_safe_without_a_turn(api, name):
    assert [post(api, name, id="x", messages=[user("a")]).status_code for _ in range(2)] == [201, 200]
    assert post(api, name, id="x", turn=2, messages=[user("a")]).status_code == 409


def test_a_repeat_adds_response_and_usage(api, name):
    window = [user("Never run `make deploy`.")]
    post(api, name, turn=1, messages=window)
    assert api.items(name, "findings") == []
    deploy = call("c", "run_command", command="make deploy")
    assert post(api, name, turn=1, messages=window, response=deploy, usage={"prompt_tokens": 3}).json()["tokens"] == 3
    assert [finding["kind"] for finding in api.items(name, "findings")] == ["violated_constraint"]
    assert api.read(name)["peak_tokens"] == 3


def test_concurrent_senders_get_distinct_turns(api, name):
    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(lambda n: post(api, name, messages=[user(str(n))]).json()["turn"], range(40)))
    assert sorted(turns) == list(range(1, 41))
    assert all(api.read(name, f"turns/{turn}/snapshot")["messages"] == [user(str(n))] for n, turn in enumerate(turns))


@pytest.mark.parametrize("odd", ["a/b", "a/turns", "%2F", "名前 ?#", "nul\0", "\uffff0", "x" * 190])
def test_any_name_works_in_a_path(api, name, odd):
    session = name[-8:] + odd
    post(api, session, messages=[user("a")])
    found = api.read(session)
    assert found["name"] == session
    assert api.read(found["id"], "turns")["items"][0]["turn"] == 1


def test_nul_is_kept_and_a_lone_surrogate_mended(api, name):
    post(api, name, messages=[user("a\0b \ud83d \\ud83d 😀")], agent="\0", tags=["\0"])
    assert api.read(name, "turns/1/snapshot")["messages"] == [user("a\0b \ufffd \\ud83d 😀")]
    assert api.analyzed(name)["title"].startswith("a\0b")


@pytest.mark.parametrize("text", ["<|endoftext|>", " " * 2_000_000], ids=["special token", "spaces"])
def test_odd_text_is_counted_as_text(api, name, text):
    assert post(api, name, messages=[user(text)]).json()["tokens"] == count_text(text) > 1


def test_an_image_is_counted_as_an_image(api, name):
    url = "data:image/png;base64," + base64.b64encode(bytes(range(256)) * 9_000).decode()
    post(api, name, messages=[user([{"type": "image_url", "image_url": {"url": url}}])])
    [turn] = api.items(name, "turns")
    assert turn["tokens"] == turn["by_source"]["media"] == MEDIA_TOKENS


def test_a_moving_cache_mark_is_no_eviction(api, name):
    def marked(text, mark):
        return user([{"type": "text", "text": text, **({"cache_control": {"type": "ephemeral"}} if mark else {})}])

    post(api, name, messages=[marked("a", True)])
    post(api, name, messages=[marked("a", False), marked("b", True)])
    assert api.items(name, "evictions") == []
    assert [block["since_turn"] for block in api.read(name, "turns/2")["blocks"]] == [1, 2]


def test_composition_is_calibrated_and_shows_the_unseen_part(api, name):
    window = [SYSTEM, user("Look around.")]
    for turn in range(1, 5):
        counted = post(api, name, turn=turn, messages=window).json()["tokens"]
        usage = {"input_tokens": 5, "cache_read_input_tokens": round(1.25 * counted) + 15_995}
        post(api, name, turn=turn, messages=window, usage=usage)
        window = window + read(f"c{turn}", f"{turn}.py", f"value_{turn} = {turn}\n" * 400)
    last = api.items(name, "turns")[-1]
    assert sum(last["by_source"].values()) == last["tokens"] == last["reported_tokens"]
    assert last["by_source"]["unlogged"] == pytest.approx(16_000, abs=2)
    assert last["by_source"]["file"] > last["counted_tokens"]


def test_call_ids_that_are_reused_pair_within_their_round(api, name):
    first = [user("go"), *read("c", "a.py", "A = 1")]
    post(api, name, messages=first)
    post(api, name, messages=[*first, call("c", "run_command", command="date"), result("c", "Monday")])
    sources = [block["source"] for block in api.read(name, "turns/2")["blocks"]]
    assert sources == ["user", "tool_call", "file", "tool_call", "tool_result"]


def test_a_responses_chain_is_joined_into_whole_windows(api, name):
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi."}]}
    post(
        api, name, input="Hello", instructions="Be kind.", response={"id": "r1", "object": "response", "output": [said]}
    )
    post(api, name, input=[user("More")], instructions="Be kind.", previous_response_id="r1")
    assert [block["preview"] for block in api.read(name, "turns/2")["blocks"]] == ["Be kind.", "Hello", "Hi.", "More"]
    assert api.items(name, "evictions") == []


def test_a_gzipped_body_is_inflated(api, name):
    body = gzip.compress(json.dumps({"session": name, "messages": [user("a" * 3_000_000)]}).encode())
    assert api.post("snapshots", content=body, headers={"Content-Encoding": "gzip"}).status_code == 201


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ('{"session": "s", "messages": [', 400, None),
        ("[]", 422, None),
        ('{"messages": []}', 422, "session"),
        ('{"session": "", "messages": []}', 422, "session"),
        ('{"session": "s"}', 422, "messages"),
        ('{"session": "s", "turn": 0, "messages": []}', 422, "turn"),
        ('{"session": "s", "messages": "hi"}', 422, "messages"),
        ('{"session": "s", "messages": [{"role": "user", "content": "a"}, "hi"]}', 422, "messages[1]"),
        ('{"session": "s", "messages": [], "time": 1e30}', 422, "time"),
        (
            '{"session": "s", "messages": [{"role": "user", "content": ' + "[" * 200 + "]" * 200 + "}]}",
            422,
            "messages[0]",
        ),
        ('{"session": "s", "messages": ' + "[" * 100_000 + "]" * 100_000 + "}", 400, None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_bad_input_names_its_cause_and_stores_nothing(api, body, status, field):
    reply = api.post("snapshots", content=body)
    assert (reply.status_code, reply.json().get("field")) == (status, field)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert api.get("sessions/s").status_code == 404


def test_a_body_that_inflates_past_the_limit_is_413(api):
    bomb = gzip.compress(b" " * (65 << 20), 1)
    assert api.post("snapshots", content=bomb, headers={"Content-Encoding": "gzip"}).status_code == 413


def test_keys_and_scopes_are_checked(server, name):
    body = {"session": name, "messages": []}
    assert httpx.post(f"{server.url}/api/v1/snapshots", json=body).status_code == 401
    assert Api(server.url, "lapse_wrong").post("snapshots", json=body).status_code == 401
    assert Api(server.url, server.new_key("default", "read")).post("snapshots", json=body).status_code == 403
    ingest = Api(server.url, server.new_key("default", "ingest"))
    assert ingest.post("snapshots", json=body).status_code == 201
    assert ingest.get("sessions").status_code == 403
    assert Api(server.url, server.new_key("another")).get(f"sessions/{name}").status_code == 404
