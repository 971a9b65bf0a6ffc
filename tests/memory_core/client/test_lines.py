from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core import wire
from memory_core.client.lines import Encoder, encode
from memory_core.events import (
    Clearing,
    Constraint,
    Details,
    EvictionReport,
    Forbid,
    RuleFile,
    RuleFiles,
    Snapshot,
    Usage,
)


def message(text):
    return b'{"role":"user","content":"%b"}' % str(text).encode()


DETAILS = Details(
    "gpt-4o", 9000, "/repo", Usage(100, 5, 60, 10), (Constraint("No pushing", Forbid(("db/**",), ("git push",))),),
    Clearing(2, ("memory",), True), True, True, "conv_1",
)  # fmt: skip
EVENTS = [
    Snapshot(
        "s", {"system": b'"Be brief."', "messages": [message(1), range(1, 3)]}, 4, "id-4", DETAILS, [message(2)],
        "resp_4", datetime(2026, 1, 2, 3, 4, 5, 6, UTC), "agent", "parent", "title", ("a", "b=c"),
        "id-3", ("tools",), "resp_3",
    ),
    EvictionReport("s", 4, "summary", [message(1)], "It went well.", "id-4"),
    RuleFiles("s", (RuleFile("CLAUDE.md", "Never push.\n"),)),
]  # fmt: skip


def comparable(event):
    return msgspec.json.decode(msgspec.json.encode(event, enc_hook=str))


def as_raw(event):
    def raw(value):
        return (
            list(map(raw, value)) if isinstance(value, list) else msgspec.Raw(value) if type(value) is bytes else value
        )

    if isinstance(event, Snapshot):
        return replace(
            event, window={name: raw(value) for name, value in event.window.items()}, response=raw(event.response)
        )
    return replace(event, messages=raw(event.messages)) if isinstance(event, EvictionReport) else event


@pytest.mark.parametrize("event", EVENTS, ids=lambda event: type(event).__name__)
def test_every_field_survives_the_wire(event):
    sent = comparable(as_raw(event))
    assert all(sent.values()) and all(sent.get("details", {}).values()), "give the new field a value in EVENTS"
    assert comparable(as_raw(wire.read_event(encode(event)))) == sent


def test_an_indented_message_stays_on_one_line():
    line = encode(Snapshot("s", {"messages": [b'{\r\n "role": "user",\n "content": "a\\nb"\n}']}))
    assert line.count(b"\n") == 1
    assert msgspec.json.decode(line)["messages"] == [{"role": "user", "content": "a\nb"}]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.lists(st.integers(0, 6), max_size=8), st.integers(0, 1)), max_size=8)
)
def test_deltas_rebuild_each_window_and_repeat_no_message_of_the_base(turns):
    encoder, stored = Encoder(), {}
    for number, (session, texts, system) in enumerate(turns, 1):
        window = {"system": b'"%d"' % system, "messages": list(map(message, texts))}
        sent = wire.read_event(encoder.line(Snapshot(session, window, number)))
        base = stored[session, sent.base] if sent.base else {}
        rebuilt = {name: base[name] for name in sent.same}
        if "system" in sent.window:
            rebuilt["system"] = bytes(sent.window["system"])
        for item in sent.window.get("messages", ()):
            if not isinstance(item, range) and bytes(item) in base.get("messages", ()):
                assert window["messages"].count(bytes(item)) > 1
            copied = base["messages"][item.start : item.stop] if isinstance(item, range) else [bytes(item)]
            rebuilt.setdefault("messages", []).extend(copied)
        stored[session, number] = {"messages": []} | rebuilt
        assert stored[session, number] == window


@pytest.mark.parametrize("chain", [{"previous_response_id": "resp_1"}, {"details": Details(conversation="conv_1")}])
def test_input_that_the_server_extends_is_no_base(chain):
    encoder = Encoder()
    lines = [encoder.line(Snapshot("s", {"input": [message("go on")]}, turn, **chain)) for turn in (1, 2)]
    assert message("go on") in lines[1]


def test_an_array_among_the_messages_is_not_passed_off_as_a_range():
    encoder = Encoder()
    encoder.line(Snapshot("s", {"messages": [message(1)]}, 1))
    assert b'"base"' not in encoder.line(Snapshot("s", {"messages": [b"[0,1]"]}, 2))
