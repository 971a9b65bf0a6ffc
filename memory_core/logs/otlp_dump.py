"""Saved OpenTelemetry traces: OTLP JSON exports, Tempo, Jaeger and the Python SDK's console output."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Raw, Struct

from memory_core.errors import BadInput
from memory_core.events import Event
from memory_core.formats.otlp import Translator, json_encoding
from memory_core.formats.otlp.records import Record
from memory_core.formats.otlp.trace_files import JaegerExport, JaegerTrace, SdkSpan
from memory_core.jsonio import RawJson, decode
from memory_core.logs.reader import Origin, Reader


class _Spans(Struct):
    resourceSpans: list[Raw]


class _Logs(Struct):
    resourceLogs: list[Raw]


class _TempoBatch(Struct):
    resource: Raw


class _Tempo(Struct):
    batches: list[_TempoBatch]


_OTHER_CONTAINERS: tuple[type[JaegerExport | JaegerTrace | SdkSpan], ...] = (JaegerExport, JaegerTrace, SdkSpan)


class OtlpDump(Reader):
    """Spans are written as they end, so the file's calls are put in order once it has been read."""

    agent = "otlp"
    signatures = (_Spans, _Logs, _Tempo, *_OTHER_CONTAINERS)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._translator = Translator()
        self._records: deque[Record] = deque()
        self._has_turns = False

    def read(self, record: RawJson) -> Iterable[Event]:
        self._records += _records_in(record)
        return ()

    def flush(self) -> Iterator[Event]:
        found = self._translator.translate(self._records.popleft() for _ in range(len(self._records)))
        self.skipped.update(f"unusable span ({error})" for error in found.rejected)
        self._has_turns |= bool(found.snapshots)
        if not self._has_turns and (reasons := [*found.notices, *found.rejected]):
            raise BadInput(f"no window can be read from these spans. {reasons[0]}")
        yield from found.snapshots


def _records_in(record: RawJson) -> list[Record]:
    for container in _OTHER_CONTAINERS:
        with suppress(BadInput):
            return list(decode(record, container).records())
    return list(json_encoding.records(record))
