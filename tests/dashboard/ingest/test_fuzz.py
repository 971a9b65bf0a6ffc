"""Seeded mutations of good requests: none may give a 500, and whatever is acknowledged is analysed and reads back."""

import copy
import json
import os
import random
from urllib.parse import quote

import pytest

from tests.support.windows import lines, read, user

ROUNDS = int(os.environ.get("LAPSE_TEST_FUZZ_ROUNDS", "100"))
ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**9, 2**63, 2**70, 1e308, [], {}, [[]], [None], [[0, 1]], {"type": None}, [{}]),
    *("", " ", "\0", "\ud83d", "#1", "{", "../..", "a" * 201, "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59Z"),
    *("tool", "text", "image", "tool_use", "tool_result", "compaction", "summary", "rewind", "[", "**/[!", "rm -rf $("),
]
USE = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "a", "old_string": "x", "new_string": "y"}}
EVENTS = [
    {
        "messages": [user("Never edit db/."), *read("c", "a.py", "x = 1")],
        "tools": [{"type": "function", "function": {"name": "read_file", "parameters": {}}}],
        "response": {"choices": [{"message": read("d", "db/a.py", "")[0]}], "usage": {"prompt_tokens": 90}},
        "constraints": [{"text": "No pushing.", "forbid": {"paths": ["db/**"], "commands": ["git push"]}}],
        "model": "gpt-4o",
        "limit": 100,
        "cwd": "/w",
        "time": 1e9,
        "tags": ["a"],
        "parent": "p",
        "id": "i",
    },
    {
        "system": [{"type": "text", "text": "Be brief."}],
        "messages": [
            {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, USE]},
            user([{"type": "tool_result", "tool_use_id": "t", "content": "Done.", "is_error": False}]),
        ],
        "usage": {"input_tokens": 5, "cache_read_input_tokens": 50, "output_tokens": 2},
        "response": {"content": [USE], "context_management": {"applied_edits": [{"cleared_tool_uses": 1}]}},
    },
    {
        "input": [{"type": "function_call", "call_id": "c", "name": "shell", "arguments": '{"command": "git push"}'}],
        "previous_response_id": "r",
        "response": {"id": "r", "output": [{"type": "compaction", "id": "k"}]},
    },
    {"contents": [{"role": "model", "parts": [{"functionCall": {"name": "f", "args": {}}}]}], "config": {"tools": []}},
    {"messages": [{"type": "ai", "content": "", "tool_calls": [{"id": "1", "name": "f", "args": {}}]}], "turn": 2},
    {"messages": [[0, 1], {**user("Out."), "lapse": {"result_of": "c", "failed": True}}], "base": 1, "same": []},
    {"messages": [{"lapse_tokens": [3], "value": user("Hi.")}], "traced": True, "id": "span", "time": 5},
    {"type": "eviction", "turn": 2, "reason": "fifo", "messages": [user("Never edit db/.")], "summary": "Work."},
    {"type": "rules", "files": [{"path": "AGENTS.md", "text": "Never run `git push`."}]},
]
SPAN = {
    "traceId": "ab" * 16,
    "spanId": "cd" * 8,
    "startTimeUnixNano": "1",
    "endTimeUnixNano": "2",
    "name": "chat",
    "attributes": [
        {"key": "gen_ai.conversation.id", "value": {"stringValue": "traced"}},
        {"key": "gen_ai.request.model", "value": {"stringValue": "gpt-4o"}},
        {"key": "gen_ai.prompt.0.role", "value": {"stringValue": "user"}},
        {"key": "gen_ai.prompt.0.content", "value": {"stringValue": "Hi."}},
        {"key": "gen_ai.usage.input_tokens", "value": {"intValue": 9}},
    ],
}


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mutated(value, chance):
    value = copy.deepcopy(value)
    for _ in range(chance.randrange(3)):
        parent, key = chance.choice(list(places(value)))
        parent[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return value


def assert_all_is_analysed(api):
    sessions = api.get("sessions?limit=1000").json()["items"]
    assert sessions
    for session in sessions:
        assert api.analyzed(session["id"])["failures"] == []
        turns = api.items(session["id"], "turns")
        assert all(sum(turn["by_source"].values()) == turn["tokens"] for turn in turns)
        last = [f"turns/{turn['turn']}{part}" for turn in turns[-1:] for part in ("", "/snapshot")]
        for path in ("evictions", "findings", "rules", "reminders", *last):
            api.read(session["id"], path)


def test_mutated_events(project_api):
    chance = random.Random(1)
    events = [
        {"type": "snapshot", "session": f"s{n // 100}", **mutated(chance.choice(EVENTS), chance)}
        for n in range(4 * ROUNDS)
    ]
    results = project_api.post("batch", content=lines(*events[:10_000])).json()["results"]
    assert {201, 422} <= {result["status"] for result in results} <= {200, 201, 400, 409, 413, 422}
    assert_all_is_analysed(project_api)


def test_mutated_spans(server, project_api):
    chance = random.Random(2)
    for n in range(ROUNDS):
        export = {"resourceSpans": [{"scopeSpans": [{"spans": [mutated(SPAN | {"spanId": f"{n:016x}"}, chance)]}]}]}
        headers = {"Content-Type": "application/json"}
        answer = project_api.post(f"{server.url}/v1/traces", content=json.dumps(export), headers=headers)
        assert answer.status_code in (200, 400), export
    assert_all_is_analysed(project_api)


@pytest.mark.parametrize("odd", ["", "\0", "-1", "9" * 30, '"*(', "\U0001f600" * 300], ids=range(6))
def test_odd_values_in_every_parameter_of_the_openapi_document(project_api, odd):
    project_api.post("snapshots", json={"session": "1", "messages": [user("Hi.")]})
    paths = project_api.get("openapi.json").json()["paths"]
    for path, parameters in ((path, ways["get"]["parameters"]) for path, ways in paths.items() if "get" in ways):
        usual = {parameter["name"]: "1" for parameter in parameters if parameter["in"] == "path"}
        for name in (parameter["name"] for parameter in parameters):
            url = path.removeprefix("/api/v1/").format_map(usual | {name: quote(odd, safe="")})
            answer = project_api.get(url, params={} if name in usual else {name: odd})
            assert answer.status_code == 200 or 400 <= answer.json()["status"] < 500, (path, name)


@pytest.mark.parametrize("body", ["[null]", "5", "null"])
def test_a_change_that_is_no_object_is_refused(project_api, body):
    assert project_api.patch("project", content=body).status_code == 400


@pytest.mark.parametrize("field", ["agent", "model", "title"])
def test_a_secret_in_a_label_is_replaced(project_api, field):
    token = "ghp_" + "".join(random.Random(3).choices("abcdefghijkLMNOP0123456789", k=36))
    project_api.post("snapshots", json={"session": "s", "messages": [], field: f"via {token}"})
    assert project_api.analyzed("s")[field].startswith("via [REDACTED:github:")
