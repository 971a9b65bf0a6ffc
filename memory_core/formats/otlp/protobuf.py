"""OTLP's binary encoding to records."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue

from memory_core.errors import Malformed
from memory_core.formats.otlp.records import Record
from memory_core.formats.otlp.size import check_protobuf
from memory_core.jsonio import Json

M = TypeVar("M", bound=Message)


def spans(body: bytes) -> Iterator[Record]:
    for group in _parse(ExportTraceServiceRequest(), body).resource_spans:
        resource = _attributes(group.resource.attributes)
        for scoped in group.scope_spans:
            for span in scoped.spans:
                yield Record(
                    span.name,
                    _attributes(span.attributes),
                    span.start_time_unix_nano,
                    span.end_time_unix_nano,
                    span.trace_id.hex(),
                    span.span_id.hex(),
                    span.parent_span_id.hex(),
                    scoped.scope.name,
                    resource,
                    span.dropped_attributes_count > 0,
                    span.dropped_events_count > 0,
                    [Record(event.name, _attributes(event.attributes)) for event in span.events],
                )


def logs(body: bytes) -> Iterator[Record]:
    for group in _parse(ExportLogsServiceRequest(), body).resource_logs:
        resource = _attributes(group.resource.attributes)
        for scoped in group.scope_logs:
            for log in scoped.log_records:
                time = log.time_unix_nano or log.observed_time_unix_nano
                yield Record(
                    log.event_name,
                    _attributes(log.attributes),
                    time,
                    time,
                    log.trace_id.hex(),
                    log.span_id.hex(),
                    scope=scoped.scope.name,
                    resource=resource,
                    dropped_attributes=log.dropped_attributes_count > 0,
                    body=_value(log.body),
                    is_log=True,
                )


def _parse(request: M, body: bytes) -> M:
    check_protobuf(body, request.DESCRIPTOR)
    try:
        request.ParseFromString(body)
    except DecodeError:
        raise Malformed(f"not a valid {request.DESCRIPTOR.name} in protobuf") from None
    return request


def _attributes(pairs: Iterable[KeyValue]) -> Json:
    return {pair.key: pair.value.string_value or _value(pair.value) for pair in pairs}


def _value(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case None:
            return None
        case "array_value":
            return [_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case name:
            return getattr(value, name)
