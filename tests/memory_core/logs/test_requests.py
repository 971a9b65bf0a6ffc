import json

import pytest

from memory_core.client.lines import Encoder
from memory_core.errors import BadInput
from tests.support.log_samples import SAMPLES, requests
from tests.support.logs import events, evictions, sessions, texts, turns


def snapshot(**fields):
    return {"type": "snapshot", "session": "s"} | fields


def user(text):
    return {"role": "user", "content": text}


@pytest.mark.parametrize(
    "log",
    [requests(), json.dumps(requests()).encode(), [{"request": body, "response": "ok"} for body in requests()]],
)
def test_requests_are_the_numbered_turns_of_one_session(log):
    assert [(turn.turn, len(texts(turn))) for turn in turns(log)] == [(1, 1), (2, 3), (3, 3)]
    assert evictions(log) == [(3, "fifo")]


@pytest.mark.parametrize("name", SAMPLES)
def test_batch_lines_with_deltas_give_back_the_events(name):
    def essence(event):
        fields = ("session", "turn", "reason", "messages", "window", "details", "title", "time")
        return [getattr(event, field, None) for field in fields]

    original = events(SAMPLES[name]())
    lines = b"".join(map(Encoder().line, original))
    assert list(map(essence, events(lines))) == list(map(essence, original))


def test_batch_lines_may_be_late_and_repeated():
    first, second = snapshot(turn=1, messages=[user("a")]), snapshot(turn=2, id="two", messages=[user("b")])
    report = {"type": "eviction", "session": "s", "before": "two", "reason": "weighted"}
    log = [second, first, first | {"usage": {"prompt_tokens": 5}}, report]
    assert evictions(log) == [(2, "weighted")]
    assert [change.turn.reported for change in sessions(log)[0].changes] == [5, None]


def test_a_chain_of_responses_is_made_whole():
    answer = {"id": "r1", "output": [{"type": "message", "role": "assistant", "content": "b"}]}
    log = [snapshot(input="a", response=answer), snapshot(input=[user("c")], previous_response_id="r1")]
    assert texts(turns(log)[1]) == ["a", "b", "c"]


def test_a_base_outside_the_file_can_be_imported_but_not_checked():
    log = [snapshot(turn=8, base=7, messages=[[0, 2], user("c")])]
    assert (turns(log)[0].base, turns(log)[0].window["messages"][0]) == (7, range(2))
    with pytest.raises(BadInput, match="changes to turn 7"):
        sessions(log)


def test_a_range_past_its_base_is_refused():
    with pytest.raises(BadInput, match=r"turn 2 copies \[0, 5\]"):
        events([snapshot(messages=[user("a")]), snapshot(base=1, messages=[[0, 5]])])


def test_a_message_that_cannot_be_read_names_its_turn():
    with pytest.raises(BadInput, match="turn 2 of s: "):
        sessions([snapshot(messages=[user("a")]), snapshot(messages=[{"colour": "blue"}])])
