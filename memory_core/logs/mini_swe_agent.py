"""mini-swe-agent's trajectories: the whole history, which the agent never trims."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from memory_core.events import Event
from memory_core.formats.replies import read_reply
from memory_core.formats.usage import read_usage
from memory_core.jsonio import Json, RawJson, decode, loads
from memory_core.logs import messages
from memory_core.logs.reader import Reader
from memory_core.logs.transcript import Transcript, run_name
from memory_core.window.blocks import Mark

_FENCE = re.compile(r"```(?:bash|mswea_bash_command)[ \t]*\n")
_RETURN_CODE = re.compile(r'\s*(?:<returncode>|\{\s*"returncode": )(-?\d{1,9})')
# How the interactive agent passes on what the user types.
_USER_SPEAKS = ("The user added a new task", "Interrupted by user", "Command not executed. The user rejected")


class _Command(Struct):
    command: str = ""


class _Response(Struct):
    model: str | None = None
    created: Any = None
    usage: Any = None


class _Extra(Struct):
    response: _Response | str | None = None
    actions: list[_Command] | None = None
    timestamp: Any = None


class _Said(Struct):
    role: str = ""
    content: messages.Content | None = None
    tool_calls: list[Json] | None = None
    tool_call_id: str | None = None
    reasoning_content: str | None = None
    extra: _Extra | None = None
    # Set where the model speaks the Responses API, whose whole answers are kept.
    object: str = ""


class _Setting(Struct):
    cwd: str | None = None
    model_name: str | None = None


class _Config(Struct):
    environment: _Setting | None = None
    model: _Setting | None = None


class _Info(Struct):
    config: _Config | None = None


class _Run(Struct):
    messages: list[Raw]
    info: _Info | None = None
    instance_id: str | None = None


class _Signature(Struct):
    trajectory_format: Annotated[str, Meta(pattern="^mini-swe-agent")]


class _Stats(Struct):
    model_stats: Raw


class _EarlySignature(Struct):
    info: _Stats
    messages: Raw


class MiniSweAgent(Reader):
    agent = "mini-swe-agent"
    signatures = (_Signature, _EarlySignature)

    def read(self, record: RawJson) -> Iterator[Event]:
        run = decode(record, _Run)
        task = run.instance_id or self.origin.stem
        transcript = Transcript(run_name(task, [loads(raw) for raw in run.messages[:3]]), self.agent)
        config = (run.info and run.info.config) or _Config()
        transcript.title = run.instance_id or ""
        transcript.cwd = (config.environment or _Setting()).cwd or ""
        transcript.model = (config.model or _Setting()).model_name or ""
        awaited = ""
        for raw in run.messages:
            said = decode(raw, _Said)
            if said.object == "response":
                reply = read_reply(_without_extra(raw))
                yield from transcript.begin_turn(usage=reply.usage)
                for item in reply.messages:
                    transcript.add_reply(loads(item))
            elif said.role == "assistant":
                yield from _begin_turn(transcript, said.extra or _Extra())
                command = _command(said)
                awaited = f"step-{transcript.turns}" if command else ""
                transcript.add_reply(
                    messages.text_call(said.content, awaited, "bash", {"command": command})
                    if command
                    else messages.reply(said.content, said.tool_calls or [], said.reasoning_content)
                )
            elif said.role != "exit":
                transcript.add(_heard(said, awaited, transcript.turns) if said.role else _without_extra(raw))
                awaited = ""
        yield from transcript.flush()


def _begin_turn(transcript: Transcript, extra: _Extra) -> Iterator[Event]:
    response = extra.response if isinstance(extra.response, _Response) else _Response()
    transcript.model = response.model or transcript.model
    return transcript.begin_turn(extra.timestamp or response.created, read_usage(response.usage))


def _command(said: _Said) -> str:
    """The command in a reply's text. The agent runs it only if there is exactly one."""
    if said.tool_calls:
        return ""
    if said.extra and said.extra.actions:
        return said.extra.actions[0].command
    blocks = [piece.partition("\n```") for piece in _FENCE.split(messages.text_of(said.content))[1:]]
    commands = [command for command, fence, _ in blocks if fence]
    return commands[0].strip() if len(commands) == 1 else ""


def _heard(said: _Said, awaited: str, turns: int) -> Json:
    content, text = said.content or "", messages.text_of(said.content)
    code = _RETURN_CODE.match(text)
    failed = int(code[1]) != 0 if code else None
    if said.role == "tool":
        return messages.tool_result(said.tool_call_id or "", content, failed)
    if said.role != "user" or not turns or text.startswith(_USER_SPEAKS):
        return messages.message(said.role, content)
    return (
        messages.text_result(content, awaited, failed) if awaited else messages.message("user", content, Mark.HARNESS)
    )


def _without_extra(raw: RawJson) -> Json:
    return {key: value for key, value in decode(raw, Json).items() if key != "extra"}
