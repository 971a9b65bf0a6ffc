import gzip
import json
import os

import httpx
import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from dashboard.ingest.models import Rejection
from tests.support import otlp
from tests.support.otlp import conversation, genai, openinference, span, traces
from tests.support.windows import unique, user

PROTOBUF = "application/x-protobuf"


class Agent:
    """Traces with the real SDK, and holds finished spans so that a test can choose how they are exported."""

    def __init__(self, server):
        self.session, self._finished = unique(), InMemorySpanExporter()
        self.provider = TracerProvider(shutdown_on_exit=False)
        self.provider.add_span_processor(SimpleSpanProcessor(self._finished))
        headers = {"Authorization": f"Bearer {server.key}"}
        self._exporter = OTLPSpanExporter(f"{server.url}/v1/traces", headers=headers, compression=Compression.Gzip)
        self.logs = LoggerProvider(shutdown_on_exit=False)
        log_exporter = OTLPLogExporter(f"{server.url}/v1/logs", headers=headers)
        self.logs.add_log_record_processor(SimpleLogRecordProcessor(log_exporter))

    def span(self, attributes, scope="instrumentation"):
        tracer = self.provider.get_tracer(scope)
        return tracer.start_as_current_span("chat", attributes={"session.id": self.session} | attributes)

    def call(self, attributes):
        with self.span(attributes):
            pass

    @property
    def spans(self):
        return self._finished.get_finished_spans()

    def export(self, *spans):
        assert self._exporter.export(spans or self.spans) is SpanExportResult.SUCCESS


@pytest.fixture
def agent(server):
    return Agent(server)


def post(server, body, media_type=PROTOBUF, key=None, path="traces", **headers):
    headers |= {"Authorization": f"Bearer {key or server.key}", "Content-Type": media_type}
    return httpx.post(f"{server.url}/v1/{path}", content=body, headers=headers, timeout=60)


def sizes(api, session):
    turns = api.items(session, "turns")
    return [len(api.read(session, f"turns/{turn['turn']}/snapshot")["messages"]) for turn in turns]


@pytest.mark.parametrize("convention", [genai, openinference, otlp.openllmetry])
def test_late_and_repeated_spans_give_the_turns_in_order(api, agent, convention):
    for rounds in range(4):
        window, reply = conversation(rounds)
        agent.call(convention(window if rounds < 3 else window[:1] + window[2:], reply))
    for place in (3, 1, 1, 0, 2, 3):
        agent.export(agent.spans[place])
    assert sizes(api, agent.session) == [2, 4, 6, 7]
    assert [(each["turn"], each["reason"]) for each in api.items(agent.session, "evictions")] == [(4, "fifo")]


@pytest.mark.parametrize("together", [True, False])
def test_a_doubly_instrumented_call_is_one_turn(api, agent, together):
    for rounds in range(3):
        with agent.span(openinference(*conversation(rounds)) | {"llm.token_count.prompt": 500 + rounds}, "framework"):
            agent.call(genai(*conversation(rounds)))
    for batch in [agent.spans] if together else [[each] for each in agent.spans]:
        agent.export(*batch)
    assert [turn["tokens"] for turn in api.items(agent.session, "turns")] == [500, 501, 502]
    assert api.items(agent.session, "evictions") == []


def test_content_in_log_records_joins_its_span(api, agent):
    for rounds in range(3):
        with agent.span({"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 500 + rounds}):
            attributes = otlp.structured(*conversation(rounds)) | {"gen_ai.conversation.id": agent.session}
            agent.logs.get_logger("instrumentation").emit(event_name=otlp.DETAILS, attributes=attributes)
    agent.export()
    assert sizes(api, agent.session) == [2, 4, 6]
    assert [turn["tokens"] for turn in api.items(agent.session, "turns")] == [500, 501, 502]


def test_the_sdks_attribute_limit_is_never_an_eviction(api, agent):
    with agent.span({}, "agent"):
        for rounds in (10, 11, 30, 31):
            agent.call(openinference(*conversation(rounds)))
    assert [each.dropped_attributes > 0 for each in agent.spans[:4]] == [False, False, True, True]
    agent.export()
    assert len(api.items(agent.session, "turns")) == 4
    assert api.items(agent.session, "evictions") == api.items(agent.session, "findings") == []


def test_a_title_call_is_not_a_wiped_window(api, agent):
    title = [{"role": "system", "content": "Write a title."}, user("Rename the API.")]
    for window in (conversation(0)[0], conversation(1)[0], title, conversation(2)[0]):
        agent.call(genai(window))
    agent.export()
    assert sizes(api, agent.session) == [2, 4, 2, 6]
    assert api.items(agent.session, "evictions") == []


def test_json_is_answered_in_json_and_the_trace_is_the_session(server, api):
    trace = os.urandom(16)
    body = gzip.compress(json.dumps(otlp.as_json(traces(span(genai(*conversation(1)), trace=trace)))).encode())
    reply = post(server, body, "application/json; charset=utf-8", **{"Content-Encoding": "gzip"})
    assert (reply.status_code, reply.headers["content-type"], reply.json()) == (200, "application/json", {})
    assert sizes(api, trace.hex()) == [4]


def test_bad_spans_are_counted_and_the_rest_stored(server, api):
    named = {"session.id": unique()}
    windows = ('[{"role": "us', json.dumps([7, user("Hi")]), json.dumps([user("Hello")]))
    request = traces(*(span(named | {"gen_ai.input.messages": window}, n) for n, window in enumerate(windows)))
    reply = post(server, request.SerializeToString())
    assert (reply.status_code, reply.headers["content-type"]) == (200, PROTOBUF)
    partial = ExportTraceServiceResponse.FromString(reply.content).partial_success
    assert partial.rejected_spans == 2 and "messages[0]" in partial.error_message
    assert sizes(api, named["session.id"]) == [1]


def test_spans_without_content_warn_the_sender_and_the_connect_page(server, project, project_api):
    body = traces(span({"gen_ai.operation.name": "chat"})).SerializeToString()
    partial = ExportTraceServiceResponse.FromString(post(server, body, key=project_api.key).content).partial_success
    assert partial.rejected_spans == 0 and "CAPTURE_MESSAGE_CONTENT" in partial.error_message
    assert Rejection.objects.get(project=project).reason == partial.error_message


@pytest.mark.parametrize("path", ["traces", "logs"])
def test_an_empty_request_succeeds(server, path):
    assert (post(server, b"", path=path).status_code, post(server, b"", path=path).content) == (200, b"")
    assert post(server, b"{}", "application/json", path=path).json() == {}


def test_errors_are_statuses_in_the_requests_type(server):
    undecodable, unknown_key = post(server, b"\xff\xff"), post(server, b"", key="wrong")
    assert (undecodable.status_code, Status.FromString(undecodable.content).code) == (400, 3)
    assert (unknown_key.status_code, Status.FromString(unknown_key.content).code) == (401, 16)
    wrong_shape = post(server, b'{"resourceSpans": [{"scopeSpans": 3}]}', "application/json")
    assert wrong_shape.status_code == 400 and "resourceSpans[0].scopeSpans" in wrong_shape.json()["message"]
    assert post(server, b"", "text/plain").status_code == 415


def test_an_oversized_body_is_refused_for_good(server):
    reply = post(server, gzip.compress(bytes(65 << 20), 1), **{"Content-Encoding": "gzip"})
    assert reply.status_code == 413 and "64 MiB" in Status.FromString(reply.content).message
