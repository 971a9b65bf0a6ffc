"""Spans and log records in each convention, and OTLP requests that hold them."""

import base64
import json
import os

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, ArrayValue, KeyValue, KeyValueList
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from tests.support.windows import SYSTEM, read, user

TRACE = bytes(range(1, 17))
DETAILS = "gen_ai.client.inference.operation.details"


def conversation(rounds):
    """The window after this many tool rounds, and the model's next call."""
    steps = [read(f"c{n}", f"src/file{n}.py", f"contents of file {n}") for n in range(rounds + 1)]
    history = [message for step in steps[:-1] for message in step]
    return [SYSTEM, user("Rename the API."), *history], steps[-1][0]


def as_genai(message):
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": message["tool_call_id"], "response": message["content"]}
        return {"role": "tool", "parts": [part]}
    parts = [{"type": "text", "content": message["content"]}] if message["content"] else []
    for call in message.get("tool_calls", ()):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        parts.append({"type": "tool_call", "id": call["id"], "name": name, "arguments": arguments})
    return {"role": message["role"], "parts": parts}


def structured(messages, reply=None):
    sides = {"input": messages, "output": [reply] if reply else []}
    attributes = {f"gen_ai.{side}.messages": list(map(as_genai, items)) for side, items in sides.items()}
    return {"gen_ai.operation.name": "chat", **attributes}


def genai(messages, reply=None):
    return {
        key: json.dumps(value) if isinstance(value, list) else value
        for key, value in structured(messages, reply).items()
    }


def openinference(messages, reply=None):
    names = ("tool_call.id", "tool_call.function.name", "tool_call.function.arguments")
    return (
        {"openinference.span.kind": "LLM"}
        | _flat("llm.input_messages.{}.message.", messages, names)
        | _flat("llm.output_messages.{}.message.", [reply] if reply else [], names)
    )


def openllmetry(messages, reply=None):
    names = ("id", "name", "arguments")
    return (
        {"llm.request.type": "chat"}
        | _flat("gen_ai.prompt.{}.", messages, names)
        | _flat("gen_ai.completion.{}.", [reply] if reply else [], names)
    )


CONVENTIONS = (genai, structured, openinference, openllmetry)


def message_events(messages, reply):
    """Names and bodies, in the older GenAI form."""
    events = []
    for message in messages:
        body = {
            "content": message["content"],
            "tool_calls": message.get("tool_calls"),
            "id": message.get("tool_call_id"),
        }
        events.append((f"gen_ai.{message['role']}.message", {key: value for key, value in body.items() if value}))
    return [*events, ("gen_ai.choice", {"index": 0, "message": reply})]


def span(attributes, second=1, seconds=0.5, trace=TRACE, **fields):
    times = {"start_time_unix_nano": _nanoseconds(second), "end_time_unix_nano": _nanoseconds(second + seconds)}
    return Span(trace_id=trace, attributes=pairs(attributes), **{"span_id": os.urandom(8)} | times | fields)


def log(name, of, attributes=None, body=None, after=0):
    """A log record emitted `after` nanoseconds into the span `of`."""
    ids = {"trace_id": of.trace_id, "span_id": of.span_id, "observed_time_unix_nano": of.start_time_unix_nano + after}
    return LogRecord(event_name=name, attributes=pairs(attributes or {}), body=_value(body), **ids)


def traces(*spans, scope="instrumentation"):
    scoped = {"scope": {"name": scope}, "spans": spans}
    return ExportTraceServiceRequest(resource_spans=[{"scope_spans": [scoped]}])


def logs(*records, scope="instrumentation"):
    scoped = {"scope": {"name": scope}, "log_records": records}
    return ExportLogsServiceRequest(resource_logs=[{"scope_logs": [scoped]}])


def as_json(request):
    def with_hex_ids(fields):
        return {key: base64.b64decode(value).hex() if key.endswith("Id") else value for key, value in fields.items()}

    return json.loads(json.dumps(MessageToDict(request, use_integers_for_enums=True)), object_hook=with_hex_ids)


def pairs(attributes):
    return [KeyValue(key=key, value=_value(value)) for key, value in attributes.items()]


def _value(value):
    if isinstance(value, list):
        return AnyValue(array_value=ArrayValue(values=map(_value, value)))
    if isinstance(value, dict):
        return AnyValue(kvlist_value=KeyValueList(values=pairs(value)))
    names = {str: "string_value", int: "int_value", float: "double_value", bool: "bool_value", bytes: "bytes_value"}
    return AnyValue() if value is None else AnyValue(**{names[type(value)]: value})


def _flat(prefix, messages, call_names):
    flat = {}
    for number, message in enumerate(messages):
        fields = {key: value for key, value in message.items() if isinstance(value, str)}
        for place, call in enumerate(message.get("tool_calls", ())):
            values = (call["id"], call["function"]["name"], call["function"]["arguments"])
            fields |= {f"tool_calls.{place}.{name}": value for name, value in zip(call_names, values, strict=True)}
        flat |= {prefix.format(number) + key: value for key, value in fields.items()}
    return flat


def _nanoseconds(second):
    return 1_790_000_000 * 10**9 + round(second * 10**9)
