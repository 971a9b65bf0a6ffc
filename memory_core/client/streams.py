"""A streamed reply, put together again as the response that the same call would give unstreamed."""

import contextlib
from collections.abc import Iterator
from typing import Any

from memory_core.errors import BadInput
from memory_core.jsonio import Json, loads

# The strings that arrive in pieces. Any other value replaces the one before it.
_GROWING = frozenset(
    {"content", "text", "refusal", "arguments", "input", "reasoning", "reasoning_content", "thinking", "partial_json"}
)


def read_response(body: bytes) -> Any:
    """The response in a JSON body, or in server-sent events, which may break off anywhere."""
    if body.lstrip().startswith(b"{"):
        return loads(body)
    events = list(_events(body))
    if any("choices" in event for event in events):
        return _chat(events)
    if any(event.get("type") == "message_start" for event in events):
        return _anthropic(events)
    return _responses(events)


def _events(body: bytes) -> Iterator[Json]:
    for line in body.splitlines():
        if line.startswith(b"data:"):
            with contextlib.suppress(BadInput):
                if isinstance(event := loads(line.removeprefix(b"data:")), dict):
                    yield event


def _chat(chunks: list[Json]) -> Json:
    response: Json = {}
    message = _Parts()
    calls: dict[Any, _Parts] = {}
    for chunk in chunks:
        response |= {name: chunk[name] for name in ("id", "model", "usage") if chunk.get(name)}
        for delta in (choice.get("delta") or {} for choice in chunk.get("choices") or () if not choice.get("index")):
            for call in delta.pop("tool_calls", None) or ():
                calls.setdefault(call.pop("index", call.get("id")), _Parts()).add(call)
            message.add(delta)
    called = {"tool_calls": [call.joined() for call in calls.values()]} if calls else {}
    return response | {"choices": [{"message": {"role": "assistant", **message.joined(), **called}}]}


def _anthropic(events: list[Json]) -> Json:
    message: Json = {}
    blocks: dict[int, _Parts] = {}
    for event in events:
        match event.get("type"):
            case "message_start":
                message = event["message"]
            case "content_block_start":
                blocks[event["index"]] = _Parts().add(event["content_block"])
            case "content_block_delta":
                blocks[event["index"]].add(event["delta"] | {"type": None, "citation": None, "estimated_tokens": None})
            case "message_delta":
                told = {name: value for name, value in (event.get("usage") or {}).items() if value is not None}
                message["usage"] = (message.get("usage") or {}) | told
                message["context_management"] = event.get("context_management") or message.get("context_management")
    content = [block.joined() for block in blocks.values()]
    for block in content:
        with contextlib.suppress(BadInput):
            block["input"] = loads(block.pop("partial_json", "").encode())
    return message | {"content": content}


def _responses(events: list[Json]) -> Json | None:
    response: Json | None = next((event["response"] for event in reversed(events) if "response" in event), None)
    done = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
    return response and response | {"output": response.get("output") or done}


class _Parts:
    """An object that arrives as a series of deltas."""

    def __init__(self) -> None:
        self._fields: Json = {}
        self._pieces: dict[str, list[str]] = {}

    def add(self, delta: Json) -> "_Parts":
        for name, value in delta.items():
            if isinstance(value, str) and name in _GROWING:
                self._pieces.setdefault(name, []).append(value)
            elif isinstance(value, dict) and name in ("function", "custom", "function_call"):
                self._fields.setdefault(name, _Parts()).add(value)
            elif value not in (None, ""):
                self._fields[name] = value
        return self

    def joined(self) -> Json:
        fields = {name: value.joined() if isinstance(value, _Parts) else value for name, value in self._fields.items()}
        return fields | {name: "".join(pieces) for name, pieces in self._pieces.items()}
