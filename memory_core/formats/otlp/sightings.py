"""What one span or log record says about a model call."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from xxhash import xxh3_64_hexdigest

from memory_core.errors import BadInput
from memory_core.events import Details, Snapshot, Usage
from memory_core.formats import blocks_of
from memory_core.formats.otlp import conventions, flattened, message_events
from memory_core.formats.otlp.records import Record
from memory_core.formats.usage import usage_of
from memory_core.jsonio import RawJson, loads
from memory_core.limits import MAX_NAME_CHARS, MAX_TOKENS
from memory_core.window.blocks import Slot

_SESSION = (
    "gen_ai.conversation.id",
    "session.id",
    "traceloop.association.properties.session_id",
    "traceloop.association.properties.thread_id",
    "langfuse.session.id",
)
_MODEL = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")
# The names of the input, output, cache-read and cache-write figures.
_USAGE = (
    ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
    (
        "gen_ai.usage.cache_read.input_tokens",
        "gen_ai.usage.cache_read_input_tokens",
        "llm.token_count.prompt_details.cache_read",
    ),
    (
        "gen_ai.usage.cache_creation.input_tokens",
        "gen_ai.usage.cache_write.input_tokens",
        "gen_ai.usage.cache_creation_input_tokens",
        "llm.token_count.prompt_details.cache_write",
    ),
)
_OPERATION = ("gen_ai.operation.name", "llm.request.type", "traceloop.span.kind")
# An agent's or a tool's span may hold messages too, but they are no model's window.
_OTHER_OPERATION = re.compile(r"agent|tool|workflow|task|chain|embed|retriev|rerank|memory|image|speech|transcri")
_CLUES = ("gen_ai.input.messages", "gen_ai.prompt", "gen_ai.request.model", "llm.model_name")
_LISTS = ("llm.input_messages", "gen_ai.prompt")
_EVENTS_WITH_ATTRIBUTES = (
    "gen_ai.client.inference.operation.details",
    "gen_ai.content.prompt",
    "gen_ai.content.completion",
)
_CHAINED = re.compile(r'"(?:previous_response_id|conversation)": ?["{]')
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class Sighting:
    """`snapshot` has no window where the sender left the messages out, and no session where it named none."""

    snapshot: Snapshot
    trace: str
    span: str
    parent: str
    start: int
    end: int
    # The instrumentation and convention that describe the call.
    origin: tuple[str, str]
    is_log: bool
    # A hash of the window's last text, which is the same in every convention.
    tail: str = ""


def session_named_by(record: Record) -> str:
    name = record.text(*_SESSION) or Record("", record.resource or {}).text(*_SESSION)
    if len(name) > MAX_NAME_CHARS:
        digest = xxh3_64_hexdigest(name.encode())
        return f"{name[: MAX_NAME_CHARS - len(digest) - 1]}…{digest}"
    return name


def read_sighting(record: Record) -> Sighting | None:
    """None for a record that is about anything but a model call."""
    record = _with_event_attributes(record)
    lists = flattened.lists_in(record.attributes)
    if not _is_model_call(record, lists):
        return None
    content = conventions.read_content(record, lists)
    details = Details(record.text(*_MODEL)[:MAX_NAME_CHARS], usage=_usage(record), traced=True)
    snapshot = Snapshot(session_named_by(record), {}, details=details, time=_time(record.start), agent=_agent(record))
    snapshot.response_id = record.text("gen_ai.response.id")[:MAX_NAME_CHARS]
    origin = (record.scope[:MAX_NAME_CHARS], content.convention if content else "")
    trace, span, parent = (_valid(each) for each in (record.trace, record.span, record.parent))
    sighting = Sighting(
        snapshot, trace, span, parent, record.start, max(record.start, record.end), origin, record.is_log
    )
    if content:
        snapshot.window = conventions.standing_fields(record, lists) | {"messages": list(content.messages)}
        snapshot.response = content.response
        # With a chained request the provider holds the history, and the span only what was added.
        is_chained = bool(_CHAINED.search(record.text("llm.invocation_parameters")))
        details.incomplete = record.dropped_attributes or content.partial or is_chained
        sighting.tail, identity = _tail(content.messages[-1])
        snapshot.id = xxh3_64_hexdigest(f"{trace} {span or record.start} {len(content.messages)} {identity}".encode())
    return sighting


def _with_event_attributes(record: Record) -> Record:
    extras = [event.attributes for event in record.events if event.name in _EVENTS_WITH_ATTRIBUTES]
    if isinstance(record.body, dict):
        extras.append(record.body)
    if not extras:
        return record
    return replace(
        record, attributes={key: value for each in (*extras, record.attributes) for key, value in each.items()}
    )


def _is_model_call(record: Record, lists: flattened.Lists) -> bool:
    if record.is_log and record.events:
        return True
    if kind := record.text("openinference.span.kind"):
        return kind.upper() == "LLM"
    if operation := record.text(*_OPERATION):
        return not _OTHER_OPERATION.search(operation.lower())
    has_messages = any(name in lists for name in _LISTS) or any(map(message_events.is_message, record.events))
    return has_messages or any(name in record.attributes for name in _CLUES)


def _tail(last: RawJson) -> tuple[str, int]:
    """The last block's text as a hash, and its key."""
    try:
        blocks = blocks_of(Slot.MESSAGE, loads(last))
    except BadInput as error:
        raise BadInput(error.message, "messages[-1]") from None
    return xxh3_64_hexdigest(blocks[-1].text.encode() if blocks else b""), blocks[-1].key if blocks else 0


def _usage(record: Record) -> Usage | None:
    return usage_of(*(_count(record, names) for names in _USAGE))


def _count(record: Record, names: tuple[str, ...]) -> int:
    """A figure that makes no sense is left out, as the window is of use without it."""
    for value in map(record.attributes.get, names):
        if isinstance(value, str) and value.isdecimal() and len(value) < len(str(MAX_TOKENS)):
            return int(value)
        if isinstance(value, int | float) and 0 <= value <= MAX_TOKENS:
            return int(value)
    return 0


def _agent(record: Record) -> str:
    service = Record("", record.resource or {}).text("service.name")
    name = record.text("gen_ai.agent.name", "agent.name") or ("" if service.startswith("unknown_service") else service)
    return name[:MAX_NAME_CHARS]


def _time(nanoseconds: int) -> datetime | None:
    return _EPOCH + timedelta(microseconds=nanoseconds // 1000) if 0 < nanoseconds < 1 << 64 else None


def _valid(hex_id: str) -> str:
    """An id of zeros means that there is none."""
    return hex_id[:32] if hex_id.strip("0") else ""
