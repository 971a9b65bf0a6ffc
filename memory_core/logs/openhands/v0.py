"""OpenHands' first schema: numbered actions and observations."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from memory_core.events import Event
from memory_core.formats.usage import read_usage
from memory_core.jsonio import Json, RawJson, as_text, decode, invalid
from memory_core.logs import messages
from memory_core.logs.openhands.run import Run
from memory_core.window.blocks import Mark

_UNHEARD = frozenset({"null", "agent_state_changed", "change_agent_state", "recall", "condensation_request"})
# The tools behind actions that were logged without the model's response.
_TOOLS = {"run": "execute_bash", "run_ipython": "execute_ipython_cell"}
_CUT = "\n[... Observation truncated due to length ...]\n"


class _Reply(Struct):
    content: messages.Content | None = None
    tool_calls: list[Json] | None = None


class _Choice(Struct):
    message: _Reply


class _Response(Struct):
    id: str | None = None
    model: str | None = None
    choices: list[_Choice] = []
    usage: Any = None


class _Metadata(Struct):
    tool_call_id: str = ""
    model_response: _Response = field(default_factory=_Response)


class _Arguments(Struct):
    content: str | None = None
    thought: Any = None
    image_urls: list[str] | None = None
    tools: list[Json] | None = None
    forgotten_event_ids: list[int] | None = None
    forgotten_events_start_id: int | None = None
    forgotten_events_end_id: int | None = None
    summary: str | None = None


class _Shell(Struct):
    prefix: str | None = None
    suffix: str | None = None
    working_dir: str | None = None


class _Extras(Struct):
    metadata: _Shell | None = None
    repo_instructions: str | None = None
    microagent_knowledge: list[Json] | None = None


class _Event(Struct):
    id: int
    source: str = ""
    timestamp: Any = None
    action: str | None = None
    args: Json = {}
    observation: str | None = None
    cause: int | None = None
    content: str | None = None
    extras: _Extras = field(default_factory=_Extras)
    success: bool | None = None
    tool_call_metadata: _Metadata | None = None


def read(record: RawJson, run: Run) -> Iterator[Event]:
    event = decode(record, _Event)
    if event.observation:
        _observe(event, run)
    elif event.action and event.action not in _UNHEARD:
        yield from _act(event, run)


def _act(event: _Event, run: Run) -> Iterator[Event]:
    try:
        key, args = str(event.id), msgspec.convert(event.args, _Arguments)
    except msgspec.ValidationError as error:
        raise invalid(error) from None
    if event.action == "system":
        run.set_system(key, args.content or "", args.tools)
    elif event.action == "condensation":
        _condense(args, run)
    elif event.source == "agent":
        yield from _reply(event, args, run)
    elif event.action == "message":
        run.hear(key, messages.with_images(args.content or "", args.image_urls or []))


def _reply(event: _Event, args: _Arguments, run: Run) -> Iterator[Event]:
    metadata = event.tool_call_metadata or _Metadata()
    response, transcript = metadata.model_response, run.transcript
    transcript.model = response.model or transcript.model
    turns = transcript.turns
    yield from run.begin_reply(response if response.choices else None, response.id or "", event.timestamp)
    transcript.set_usage(read_usage(response.usage))
    if response.choices:
        said = response.choices[0].message
        calls = [call for call in said.tool_calls or () if call.get("id") == metadata.tool_call_id][:1]
        text = said.content if transcript.turns > turns else None
    elif event.action == "message":
        calls, text = [], args.content
    else:
        name = _TOOLS.get(event.action or "", event.action or "")
        arguments = {key: value for key, value in event.args.items() if key != "thought"}
        calls, text = [messages.tool_call(f"event-{event.id}", name, arguments)], messages.text_of(args.thought)
    run.add_reply(str(event.id), messages.reply(text, calls), as_text(calls[0].get("id")) if calls else "")


def _observe(event: _Event, run: Run) -> None:
    key, extras = str(event.id), event.extras
    if event.observation == "recall":
        run.hear(key, extras.repo_instructions, Mark.INSTRUCTIONS)
        run.hear(key, messages.text_of(extras.microagent_knowledge), Mark.HARNESS)
    elif event.observation not in _UNHEARD:
        shell = extras.metadata or _Shell()
        run.transcript.cwd = run.transcript.cwd or shell.working_dir or ""
        text = f"{shell.prefix or ''}{event.content or ''}{shell.suffix or ''}"
        if 1 < run.max_chars < len(text):
            text = f"{text[: run.max_chars // 2]}{_CUT}{text[-(run.max_chars // 2) :]}"
        failed = event.observation == "error" or event.success is False
        run.answer(key, str(event.cause), text, failed or None)


def _condense(args: _Arguments, run: Run) -> None:
    listed = set(args.forgotten_event_ids or ())
    start, end = args.forgotten_events_start_id, args.forgotten_events_end_id
    span = range(0) if start is None or end is None else range(start, end + 1)
    run.condense(lambda key: key.isdecimal() and (int(key) in listed or int(key) in span), args.summary)
