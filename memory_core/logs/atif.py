"""The Agent Trajectory Interchange Format, which Harbor writes for many agents."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from memory_core.events import Event
from memory_core.jsonio import Json, RawJson, decode, dumps
from memory_core.logs import messages
from memory_core.logs.messages import Content, Count
from memory_core.logs.reader import Reader
from memory_core.logs.transcript import Transcript, run_name
from memory_core.window.blocks import Mark

_SUMMARIZED = re.compile(r"\s*(?:performed )?(?:context|conversation) (?:summari[sz]|compact)", re.IGNORECASE)


class _Call(Struct):
    tool_call_id: str
    function_name: str
    arguments: Any = None


class _Result(Struct):
    source_call_id: str | None = None
    content: Content | None = None


class _Observation(Struct):
    results: list[_Result] = []


class _Metrics(Struct):
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    cached_tokens: Count = 0


class _Management(Struct):
    boundary: str | None = None


class _Extra(Struct):
    context_management: _Management | None = None
    parent_session_id: str | None = None
    continuation_index: int | None = None
    cwd: str | None = None


class _Step(Struct):
    source: str
    message: Content | None = None
    timestamp: Any = None
    model_name: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_Call] | None = None
    observation: _Observation | None = None
    metrics: _Metrics | None = None
    is_copied_context: bool | None = False
    llm_call_count: int | None = None
    extra: _Extra | None = None

    @property
    def results(self) -> list[_Result]:
        return [result for result in (self.observation or _Observation()).results if result.content is not None]


class _Agent(Struct):
    name: str = ""
    model_name: str | None = None
    tool_definitions: list[Json] | None = None
    extra: _Extra | None = None


class _Run(Struct):
    steps: list[_Step]
    agent: _Agent | None = None
    session_id: str | None = None
    trajectory_id: str | None = None
    subagent_trajectories: "list[_Run] | None" = None


class _Signature(Struct):
    schema_version: Annotated[str, Meta(pattern="^ATIF")]


class Atif(Reader):
    agent = "atif"
    signatures = (_Signature,)

    def read(self, record: RawJson) -> Iterator[Event]:
        waiting = [(decode(record, _Run), "")]
        for run, parent in waiting:
            transcript = self._transcript(run, parent)
            yield from _play(run, transcript)
            waiting += [(child, transcript.session) for child in run.subagent_trajectories or ()]

    def _transcript(self, run: _Run, parent: str) -> Transcript:
        agent = run.agent or _Agent()
        extra = agent.extra or _Extra()
        # A run's continuations and embedded subagents may share its session id.
        first = next((index for index, step in enumerate(run.steps) if _is_model_call(step)), 0)
        name = run.trajectory_id or run.session_id or self.origin.stem
        if not run.trajectory_id and (parent or not run.session_id or extra.continuation_index):
            name = run_name(name, run.steps[: first + 1])
        transcript = Transcript(name, agent.name or self.agent, parent or extra.parent_session_id or "")
        transcript.model, transcript.cwd = agent.model_name or "", extra.cwd or ""
        if agent.tool_definitions:
            transcript.fields["tools"] = [dumps(tool) for tool in agent.tool_definitions]
        return transcript


def _is_model_call(step: _Step) -> bool:
    return step.source == "agent" and not step.is_copied_context and step.llm_call_count != 0


def _play(run: _Run, transcript: Transcript) -> Iterator[Event]:
    awaits_handoff = False
    for step in run.steps:
        if step.source == "agent":
            yield from _act(step, transcript)
        elif step.source == "user":
            transcript.add(messages.message("user", step.message or "", Mark.SUMMARY if awaits_handoff else Mark.NONE))
        elif _is_compaction(step):
            awaits_handoff = _compact(step, transcript)
            continue
        elif step.message and transcript.turns:
            transcript.add(messages.message("user", step.message, Mark.HARNESS))
        elif step.message:
            transcript.add(messages.message("system", step.message))
        awaits_handoff = False
    yield from transcript.flush()


def _act(step: _Step, transcript: Transcript) -> Iterator[Event]:
    calls = [
        messages.tool_call(call.tool_call_id, call.function_name, call.arguments) for call in step.tool_calls or ()
    ]
    reply = messages.reply(step.message, calls, step.reasoning_content)
    if _is_model_call(step):
        counts = step.metrics or _Metrics()
        transcript.model = step.model_name or transcript.model
        usage = messages.usage(counts.prompt_tokens, counts.completion_tokens, counts.cached_tokens)
        yield from transcript.begin_turn(step.timestamp, usage)
        transcript.add_reply(reply)
    else:
        transcript.add(reply)
    for said in _answers(step):
        transcript.add(said)


def _answers(step: _Step) -> Iterator[Json]:
    """Results that name no call answer the last calls, as a terminal's screen follows the last keystrokes."""
    call_ids = [call.tool_call_id for call in step.tool_calls or ()]
    known, named = set(call_ids), {result.source_call_id for result in step.results}
    nameless = sum(result.source_call_id not in known for result in step.results)
    unanswered = iter([call_id for call_id in call_ids if call_id not in named][-nameless:])
    for result in step.results:
        call_id = result.source_call_id if result.source_call_id in known else next(unanswered, None)
        if call_id:
            yield messages.tool_result(call_id, result.content)
        else:
            yield messages.message("user", result.content, Mark.HARNESS)


def _is_compaction(step: _Step) -> bool:
    if step.extra and step.extra.context_management:
        return step.extra.context_management.boundary == "replace"
    return _SUMMARIZED.match(messages.text_of(step.message)) is not None


def _compact(step: _Step, transcript: Transcript) -> bool:
    """Terminus keeps its first prompt, puts its summary in another file, and hands over in the next user step."""
    text = "\n".join(messages.text_of(result.content) for result in step.results)
    task = None if text else next((entry for entry in transcript.entries if entry.prompt), None)
    transcript.rewrite([entry for entry in transcript.entries if entry.standing or entry is task], "summary")
    transcript.add(messages.summary(text, transcript.turns))
    return not text
