import json

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

from memory_core.errors import BadInput
from memory_core.logs import read_log
from memory_core.offline import analyze
from tests.support import otlp
from tests.support.otlp import conversation, genai, span, traces


def sizes(path):
    return [(snapshot.session, len(snapshot.window["messages"])) for snapshot in read_log(path)]


@pytest.mark.parametrize(
    ("name", "tokens"),
    [("smolagents-openinference.json", [941, 2711, 1453, 2912, 3841, 6094]), ("tempo-genai.json", [2256, 2392])],
)
def test_real_traces_have_one_turn_a_call_and_lose_nothing(corpus, name, tokens):
    [session] = analyze(read_log(corpus / "otlp" / name))
    assert [change.turn.tokens for change in session.changes] == tokens
    assert not any(change.eviction for change in session.changes)


def test_a_collectors_file_is_put_in_order(tmp_path):
    spans = [span(genai(*conversation(rounds)) | {"session.id": "s"}, rounds) for rounds in range(3)]
    (path := tmp_path / "spans.jsonl").write_text(
        "\n".join(json.dumps(otlp.as_json(traces(spans[n]))) for n in (2, 0, 1, 0))
    )
    assert sizes(path) == [("s", 2), ("s", 4), ("s", 6)]


def test_the_sdks_console_output_is_read(tmp_path):
    with (path := tmp_path / "console.json").open("w") as out:
        provider = TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=out)))
        tracer = provider.get_tracer("agent")
        with tracer.start_as_current_span("run", attributes={"session.id": "s"}):
            for rounds in range(2):
                tracer.start_span("chat", attributes=otlp.openinference(*conversation(rounds))).end()
    assert sizes(path) == [("s", 2), ("s", 4)]


def test_jaegers_export_with_two_instrumentations_is_read(tmp_path):
    def saved(span_id, attributes, **fields):
        tags = [{"key": key, "type": "string", "value": value} for key, value in attributes.items()]
        return {"traceID": "ab" * 16, "spanID": span_id, "startTime": 10**15, "duration": 900, "tags": tags, **fields}

    inner = saved("02", otlp.openllmetry(*conversation(1)), references=[{"refType": "CHILD_OF", "spanID": "01"}])
    (path := tmp_path / "jaeger.json").write_text(
        json.dumps({"data": [{"spans": [inner, saved("01", genai(*conversation(1)))]}]})
    )
    assert sizes(path) == [("ab" * 16, 4)]


def test_spans_without_content_say_what_to_turn_on(tmp_path):
    (path := tmp_path / "spans.json").write_text(
        json.dumps(otlp.as_json(traces(span({"gen_ai.operation.name": "chat"}))))
    )
    with pytest.raises(BadInput, match="CAPTURE_MESSAGE_CONTENT"):
        sizes(path)
