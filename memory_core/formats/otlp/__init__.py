"""OpenTelemetry spans and log records to snapshots."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from cachetools import LRUCache

from memory_core.errors import BadInput, Malformed
from memory_core.events import Snapshot
from memory_core.formats.otlp import message_events
from memory_core.formats.otlp.correlation import REMEMBERED_TRACES, Correlator
from memory_core.formats.otlp.records import Record
from memory_core.formats.otlp.sightings import Sighting, read_sighting, session_named_by
from memory_core.limits import MAX_NESTING

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
# How to turn content on, by a word in the instrumentation's name.
_SETTINGS = {
    "openinference": "unset OPENINFERENCE_HIDE_INPUTS and every OPENINFERENCE_HIDE_INPUT_* setting",
    "": f"set {_CAPTURE}=SPAN_ONLY and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental"
    " (with OpenLLMetry, TRACELOOP_TRACE_CONTENT=true)",
}
DROPPED = (
    "Spans arrive with attributes or events dropped, so their windows are incomplete and are not analysed: "
    "set OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000 and OTEL_SPAN_EVENT_COUNT_LIMIT=10000."
)


@dataclass(slots=True)
class Translation:
    snapshots: list[Snapshot] = field(default_factory=list)
    # One for each span or log record that describes a model call and cannot be used.
    rejected: list[BadInput] = field(default_factory=list)
    # What the sender should change.
    notices: list[str] = field(default_factory=list)


class Translator:
    """Serves one sender's requests, from any thread. What it remembers between them is bounded."""

    def __init__(self) -> None:
        self._assembler = message_events.Assembler()
        self._correlator = Correlator()
        # The traces that have sent content.
        self._with_content: LRUCache[str, bool] = LRUCache(REMEMBERED_TRACES)
        self._lock = threading.Lock()

    def translate(self, records: Iterable[Record]) -> Translation:
        """Raises `BadInput` where the request as a whole cannot be decoded."""
        translation, sightings = Translation(), []
        names: dict[str, str] = {}
        try:
            for record in self._calls_gathered(records):
                if name := session_named_by(record):
                    names.setdefault(record.trace, name)
                sightings += self._read(record, translation)
        except RecursionError:
            raise Malformed(f"nested deeper than {MAX_NESTING} levels") from None
        with self._lock:
            for trace, name in names.items():
                self._correlator.name_trace(trace, name)
            translation.snapshots = self._correlator.snapshots(sightings)
            translation.notices = list(dict.fromkeys((*translation.notices, *self._content_notices(sightings))))
        return translation

    def _calls_gathered(self, records: Iterable[Record]) -> Iterator[Record]:
        single_messages = []
        for record in records:
            if record.is_log and message_events.is_message(record):
                single_messages.append(record)
            else:
                yield record
        with self._lock:
            calls = list(self._assembler.calls(single_messages))
        yield from calls

    @staticmethod
    def _read(record: Record, translation: Translation) -> list[Sighting]:
        try:
            sighting = read_sighting(record)
        except BadInput as error:
            translation.rejected.append(error.with_traceback(None))
            return []
        if sighting and (record.dropped_attributes or (record.dropped_events and sighting.snapshot.details.incomplete)):
            translation.notices.append(DROPPED)
        return [sighting] if sighting else []

    def _content_notices(self, sightings: list[Sighting]) -> Iterator[str]:
        """A span may lack content because a log record, or a span around it, has it."""
        self._with_content.update({seen.trace: True for seen in sightings if seen.tail})
        for seen in sightings:
            if not seen.tail and seen.trace not in self._with_content:
                setting = next(setting for word, setting in _SETTINGS.items() if word in seen.origin[0])
                yield f"Model calls arrive without their messages: {setting}."
