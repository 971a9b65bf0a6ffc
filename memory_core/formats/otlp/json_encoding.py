"""OTLP's JSON encoding to records. Stock protobuf parsers cannot read it, as its ids are hex."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from memory_core.errors import Malformed
from memory_core.formats.otlp.records import Record
from memory_core.jsonio import Json, RawJson, decode

# 64-bit integers come as strings or numbers, and null stands for any field's default.
Integer = int | float | str | None

_HEX = re.compile(r"(?:[0-9a-fA-F]{16}){0,2}")
_DIGITS = re.compile(r"-?[0-9]{1,20}")


class _Shape(Struct, rename="camel", gc=False):
    pass


class _Array(_Shape):
    values: "list[_Value] | None" = None


class _Map(_Shape):
    values: "list[_Pair] | None" = None


class _Value(_Shape):
    string_value: str | None = None
    bool_value: bool | None = None
    int_value: Integer = None
    double_value: float | str | None = None
    bytes_value: str | None = None
    array_value: _Array | None = None
    kvlist_value: _Map | None = None


class _Pair(_Shape):
    key: str = ""
    value: _Value | None = None


class _Described(_Shape):
    """A resource, a scope or a span event."""

    name: str | None = None
    attributes: list[_Pair] | None = None


class _Traced(_Described):
    trace_id: str | None = None
    span_id: str | None = None
    dropped_attributes_count: Integer = None


class _Span(_Traced):
    parent_span_id: str | None = None
    start_time_unix_nano: Integer = None
    end_time_unix_nano: Integer = None
    events: list[_Described] | None = None
    dropped_events_count: Integer = None


class _Log(_Traced):
    time_unix_nano: Integer = None
    observed_time_unix_nano: Integer = None
    event_name: str | None = None
    body: _Value | None = None


class _Scoped(_Shape):
    scope: _Described | None = None
    instrumentation_library: _Described | None = None
    spans: list[_Span] | None = None
    log_records: list[_Log] | None = None


class _Group(_Shape):
    resource: _Described | None = None
    scope_spans: list[_Scoped] | None = None
    scope_logs: list[_Scoped] | None = None
    instrumentation_library_spans: list[_Scoped] | None = None


class _Export(_Shape):
    """Tempo writes `batches`, and the names that OTLP had for scopes before 1.0."""

    resource_spans: list[_Group] | None = None
    resource_logs: list[_Group] | None = None
    batches: list[_Group] | None = None


def records(body: RawJson) -> Iterator[Record]:
    """The spans and log records of one export."""
    export = decode(body, _Export)
    for group in (*(export.resource_spans or export.batches or ()), *(export.resource_logs or ())):
        resource = _attributes(group.resource.attributes) if group.resource else None
        for scoped in group.scope_spans or group.scope_logs or group.instrumentation_library_spans or ():
            scope = scoped.scope or scoped.instrumentation_library or _Described()
            for record in (*map(_span, scoped.spans or ()), *map(_log, scoped.log_records or ())):
                record.scope, record.resource = scope.name or "", resource
                yield record


def _span(span: _Span) -> Record:
    record = _record(span, span.name, _integer(span.start_time_unix_nano), _integer(span.end_time_unix_nano))
    record.parent = _id(span.parent_span_id)
    record.events = [Record(event.name or "", _attributes(event.attributes)) for event in span.events or ()]
    record.dropped_events = _integer(span.dropped_events_count) > 0
    return record


def _log(log: _Log) -> Record:
    time = _integer(log.time_unix_nano) or _integer(log.observed_time_unix_nano)
    record = _record(log, log.event_name, time, time)
    record.body, record.is_log = _value(log.body), True
    return record


def _record(sent: _Traced, name: str | None, start: int, end: int) -> Record:
    record = Record(name or "", _attributes(sent.attributes), start, end, _id(sent.trace_id), _id(sent.span_id))
    record.dropped_attributes = _integer(sent.dropped_attributes_count) > 0
    return record


def _id(sent: str | None) -> str:
    """Hex, as the protocol asks, or base64, as protobuf's own JSON writer has it."""
    if _HEX.fullmatch(sent or ""):
        return (sent or "").lower()
    try:
        return base64.b64decode(sent or "", validate=True).hex()
    except ValueError:
        raise Malformed("a trace or span id is not 32 or 16 hex digits") from None


def _integer(sent: Integer) -> int:
    if isinstance(sent, str) and not _DIGITS.fullmatch(sent):
        raise Malformed("a time, count or intValue is not a 64-bit integer")
    return int(sent or 0)


def _attributes(pairs: list[_Pair] | None) -> Json:
    return {pair.key: _value(pair.value) for pair in pairs or ()}


def _value(value: _Value | None) -> Any:
    if value is None:
        return None
    if value.string_value is not None:
        return value.string_value
    if value.int_value is not None:
        return _integer(value.int_value)
    if value.array_value:
        return [_value(item) for item in value.array_value.values or ()]
    if value.kvlist_value:
        return _attributes(value.kvlist_value.values)
    return next((item for item in (value.bool_value, value.double_value, value.bytes_value) if item is not None), None)
