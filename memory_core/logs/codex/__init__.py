"""Codex's rollout files. `response_item` lines are the model's history; `event_msg` lines mostly repeat them."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Raw, Struct

from memory_core.events import Event, Usage
from memory_core.jsonio import Json, RawJson, as_text, decode, dumps
from memory_core.logs import messages
from memory_core.logs.codex import items
from memory_core.logs.messages import Count
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.transcript import Transcript, run_name
from memory_core.window.blocks import Mark

_BOOKKEEPING = frozenset({"world_state", "inter_agent_communication_metadata", "token_usage_record", ""})


class _Line(Struct):
    type: str = ""
    timestamp: Any = None
    payload: Raw = Raw(b"null")


class _Signature(Struct):
    type: Literal["session_meta", "response_item", "turn_context", "event_msg", "compacted"]
    payload: Raw


class _EarlyHeader(Struct):
    """The first line of early versions, which then log bare items."""

    id: str
    timestamp: str
    instructions: str | None


class _Instructions(Struct):
    text: str = ""


class _Meta(Struct):
    id: str = ""
    cwd: str | None = None
    model: str | None = None
    source: Any = None
    base_instructions: _Instructions | str | None = None


class _Tokens(Struct):
    input_tokens: Count = 0
    cached_input_tokens: Count = 0
    output_tokens: Count = 0


class _TokenInfo(Struct):
    last_token_usage: _Tokens
    total_token_usage: Any = None
    model_context_window: int | None = None


class _Notice(Struct):
    type: str = ""
    info: _TokenInfo | None = None
    model_context_window: int | None = None
    num_turns: int = 0


class _Compacted(Struct):
    message: str | None = None
    replacement_history: list[Raw] | None = None


class Codex(Reader):
    """No line marks a model call: a turn is a run of the model's items, with the token count next to it.

    The count follows the items, or in some versions comes before them. Items that get no count were cut off, and
    are history but no turn, unless the version logs no counts at all.
    """

    agent = "codex"
    signatures = (_Signature, _EarlyHeader)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._transcript = Transcript("", self.agent, messages_field="input")
        self._logs_counts = False
        self._counted: object = None
        # The latest reply and what followed it, until a count shows whether it was a turn.
        self._reply: list[Json] = []
        self._aftermath: list[Json] = []
        self._time: object = None
        # The current turn has begun and takes more of the model's items; it still lacks its count.
        self._is_replying = self._lacks_count = False

    def read(self, record: RawJson) -> Iterator[Event]:
        line = decode(record, _Line)
        if bytes(line.payload) == b"null":
            yield from self._read_early(line, record)
        elif line.type == "response_item":
            yield from self._read_item(line.payload, line.timestamp)
        elif line.type == "event_msg":
            yield from self._read_notice(decode(line.payload, _Notice), line.timestamp)
        elif line.type in ("session_meta", "turn_context"):
            self._read_meta(decode(line.payload, _Meta))
        elif line.type == "compacted":
            self._compact(decode(line.payload, _Compacted))
        elif line.type not in _BOOKKEEPING:
            self.skip_type(line.type)

    def flush(self) -> Iterator[Event]:
        return self._transcript.flush()

    def _read_early(self, line: _Line, record: RawJson) -> Iterator[Event]:
        if line.type:
            yield from self._read_item(record, None)
        else:
            self._read_meta(decode(record, _Meta))

    def _read_meta(self, meta: _Meta) -> None:
        transcript = self._transcript
        transcript.cwd, transcript.model = meta.cwd or transcript.cwd, meta.model or transcript.model
        # A fork's file goes on with its parent's header and history.
        if meta.id and not transcript.session:
            transcript.session, transcript.parent = meta.id, _parent(meta.source)
        prompt = meta.base_instructions
        if prompt and not transcript.fields:
            transcript.fields["instructions"] = dumps(prompt if isinstance(prompt, str) else prompt.text)

    def _read_item(self, raw: RawJson, time: object) -> Iterator[Event]:
        said = items.messages_of(raw)
        if not said:
            return
        if not items.is_from_model(said[0]):
            self._is_replying = False
            if self._reply:
                self._aftermath += said
            else:
                self._add(said)
            return
        if not self._logs_counts and not self._is_replying:
            yield from self._begin_turn(time)
            self._lacks_count = True
        if self._is_replying:
            self._transcript.add_reply(said[0])
            return
        if self._aftermath:
            self._settle()
        self._time = self._time if self._reply else time
        self._reply += said

    def _read_notice(self, notice: _Notice, time: object) -> Iterator[Event]:
        transcript, info = self._transcript, notice.info
        transcript.limit = (info or notice).model_context_window or transcript.limit
        self._logs_counts |= notice.type in ("task_started", "token_count")
        if notice.type == "thread_rolled_back" and notice.num_turns > 0:
            self._settle()
            prompts = [index for index, entry in enumerate(transcript.entries) if entry.prompt][-notice.num_turns :]
            transcript.rewrite(transcript.entries[: prompts[0]] if prompts else transcript.entries, "rewind")
        elif info and (counted := info.total_token_usage or info.last_token_usage) != self._counted:
            last = info.last_token_usage
            if usage := messages.usage(last.input_tokens, last.output_tokens, last.cached_input_tokens):
                self._counted = counted
                yield from self._count(usage, time)
        elif notice.type == "token_count" and self._counted is None and self._has_whole_reply():
            yield from self._count(None, time)

    def _has_whole_reply(self) -> bool:
        """For a provider that reports no usage, whose counts are empty. So is the one that opens a request."""
        return bool(self._reply) and not any(said.get("role") for said in self._aftermath)

    def _count(self, usage: Usage | None, time: object) -> Iterator[Event]:
        comes_first = not self._reply and not self._lacks_count
        if not self._lacks_count:
            yield from self._begin_turn(time if comes_first else self._time)
        for said in self._reply:
            self._transcript.add_reply(said)
        self._reply.clear()
        self._settle()
        self._transcript.set_usage(usage)
        self._is_replying = comes_first

    def _begin_turn(self, time: object) -> Iterator[Event]:
        transcript = self._transcript
        transcript.session = transcript.session or run_name(self.origin.stem, time)
        self._is_replying = True
        return transcript.begin_turn(time)

    def _settle(self) -> None:
        self._add([*self._reply, *self._aftermath])
        self._reply, self._aftermath = [], []
        self._is_replying = self._lacks_count = False

    def _add(self, said: list[Json]) -> None:
        for each in said:
            self._transcript.add(each)

    def _compact(self, compacted: _Compacted) -> None:
        self._settle()
        transcript = self._transcript
        kept = [said for raw in compacted.replacement_history or () for said in items.messages_of(raw)]
        has_summary = any(said.get("lapse") == {"mark": Mark.SUMMARY} for said in kept)
        prompts = [entry for entry in transcript.entries if entry.prompt or entry.standing]
        transcript.rewrite(prompts if compacted.replacement_history is None else (), "summary")
        self._add(kept if has_summary else [*kept, messages.summary(compacted.message or "", transcript.turns)])


def _parent(source: Any) -> str:
    for key in ("subagent", "thread_spawn", "parent_thread_id"):
        source = source.get(key) if isinstance(source, dict) else None
    return as_text(source)
