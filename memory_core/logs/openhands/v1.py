"""OpenHands' second schema, that of its SDK: events with a `kind`."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from memory_core.events import Event
from memory_core.jsonio import Json, RawJson, as_text, decode
from memory_core.logs import messages
from memory_core.logs.openhands.run import Run
from memory_core.window.blocks import Mark

_ANSWERS = ("ObservationEvent", "UserRejectObservation", "AgentErrorEvent")


class _Message(Struct):
    content: messages.Content | None = None
    reasoning_content: str | None = None


class _Function(Struct):
    arguments: Any = None


class _Call(_Function):
    function: _Function | None = None


class _Event(Struct):
    kind: str
    id: str = ""
    source: str = ""
    timestamp: Any = None
    system_prompt: Any = None
    dynamic_context: Any = None
    tools: list[Json] | None = None
    llm_message: _Message = field(default_factory=_Message)
    llm_response_id: str | None = None
    extended_content: Any = None
    thought: Any = None
    reasoning_content: str | None = None
    tool_name: str = ""
    tool_call_id: str = ""
    tool_call: _Call | None = None
    action: Json | None = None
    action_id: str | None = None
    observation: Json | str | None = None
    error: str | None = None
    rejection_reason: str | None = None
    forgotten_event_ids: list[str] = []
    summary: str | None = None


def read(record: RawJson, run: Run) -> Iterator[Event]:
    event = decode(record, _Event)
    if event.kind == "SystemPromptEvent":
        tools = [_tool(tool) for tool in event.tools or ()]
        run.set_system(event.id, messages.text_of([event.system_prompt, event.dynamic_context]), tools)
    elif event.kind == "ActionEvent":
        yield from _act(event, run)
    elif event.kind == "MessageEvent":
        yield from _speak(event, run)
    elif event.kind in _ANSWERS:
        _answer(event, run)
    elif event.kind == "Condensation":
        run.condense(set(event.forgotten_event_ids).__contains__, event.summary)


def _tool(tool: Json) -> Json:
    """Later versions log the SDK's own definition, which has a title and no name."""
    return tool if "function" in tool or "name" in tool else {"name": tool.get("title"), **tool}


def _act(event: _Event, run: Run) -> Iterator[Event]:
    """The event's id serves as the call's, which models repeat."""
    yield from run.begin_reply(event.llm_response_id, event.llm_response_id or "", event.timestamp)
    arguments = (event.tool_call.function or event.tool_call).arguments if event.tool_call else event.action
    call = messages.tool_call(event.id, event.tool_name, arguments)
    run.add_reply(event.id, messages.reply(messages.text_of(event.thought), [call], event.reasoning_content), event.id)
    run.latest_action[event.tool_call_id] = event.id


def _speak(event: _Event, run: Run) -> Iterator[Event]:
    said = event.llm_message
    if event.source == "agent":
        yield from run.begin_reply(None, event.llm_response_id or "", event.timestamp)
        run.add_reply(event.id, messages.reply(_content(said.content), [], said.reasoning_content))
    else:
        run.hear(event.id, _content(said.content), Mark.NONE if event.source == "user" else Mark.HARNESS)
        run.hear(event.id, messages.text_of(event.extended_content), Mark.HARNESS)
    run.end_reply()


def _answer(event: _Event, run: Run) -> None:
    seen = event.observation if isinstance(event.observation, dict) else {"content": event.observation}
    content = event.error or event.rejection_reason or _content(seen.get("content") or seen.get("output"))
    failed = (
        event.kind != "ObservationEvent" or bool(seen.get("is_error")) or seen.get("exit_code") not in (None, 0, -1)
    )
    action = event.action_id or run.latest_action.get(event.tool_call_id, "")
    run.answer(event.id, action, content or as_text(seen.get("message")), failed or None)
    run.end_reply()


def _content(content: Any) -> messages.Content:
    text = messages.text_of(content)
    parts = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    urls = [url for part in parts if isinstance(part.get("image_urls"), list) for url in part["image_urls"]]
    return messages.with_images(text, urls)
