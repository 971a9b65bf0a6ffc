"""What `opencode export` writes: a session's messages, each with its parts."""

import heapq
from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct, field

from memory_core.events import Event, Usage
from memory_core.jsonio import Json, RawJson, decode
from memory_core.logs import messages
from memory_core.logs.messages import Count
from memory_core.logs.reader import Reader
from memory_core.logs.transcript import Entry, Transcript
from memory_core.window.blocks import Mark

_CLEARED = "[Old tool result content cleared]"
_INTERRUPTED = "[Tool execution was interrupted]"
_ASKS_FOR_SUMMARY = "What did we do so far?"
# Their content reaches the model in text parts of its own.
_INLINED = ("text/plain", "application/x-directory")


class _Times(Struct):
    """In milliseconds."""

    created: float = 0
    compacted: float | None = None


class _Cache(Struct):
    read: Count = 0
    write: Count = 0


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    cache: _Cache = field(default_factory=_Cache)

    @property
    def usage(self) -> Usage | None:
        read, write = self.cache.read or 0, self.cache.write or 0
        return messages.usage((self.input or 0) + read + write, self.output, read, write)


class _State(Struct):
    status: str = ""
    input: Any = None
    output: str | None = None
    error: str | None = None
    time: _Times = field(default_factory=_Times)


class _Part(Struct):
    type: str
    text: str = ""
    synthetic: bool = False
    ignored: bool = False
    mime: str = ""
    url: str = ""
    tool: str = ""
    callID: str = ""
    state: _State = field(default_factory=_State)
    tokens: _Tokens | None = None
    tail_start_id: str | None = None


class _Info(Struct):
    role: str
    id: str = ""
    modelID: str = ""
    # True on a compaction's reply. A user message has an object here.
    summary: Any = None
    error: Any = None
    tokens: _Tokens = field(default_factory=_Tokens)
    time: _Times = field(default_factory=_Times)


class _Message(Struct):
    info: _Info
    parts: list[_Part] = []


class _Session(Struct):
    id: str
    title: str | None = None
    directory: str = ""
    parentID: str | None = None


class _Export(Struct):
    info: _Session
    messages: list[_Message]


class _HasParts(Struct):
    info: Raw
    parts: Raw


class _Signature(Struct):
    info: Raw
    messages: list[_HasParts]


class OpenCode(Reader):
    agent = "opencode"
    signatures = (_Signature,)

    def read(self, record: RawJson) -> Iterator[Event]:
        export = decode(record, _Export)
        transcript = Transcript(export.info.id or self.origin.stem, self.agent, export.info.parentID or "")
        transcript.title, transcript.cwd = export.info.title or "", export.info.directory
        playback = _Playback(transcript)
        for message in export.messages:
            if message.info.role == "assistant":
                yield from playback.reply(message.info, message.parts)
            else:
                playback.hear(message.info, message.parts)
        yield from transcript.flush()


class _Playback:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        # A pruned result keeps its text in the export, with the time at which it was blanked.
        self._prunings: list[tuple[float, int, Entry, str]] = []
        self._tail_start: str | None = None
        self._request = ""

    def hear(self, info: _Info, parts: list[_Part]) -> None:
        for part in parts:
            if part.type == "compaction":
                self._tail_start, self._request = part.tail_start_id, info.id
        for said in messages.by_author(piece for part in parts if (piece := _user_part(part))):
            self._transcript.add(said, info.id)

    def reply(self, info: _Info, parts: list[_Part]) -> Iterator[Event]:
        transcript = self._transcript
        transcript.model = info.modelID or transcript.model
        for step in _steps(parts):
            text, thinking = (_joined(step, kind) for kind in ("text", "reasoning"))
            tools = [part for part in step if part.type == "tool"]
            usage = next((part.tokens for part in step if part.tokens), info.tokens).usage
            if not (text or thinking or tools or usage):
                continue
            self._prune(info.time.created)
            yield from transcript.begin_turn(info.time.created / 1000 or None, usage)
            if info.summary is True and text and not info.error:
                self._compact(text, info.id)
                continue
            calls = [messages.tool_call(part.callID, part.tool, part.state.input) for part in tools]
            transcript.add_reply(messages.reply(text, calls, thinking), info.id)
            for part in tools:
                self._answer(part, info.id)

    def _answer(self, part: _Part, key: str) -> None:
        state = part.state
        output = state.output if state.status == "completed" else state.error or _INTERRUPTED
        self._transcript.add(messages.tool_result(part.callID, output, state.status != "completed" or None), key)
        if state.time.compacted:
            entry = self._transcript.entries[-1]
            heapq.heappush(self._prunings, (state.time.compacted, id(entry), entry, part.callID))

    def _prune(self, now: float) -> None:
        blanks: dict[Entry, Entry] = {}
        while self._prunings and self._prunings[0][0] <= now:
            _, _, entry, call_id = heapq.heappop(self._prunings)
            blanks[entry] = Entry.of(messages.tool_result(call_id, _CLEARED), entry.key)
        if blanks:
            self._transcript.rewrite((blanks.get(entry, entry) for entry in self._transcript.entries), "cleared")

    def _compact(self, text: str, key: str) -> None:
        entries = self._transcript.entries
        start = next((index for index, entry in enumerate(entries) if entry.key == self._tail_start), len(entries))
        tail = [entry for entry in entries[start:] if entry.key != self._request]
        summary = Entry.of(messages.message("assistant", text, Mark.SUMMARY), key)
        self._transcript.set_reply([summary])
        self._transcript.rewrite([summary, *tail], "summary")


def _steps(parts: list[_Part]) -> list[list[_Part]]:
    """Earlier versions put several model calls in one message."""
    steps: list[list[_Part]] = [[]]
    for part in parts:
        if part.type == "step-start" and steps[-1]:
            steps.append([])
        steps[-1].append(part)
    return steps


def _joined(parts: list[_Part], kind: str) -> str:
    return "\n".join(part.text for part in parts if part.type == kind and part.text)


def _user_part(part: _Part) -> tuple[Json, Mark] | None:
    if part.type == "text" and not part.ignored:
        return {"type": "text", "text": part.text}, Mark.HARNESS if part.synthetic else Mark.NONE
    if part.type == "file" and part.mime not in _INLINED:
        return {"type": "image_url", "image_url": {"url": part.url}}, Mark.NONE
    if part.type == "compaction":
        return {"type": "text", "text": _ASKS_FOR_SUMMARY}, Mark.HARNESS
    return None
