"""Messages that are spread over numbered attributes, put together again in the OpenAI Chat form."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from memory_core.errors import BadInput
from memory_core.formats.content import reader_of
from memory_core.formats.otlp.size import check_json
from memory_core.jsonio import Json, loads

Lists = dict[str, dict[str, Json]]

_NUMBERED = re.compile(r"([a-z_.]+?)\.(\d{1,9})\.(.+)")
_REMEMBERED_KEY_CHARS, _REMEMBERED_KEYS = 120, 20_000
_splits: dict[str, tuple[str, ...]] = {}


def lists_in(attributes: Json) -> Lists:
    """`{"a.0.b": 1}` gives `{"a": {"0": {"b": 1}}}`."""
    lists: Lists = defaultdict(lambda: defaultdict(dict))
    for key, value in attributes.items():
        if (split := _splits.get(key)) is None:
            split = _split(key)
        if split:
            lists[split[0]][split[1]][split[2]] = value
    return lists


def items(lists: Lists, name: str) -> list[Json]:
    numbered = lists.get(name, {})
    return [numbered[number] for number in sorted(numbered, key=int)]


def openinference_message(fields: Json, role: str = "user") -> Json:
    message = {"role": fields.get("message.role") or role, "content": fields.get("message.content")}
    if call_id := fields.get("message.tool_call_id"):
        message["tool_call_id"] = call_id
    if name := fields.get("message.name"):
        message["name"] = name
    if function := fields.get("message.function_call_name"):
        message["function_call"] = {"name": function, "arguments": fields.get("message.function_call_arguments_json")}
    lists = lists_in(fields)
    if "message.contents" in lists and not message["content"]:
        message["content"] = [part for each in items(lists, "message.contents") for part in _openinference_part(each)]
    if "message.tool_calls" in lists:
        message["tool_calls"] = [
            _call(*map(call.get, ("tool_call.id", "tool_call.function.name", "tool_call.function.arguments")))
            for call in items(lists, "message.tool_calls")
        ]
    return message


def openllmetry_message(fields: Json, role: str = "user") -> Json:
    content = fields.get("content", fields.get("user"))
    message = {"role": fields.get("role") or role, "content": _parts_or_text(content)}
    if call_id := fields.get("tool_call_id"):
        message["tool_call_id"] = call_id
    if calls := items(lists_in(fields), "tool_calls"):
        message["tool_calls"] = [
            _call(call.get("id"), *(call.get(name, call.get(f"function.{name}")) for name in ("name", "arguments")))
            for call in calls
        ]
    return message


def parsed(value: Any) -> Any:
    """An attribute that may be a structure written as JSON. A string that is none stays as it is."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(BadInput):
            return loads(check_json(value.encode()))
    return value


def _split(key: str) -> tuple[str, ...]:
    """Every span of a session repeats the same keys."""
    if len(key) > _REMEMBERED_KEY_CHARS:
        return ()
    if len(_splits) >= _REMEMBERED_KEYS:
        _splits.clear()
    split = _splits[key] = match.groups() if (match := _NUMBERED.fullmatch(key)) else ()
    return split


def _call(call_id: Any, name: Any, arguments: Any) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _openinference_part(fields: Json) -> list[Json]:
    """A call among the contents is also listed in `tool_calls`."""
    kind = fields.get("message_content.type") or "text"
    if kind in ("text", "reasoning"):
        return [{"type": kind, "text": fields.get("message_content.text")}]
    if kind in ("image", "audio", "video", "document"):
        source = next((value for key, value in fields.items() if key.endswith((".url", ".data"))), None)
        return [{"type": kind, "url": source}]
    return []


def _parts_or_text(content: Any) -> Any:
    """A list of parts is written as JSON."""
    listed = parsed(content) if isinstance(content, str) and content.startswith("[{") else None
    if isinstance(listed, list) and all(
        isinstance(part, dict) and "type" in part and reader_of(part) for part in listed
    ):
        return listed
    return content
