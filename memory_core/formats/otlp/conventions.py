"""The window and the reply in a span, in each convention that instrumentations follow."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw

from memory_core.errors import BadInput, Malformed, TooLarge
from memory_core.events import Items
from memory_core.formats.content import first
from memory_core.formats.otlp import flattened, message_events
from memory_core.formats.otlp.flattened import Lists, items, parsed
from memory_core.formats.otlp.records import Record
from memory_core.formats.otlp.size import check_json
from memory_core.formats.replies import read_reply
from memory_core.jsonio import Json, RawJson, decode, dumps
from memory_core.limits import MAX_WINDOW_MESSAGES

# What OpenInference writes in place of a value that it was told to hide.
_HIDDEN = "__REDACTED__"


@dataclass(slots=True)
class Content:
    convention: str
    messages: list[RawJson]
    response: list[RawJson] = field(default_factory=list)
    # Whether the sender's limits cut into the window.
    partial: bool = False


def read_content(record: Record, lists: Lists) -> Content | None:
    """None where the sender left the messages out."""
    content = next(filter(None, (read(record, lists) for read in _CONVENTIONS)), None)
    if content and len(content.messages) > MAX_WINDOW_MESSAGES:
        raise TooLarge(f"more than {MAX_WINDOW_MESSAGES:,} messages")
    return content


def standing_fields(record: Record, lists: Lists) -> dict[str, RawJson | Items]:
    """The tool definitions and the instructions that are sent apart from the messages."""
    window: dict[str, RawJson | Items] = {}
    listed = [parsed(tool.get("tool.json_schema")) for tool in items(lists, "llm.tools")]
    listed += items(lists, "llm.request.functions")
    tools = _optional(record, "gen_ai.tool.definitions") or [dumps(tool) for tool in listed if isinstance(tool, dict)]
    if tools:
        window["tools"] = list(tools)
    if instructions := parsed(record.attributes.get("gen_ai.system_instructions")):
        window["system"] = dumps(instructions)
    return window


def _genai(record: Record, lists: Lists) -> Content | None:
    messages = _split(record, "gen_ai.input.messages")
    return Content("genai", messages, _optional(record, "gen_ai.output.messages")) if messages else None


def _openinference(record: Record, lists: Lists) -> Content | None:
    return _numbered(lists, "llm.input_messages", "llm.output_messages", flattened.openinference_message)


def _openllmetry(record: Record, lists: Lists) -> Content | None:
    return _numbered(lists, "gen_ai.prompt", "gen_ai.completion", flattened.openllmetry_message)


def _events(record: Record, lists: Lists) -> Content | None:
    events = list(filter(message_events.is_message, record.events))
    replies = [event for event in events if message_events.name_of(event) == message_events.CHOICE]
    inputs = [event for event in events if message_events.name_of(event) != message_events.CHOICE]
    messages, response = (list(map(message_events.message_of, side)) for side in (inputs, replies[:1]))
    return _from_chat("events", messages, response, record.dropped_events)


def _whole_request(record: Record, lists: Lists) -> Content | None:
    """Some senders record the request, or its list of messages, as one value."""
    request = parsed(first(record.attributes, "gen_ai.prompt", "input.value"))
    messages = first(request, "messages", "contents") if isinstance(request, dict) else request
    if not isinstance(messages, list) or not all(isinstance(each, dict) and "role" in each for each in messages):
        return None
    content = Content("request", list(map(dumps, messages)))
    with suppress(BadInput):
        content.response = read_reply(parsed(first(record.attributes, "gen_ai.completion", "output.value"))).messages
    return content if messages else None


_CONVENTIONS = (_genai, _openinference, _openllmetry, _events, _whole_request)


def _numbered(lists: Lists, inputs: str, outputs: str, build: Callable[[Json, str], Json]) -> Content | None:
    messages = [build(fields, "user") for fields in items(lists, inputs)]
    response = [build(fields, "assistant") for fields in items(lists, outputs)]
    return _from_chat(inputs, messages, response)


def _from_chat(convention: str, messages: list[Json], response: list[Json], partial: bool = False) -> Content | None:
    if not any(_is_shown(message["content"]) for message in messages):
        return None
    shown = [message for message in response if message["content"] != _HIDDEN]
    return Content(convention, list(map(dumps, messages)), list(map(dumps, shown)), partial)


def _is_shown(content: Any) -> bool:
    if isinstance(content, list):
        return any(not isinstance(part, dict) or part.get("text") != _HIDDEN for part in content)
    return bool(content) and content != _HIDDEN


def _split(record: Record, name: str) -> list[RawJson]:
    """A list attribute's items, left as JSON. It comes as a structure, or as one string."""
    value = record.attributes.get(name)
    if isinstance(value, list):
        return [dumps(parsed(item)) for item in value]
    if not isinstance(value, str) or value in ("", _HIDDEN):
        return []
    raw = check_json(value.encode())
    try:
        return list(decode(raw, list[Raw]))
    except Malformed:
        raise BadInput("not whole JSON: if it was cut, raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", name) from None
    except BadInput:
        raise BadInput("expected a JSON array", name) from None


def _optional(record: Record, name: str) -> list[RawJson]:
    """A window is of use even where this attribute was cut."""
    try:
        return _split(record, name)
    except BadInput:
        return []
