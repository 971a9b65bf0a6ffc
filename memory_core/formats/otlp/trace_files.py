"""Spans as other programs save them: Jaeger's export, and the Python SDK's console exporter."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from memory_core.formats.otlp.records import Record
from memory_core.jsonio import Json


class _Tag(Struct):
    key: str
    value: Any = None


class _JaegerLog(Struct):
    fields: list[_Tag] = []


class _Reference(Struct):
    span: str = field(name="spanID")


class _JaegerSpan(Struct, rename="camel"):
    trace: str = field(name="traceID")
    span: str = field(name="spanID")
    # In microseconds.
    start_time: int
    duration: int = 0
    operation_name: str = ""
    process: str = field(name="processID", default="")
    references: list[_Reference] | None = None
    tags: list[_Tag] | None = None
    logs: list[_JaegerLog] | None = None


class _Process(Struct, rename="camel"):
    service_name: str = ""
    tags: list[_Tag] | None = None


class JaegerTrace(Struct):
    spans: Annotated[list[_JaegerSpan], Meta(min_length=1)]
    processes: dict[str, _Process] = {}

    def records(self) -> Iterator[Record]:
        resources = {
            name: _tags(process.tags) | {"service.name": process.service_name}
            for name, process in self.processes.items()
        }
        for span in self.spans:
            start, end = span.start_time * 1000, (span.start_time + span.duration) * 1000
            record = Record(span.operation_name, _tags(span.tags), start, end, span.trace.zfill(32), span.span)
            record.parent = span.references[0].span if span.references else ""
            record.scope = record.text("otel.scope.name", "otel.library.name")
            record.resource = resources.get(span.process)
            record.dropped_attributes = bool(record.attributes.get("otel.dropped_attributes_count"))
            record.dropped_events = bool(record.attributes.get("otel.dropped_events_count"))
            events = [_tags(log.fields) for log in span.logs or ()]
            record.events = [Record(str(event.get("event")), event) for event in events]
            yield record


class JaegerExport(Struct):
    data: Annotated[list[JaegerTrace], Meta(min_length=1)]

    def records(self) -> Iterator[Record]:
        return (record for trace in self.data for record in trace.records())


class _Context(Struct):
    trace_id: str
    span_id: str


class _Described(Struct):
    name: str = ""
    attributes: Json | None = None


class SdkSpan(Struct):
    """What `ReadableSpan.to_json` writes."""

    context: _Context
    start_time: datetime
    end_time: datetime | None = None
    name: str = ""
    parent_id: str | None = None
    attributes: Json | None = None
    events: list[_Described] | None = None
    resource: _Described | None = None

    def records(self) -> Iterator[Record]:
        times = (_nanoseconds(self.start_time), _nanoseconds(self.end_time or self.start_time))
        record = Record(self.name, self.attributes or {}, *times)
        ids = (self.context.trace_id, self.context.span_id, self.parent_id or "")
        record.trace, record.span, record.parent = (each.removeprefix("0x") for each in ids)
        record.resource = self.resource.attributes if self.resource else None
        record.events = [Record(event.name, event.attributes or {}) for event in self.events or ()]
        yield record


def _tags(tags: list[_Tag] | None) -> Json:
    return {tag.key: tag.value for tag in tags or ()}


def _nanoseconds(time: datetime) -> int:
    return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1e6) * 1000
