"""OpenHands' events, in either schema: bare, under a key such as `trajectory`, or as an evaluation's lines."""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct, field

from memory_core.errors import BadInput
from memory_core.events import Event
from memory_core.jsonio import RawJson, decode
from memory_core.logs import messages
from memory_core.logs.messages import Count
from memory_core.logs.openhands import v0, v1
from memory_core.logs.openhands.run import Run
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.transcript import Transcript, run_name


class _Lists(Struct):
    history: list[Raw] | None = None
    trajectory: list[Raw] | None = None
    events: list[Raw] | None = None
    items: list[Raw] | None = None


class _Settings(Struct):
    model: str | None = None
    # Longer output is cut in the middle before the model sees it.
    max_message_chars: int | None = 30_000


class _Metadata(Struct):
    llm_config: _Settings = field(default_factory=_Settings)


class _Tokens(Struct):
    response_id: str = ""
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0


class _Metrics(Struct):
    token_usages: list[_Tokens] = []


class _Container(Struct):
    instance_id: Any = None
    metadata: _Metadata | None = None
    metrics: _Metrics | None = None


class _Head(Struct):
    id: Any = None
    timestamp: Any = None
    source: str | None = None
    kind: str | None = None


class _Action(Struct):
    id: int
    source: str
    action: str


class _Observation(Struct):
    id: int
    source: str
    observation: str


class _Kinded(Struct):
    id: str
    source: str
    kind: str


class OpenHands(Reader):
    agent = "openhands"
    signatures = (_Action, _Observation, _Kinded)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._bare: Run | None = None

    @classmethod
    def recognizes(cls, record: RawJson) -> bool:
        try:
            return super().recognizes(next(iter(_events_in(record)), record))
        except BadInput:
            return False

    def read(self, record: RawJson) -> Iterator[Event]:
        if decode(record, _Head).source:
            self._bare = self._bare or self._start(_Container(), record)
            yield from self._read_event(record, self._bare)
        elif events := _events_in(record):
            run = self._start(decode(record, _Container), events[0])
            for event in events:
                yield from self._read_event(event, run)
            yield from run.transcript.flush()
        else:
            self.skip("a run with no events")

    def flush(self) -> Iterator[Event]:
        if self._bare:
            yield from self._bare.transcript.flush()

    def _start(self, container: _Container, first: RawJson) -> Run:
        head, settings = decode(first, _Head), (container.metadata or _Metadata()).llm_config
        task = str(container.instance_id or "")
        transcript = Transcript(run_name(task or self.agent, head.id, head.timestamp), self.agent)
        transcript.title, transcript.model = task, settings.model or ""
        usages = {
            t.response_id: messages.usage(
                t.prompt_tokens, t.completion_tokens, t.cache_read_tokens, t.cache_write_tokens
            )
            for t in (container.metrics or _Metrics()).token_usages
            if t.response_id
        }
        return Run(transcript, usages, settings.max_message_chars or 0)

    def _read_event(self, event: RawJson, run: Run) -> Iterator[Event]:
        try:
            yield from (v1 if decode(event, _Head).kind else v0).read(event, run)
        except BadInput as error:
            self.skip_malformed(error)


def _events_in(record: RawJson) -> list[Raw]:
    lists = decode(record, _Lists)
    return lists.history or lists.trajectory or lists.events or lists.items or []
