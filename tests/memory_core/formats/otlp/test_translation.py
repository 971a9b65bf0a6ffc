import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.errors import BadInput, Malformed, TooLarge
from memory_core.events import Usage
from memory_core.formats import blocks_of
from memory_core.formats.otlp import Translator, json_encoding, protobuf, sightings, size
from memory_core.jsonio import loads
from memory_core.offline import analyze
from memory_core.window.blocks import Kind, Slot
from tests.support import otlp
from tests.support.otlp import CONVENTIONS, DETAILS, TRACE, conversation, genai, log, logs, openinference, span, traces
from tests.support.windows import user

WINDOW, REPLY = conversation(12)
NAMED = {"gen_ai.conversation.id": "chat-1"}


@pytest.fixture(params=["protobuf", "json"])
def send(request):
    translator = Translator()

    def send(export):
        if request.param == "json":
            return translator.translate(json_encoding.records(json.dumps(otlp.as_json(export)).encode()))
        read = protobuf.spans if hasattr(export, "resource_spans") else protobuf.logs
        return translator.translate(read(export.SerializeToString()))

    return send


def keys(messages):
    values = [message if isinstance(message, dict) else loads(message) for message in messages]
    return [block.key for value in values for block in blocks_of(Slot.MESSAGE, value)]


def message_logs(of, window=WINDOW, reply=REPLY, after=0):
    events = otlp.message_events(window, reply)
    return [log(name, of, body=body, after=after + place) for place, (name, body) in enumerate(events)]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_convention_gives_the_blocks_of_the_request(send, convention):
    found = send(traces(span(convention(WINDOW, REPLY))))
    [snapshot] = found.snapshots
    assert keys(snapshot.window["messages"]) == keys(WINDOW)
    assert keys(snapshot.response) == keys([REPLY])
    assert (snapshot.session, snapshot.time.timestamp()) == (TRACE.hex(), 1_790_000_001)
    assert snapshot.details.traced and not snapshot.details.incomplete
    assert not found.notices and not found.rejected


def test_messages_in_span_events_are_read(send):
    events = [{"name": name, "attributes": otlp.pairs(body)} for name, body in otlp.message_events(WINDOW, REPLY)]
    details = [{"name": DETAILS, "attributes": otlp.pairs(genai(WINDOW, REPLY))}]
    found = send(traces(span({}, 1, events=events), span({}, 2, events=details)))
    assert [keys([*s.window["messages"], *s.response]) for s in found.snapshots] == [keys([*WINDOW, REPLY])] * 2


def test_a_request_in_one_attribute_is_read(send):
    values = {"input.value": {"messages": WINDOW}, "output.value": {"choices": [{"message": REPLY}]}}
    attributes = {"openinference.span.kind": "LLM"} | {key: json.dumps(value) for key, value in values.items()}
    [snapshot] = send(traces(span(attributes))).snapshots
    assert keys([*snapshot.window["messages"], *snapshot.response]) == keys([*WINDOW, REPLY])


def test_instructions_tools_model_and_usage_are_read(send):
    extras = {
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Be brief."}]),
        "gen_ai.tool.definitions": json.dumps([{"type": "function", "name": "grep"}]),
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.usage.input_tokens": 900,
        "gen_ai.usage.output_tokens": "7",
        "gen_ai.usage.cache_read.input_tokens": 800,
        "gen_ai.usage.cache_write.input_tokens": 50,
    }
    [session] = analyze(send(traces(span(genai([user("Hi")]) | extras | NAMED))).snapshots)
    [change] = session.changes
    assert [(stay.source, stay.block.name) for stay in change.entered] == [
        ("tools", "grep"),
        ("system", ""),
        ("user", ""),
    ]
    assert (session.name, change.turn.details.model) == ("chat-1", "gpt-4o")
    assert change.turn.details.usage == Usage(900, 7, 800, 50)


def test_parts_of_flattened_messages_stay_parts(send):
    image = "data:image/png;base64," + "QUJD" * 10
    contents = "llm.input_messages.0.message.contents"
    inference = {
        f"{contents}.0.message_content.text": "What is this?",
        f"{contents}.1.message_content.type": "image",
        f"{contents}.1.message_content.image.image.url": image,
    }
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": image}}]
    found = send(traces(span(inference, 1), span({"gen_ai.prompt.0.content": json.dumps(parts)}, 2)))
    kinds = [[block.kind for block in blocks_of(Slot.MESSAGE, loads(s.window["messages"][0]))] for s in found.snapshots]
    assert kinds == [[Kind.TEXT, Kind.MEDIA]] * 2


@pytest.mark.parametrize(
    "attributes",
    [
        {"http.request.method": "GET"},
        genai(WINDOW) | {"gen_ai.operation.name": "invoke_agent"},
        {"gen_ai.operation.name": "execute_tool", "gen_ai.request.model": "gpt-4o"},
        {"llm.request.type": "embedding", "gen_ai.prompt.0.content": "a document"},
        openinference(WINDOW) | {"openinference.span.kind": "CHAIN"},
    ],
)
def test_other_spans_are_ignored_without_remark(send, attributes):
    found = send(traces(span(attributes)))
    assert (found.snapshots, found.rejected, found.notices) == ([], [], [])


def test_a_call_takes_the_session_that_its_trace_names(send):
    [snapshot] = send(traces(span(genai(WINDOW)), span({"session.id": "from-the-root"}, 0, 9))).snapshots
    assert snapshot.session == "from-the-root"


def test_a_root_span_that_ends_late_does_not_split_the_trace(send):
    first = send(traces(span(genai(conversation(0)[0]))))
    last = send(traces(span(genai(WINDOW), 2), span({"session.id": "from-the-root"}, 0, 9)))
    assert first.snapshots[0].session == last.snapshots[0].session


def test_long_session_names_stay_distinct(send):
    found = send(traces(*(span(genai(WINDOW) | {"session.id": "x" * 300 + str(n)}, n) for n in (1, 2))))
    assert len({snapshot.session for snapshot in found.snapshots}) == 2
    assert len(found.snapshots[0].session) == 200


def test_a_repeated_span_has_the_same_id_even_after_a_restart(send):
    request = traces(span(genai(WINDOW)))
    [fresh] = Translator().translate(protobuf.spans(request.SerializeToString())).snapshots
    assert [send(request).snapshots[0].id for _ in range(2)] == [fresh.id] * 2


@pytest.mark.parametrize("nested", [True, False])
def test_two_instrumentations_of_a_call_share_an_id(send, nested):
    ids = []
    for turn in range(3):
        outer = span(openinference(*conversation(turn)) | NAMED, turn, 0.9)
        inner = span(genai(*conversation(turn)), turn + 0.1, 0.7, parent_span_id=outer.span_id if nested else b"")
        ids.append({send(traces(each, scope=str(place))).snapshots[0].id for place, each in enumerate((inner, outer))})
    assert [len(each) for each in ids] == [1, 1, 1]
    assert len(set.union(*ids)) == 3


def test_the_whole_sighting_of_a_call_is_kept(send):
    outer = span(genai(WINDOW, REPLY), 1, 0.9)
    inner = span(openinference(WINDOW[:5]) | NAMED, 1.1, 0.7, parent_span_id=outer.span_id, dropped_attributes_count=9)
    [snapshot] = send(traces(outer, inner)).snapshots
    assert (snapshot.session, snapshot.details.incomplete) == ("chat-1", False)
    assert keys(snapshot.window["messages"]) == keys(WINDOW)


def test_calls_that_only_look_alike_stay_apart(send):
    loop = [span(genai(WINDOW) | {"gen_ai.response.id": "always-the-same"}, second) for second in (1, 2, 3)]
    parallel_samples = [span(genai(WINDOW), 9), span(genai(WINDOW), 9)]
    assert len({snapshot.id for snapshot in send(traces(*loop, *parallel_samples)).snapshots}) == 5


@pytest.mark.parametrize("span_has_content", [True, False])
@pytest.mark.parametrize("log_first", [True, False])
def test_a_span_and_its_log_record_are_one_call(send, span_has_content, log_first):
    content = genai(WINDOW, REPLY) if span_has_content else {"gen_ai.operation.name": "chat"}
    call = span(content | {"gen_ai.usage.input_tokens": 77})
    requests = [traces(call), logs(log(DETAILS, call, otlp.structured(WINDOW, REPLY), after=400))]
    snapshots = [snapshot for request in requests[:: -1 if log_first else 1] for snapshot in send(request).snapshots]
    assert len({(snapshot.session, snapshot.id) for snapshot in snapshots}) == 1
    assert snapshots[-1].details.usage.input == 77


def test_log_records_under_one_agent_span_are_separate_calls(send):
    agent = span({})
    details = [log(DETAILS, agent, otlp.structured(*conversation(n)), after=n) for n in range(3)]
    older = [record for n in (4, 5) for record in message_logs(agent, *conversation(n), after=n * 100)]
    snapshots = send(logs(*details, *older)).snapshots
    assert [len(snapshot.window["messages"]) for snapshot in snapshots] == [2, 4, 6, 10, 12]
    assert len({snapshot.id for snapshot in snapshots}) == 5


def test_a_record_for_each_message_waits_for_the_reply_and_survives_retries(send):
    records = message_logs(span({}))
    assert send(logs(*records[:9])).snapshots == send(logs(*records[:9])).snapshots == []
    for _ in range(2):
        [snapshot] = send(logs(*records[9:])).snapshots
        assert keys([*snapshot.window["messages"], *snapshot.response]) == keys([*WINDOW, REPLY])


def test_dropped_attributes_make_an_incomplete_snapshot(send):
    found = send(traces(span(openinference(WINDOW), dropped_attributes_count=1)))
    assert found.snapshots[0].details.incomplete
    assert "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT" in found.notices[0]


def test_a_chained_request_is_incomplete(send):
    chained = {"llm.invocation_parameters": json.dumps({"previous_response_id": "resp_1"})}
    assert send(traces(span(openinference(WINDOW[-1:]) | chained))).snapshots[0].details.incomplete


@pytest.mark.parametrize(
    ("scope", "attributes", "setting"),
    [
        ("opentelemetry.instrumentation.openai_v2", {"gen_ai.operation.name": "chat"}, "CAPTURE_MESSAGE_CONTENT"),
        ("openinference.instrumentation.openai", openinference([user("__REDACTED__")]), "OPENINFERENCE_HIDE_INPUTS"),
    ],
)
def test_spans_without_content_name_the_setting(send, scope, attributes, setting):
    found = send(traces(span(attributes), span(attributes, 2), scope=scope))
    [notice] = found.notices
    assert setting in notice and not found.snapshots


def test_a_cut_attribute_rejects_its_span_alone(send):
    cut = {"gen_ai.input.messages": genai(WINDOW)["gen_ai.input.messages"][:500]}
    found = send(traces(span(cut), span(genai(WINDOW), 2)))
    assert len(found.snapshots) == 1
    assert ["OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT" in str(error) for error in found.rejected] == [True]


def test_a_flood_of_tiny_values_is_refused_before_it_is_built():
    empty_spans = b"\x12\x00" * 1_100_000
    with pytest.raises(TooLarge):
        list(protobuf.spans(b"\x0a\xc5\xa3\x86\x01" + b"\x12\xc0\xa3\x86\x01" + empty_spans))
    with pytest.raises(TooLarge):
        size.check_json(b"[" + b"{}," * 1_100_000 + b"{}]")


def test_a_large_request_of_text_is_accepted(send):
    [snapshot] = send(traces(span(genai([user("a,\n" * 1_100_000)])))).snapshots
    assert len(snapshot.window["messages"][0]) > 4_000_000


@pytest.mark.parametrize("body", [b"\xff\xff\xff", b"\x80" * 3_000_000], ids=["small", "large"])
def test_bytes_that_are_not_protobuf_are_malformed(body):
    with pytest.raises(Malformed):
        list(protobuf.spans(body))


SAMPLE = traces(*(span(convention(*conversation(1))) for convention in CONVENTIONS))
NAMES = sorted({pair.key for each in SAMPLE.resource_spans[0].scope_spans[0].spans for pair in each.attributes})
NAMES += [*sightings._SESSION, *sightings._USAGE[0], "gen_ai.tool.definitions", "input.value", "gen_ai.prompt"]
WORDS = st.sampled_from(
    ["role", "parts", "type", "content", "message", "tool_calls", "user", "tool", "text", "٣", "[{"]
)
PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
VALUES = PLAIN | PLAIN.map(json.dumps) | st.binary(max_size=4)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=5), VALUES, st.integers(0, 2**64 - 1))
def test_any_attributes_give_snapshots_or_rejections(attributes, body, time):
    call = span(attributes, start_time_unix_nano=time)
    records = [log(name, call, attributes, body) for name in (DETAILS, "gen_ai.tool.message", "gen_ai.choice")]
    for read in (protobuf.spans(traces(call).SerializeToString()), protobuf.logs(logs(*records).SerializeToString())):
        found = Translator().translate(read)
        assert all(snapshot.session and snapshot.id and snapshot.window["messages"] for snapshot in found.snapshots)


@settings(max_examples=300)
@given(st.booleans(), st.lists(st.tuples(st.floats(0, 0.999), st.binary(max_size=2)), min_size=1, max_size=3))
def test_damaged_requests_are_read_or_refused(is_json, damage):
    body = bytearray(json.dumps(otlp.as_json(SAMPLE)).encode() if is_json else SAMPLE.SerializeToString())
    for place, replacement in damage:
        at = int(place * len(body))
        body[at : at + 1] = replacement
    with suppress(BadInput):
        found = Translator().translate((json_encoding.records if is_json else protobuf.spans)(bytes(body)))
        assert len(found.snapshots) + len(found.rejected) <= len(CONVENTIONS)
