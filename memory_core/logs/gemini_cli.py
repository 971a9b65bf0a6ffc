"""Gemini CLI's chats: one document, or JSON Lines in which a message is written again as it grows."""

from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from memory_core.events import Event
from memory_core.jsonio import Json, RawJson, as_text, decode
from memory_core.logs import messages
from memory_core.logs.messages import Count
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.transcript import Entry, Transcript, run_name
from memory_core.window.blocks import Mark

# A compression that the log does not record shows as a prompt this much smaller than the one before.
COMPRESSED_SHARE = 0.6
MIN_COMPRESSED_TOKENS = 20_000
# How much of the history, by size, Gemini CLI keeps when it compresses.
KEPT_SHARE = 0.3

_MARKS = {"state_snapshot": Mark.SUMMARY, "session_context": Mark.HARNESS, "hook_context": Mark.HARNESS}
_REFERENCED_FILES = "--- Content from referenced files ---"
_ACKNOWLEDGEMENT = "Got it. Thanks for the"

Parts = str | Json | list[str | Json] | None


class _Call(Struct):
    id: str = ""
    name: str = ""
    args: Any = None
    result: Parts = None


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    cached: Count = 0


class _Record(Struct, rename="camel"):
    id: str = ""
    type: str = ""
    timestamp: Any = None
    content: Parts = None
    tool_calls: list[_Call] | None = None
    tokens: _Tokens | None = None
    model: str | None = None


class _Patch(_Record):
    updates: list[_Record] = []
    remove_ids: list[str] = []
    order_ids: list[str] = []


class _Settings(Struct):
    messages: list[_Record] | None = None
    summary: str | None = None


class _Line(_Record):
    session_id: str | None = None
    start_time: Any = None
    summary: str | None = None
    messages: list[_Record] = []
    rewind_to: str | None = field(default=None, name="$rewindTo")
    settings: _Settings | None = field(default=None, name="$set")
    patch: _Patch | None = field(default=None, name="$patch")


class _Signature(Struct):
    sessionId: str
    projectHash: Raw


class GeminiCli(Reader):
    agent = "gemini-cli"
    signatures = (_Signature,)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._transcript = Transcript("", self.agent, messages_field="contents")
        self._history: dict[str, tuple[_Record, list[Entry]]] = {}
        self._met: set[str] = set()
        self._answered: set[str] = set()
        # The records that make up the current turn's reply.
        self._reply: list[str] = []
        self._prompt_tokens = 0.0

    def read(self, record: RawJson) -> Iterator[Event]:
        line, transcript = decode(record, _Line), self._transcript
        if line.session_id and not transcript.session:
            # One session id can span several files.
            transcript.session = run_name(line.session_id, line.start_time)
        transcript.title = (line.settings or line).summary or transcript.title
        if line.rewind_to is not None:
            self._keep(list(takewhile(line.rewind_to.__ne__, self._history)), "rewind")
        elif line.patch:
            self._patch(line.patch)
        elif line.settings and line.settings.messages is not None:
            for each in line.settings.messages:
                self._store(each)
            self._keep([each.id for each in line.settings.messages])
        elif transcript.session:
            for each in line.messages or [line]:
                yield from self._hear(each)

    def flush(self) -> Iterator[Event]:
        return self._transcript.flush()

    def _hear(self, record: _Record) -> Iterator[Event]:
        if record.type not in ("user", "gemini"):
            return
        record.id = record.id or f"#{len(self._met)}"
        if record.type == "gemini" and record.id not in self._met and not _is_acknowledgement(record):
            if not self._continues_reply(record):
                yield from self._begin_turn(record)
            self._reply.append(record.id)
        self._store(record)
        if record.id in self._reply:
            self._transcript.set_reply(self._history[key][1][0] for key in self._reply if key in self._history)
            if record.tokens:
                self._prompt_tokens = record.tokens.input or 0
                self._transcript.set_usage(
                    messages.usage(record.tokens.input, record.tokens.output, record.tokens.cached)
                )

    def _continues_reply(self, record: _Record) -> bool:
        """A reply's calls get a record of their own when a notice comes between them and its text."""
        last = next(reversed(self._history), None)
        is_bare = not record.tokens and not record.content
        return is_bare and last is not None and last in self._reply and not self._history[last][0].tool_calls

    def _begin_turn(self, record: _Record) -> Iterator[Event]:
        is_summarized = any(
            not entries[0].shown and "<state_snapshot>" in messages.text_of(said.content)[:200]
            for said, entries in self._history.values()
            if entries
        )
        tokens = record.tokens.input if record.tokens else 0
        shrank = tokens and tokens < COMPRESSED_SHARE * self._prompt_tokens
        if shrank and self._prompt_tokens >= MIN_COMPRESSED_TOKENS and not is_summarized:
            self._compress()
        self._show("summary" if is_summarized else "")
        self._transcript.model, self._reply = record.model or self._transcript.model, []
        return self._transcript.begin_turn(record.timestamp)

    def _compress(self) -> None:
        keys = list(self._history)
        ends = list(accumulate(sum(len(entry.raw) for entry in self._history[key][1]) for key in keys))
        late = (index + 1 for index, end in enumerate(ends[:-1]) if end >= (1 - KEPT_SHARE) * ends[-1])
        cut = next((index for index in late if self._history[keys[index]][0].type == "user"), len(keys))
        name = f"#summary-{self._transcript.turns}"
        self._history[name] = (_Record(name), [Entry.of(messages.summary("", self._transcript.turns))])
        self._transcript.rewrite(entry for key in keys for entry in self._history[key][1])
        self._history = {key: self._history[key] for key in (name, *keys[cut:])}
        self._show("summary")

    def _keep(self, keys: list[str], reason: str = "") -> None:
        """The log says what is left, so a smaller prompt needs no other explanation."""
        if keys != list(self._history):
            self._show()
            self._history = {key: self._history[key] for key in keys if key in self._history}
            self._prompt_tokens = 0
        if reason:
            self._show(reason)

    def _show(self, reason: str = "") -> None:
        self._transcript.rewrite((entry for _, entries in self._history.values() for entry in entries), reason)

    def _patch(self, patch: _Patch) -> None:
        for update in (patch, *patch.updates):
            if known := self._history.get(update.id):
                results = {call.id: call.result for call in update.tool_calls or ()}
                calls = [replace(c, result=results.get(c.id, c.result)) for c in known[0].tool_calls or ()]
                content = known[0].content if update.content is None else update.content
                self._store(replace(known[0], content=content, tool_calls=calls))
                self._prompt_tokens = 0
        moved, removed = set(patch.order_ids), set(patch.remove_ids)
        order = [*(key for key in self._history if key not in moved), *patch.order_ids]
        self._keep([key for key in order if key not in removed])

    def _store(self, record: _Record) -> None:
        self._met.add(record.id)
        if record.type == "gemini":
            self._answered.update(call.id for call in record.tool_calls or () if call.result)
            self._history[record.id] = (record, [Entry.of(said) for said in _model_messages(record)])
        elif record.type == "user":
            parts = [part for part in _parts(record.content) if _answer_id(part) not in self._answered]
            self._history[record.id] = (record, [Entry.of(said) for said in _user_messages(parts)])


def _is_acknowledgement(record: _Record) -> bool:
    return not record.tokens and messages.text_of(record.content).startswith(_ACKNOWLEDGEMENT)


def _parts(content: Parts) -> list[Json]:
    items = content if isinstance(content, list) else [content]
    return [{"text": item} if isinstance(item, str) else item for item in items if item]


def _answer_id(part: Json) -> str | None:
    answer = part.get("functionResponse")
    return as_text(answer.get("id")) or None if isinstance(answer, dict) else None


def _model_messages(record: _Record) -> list[Json]:
    """The reply, and then its results. Thoughts are never sent back."""
    calls = record.tool_calls or []
    parts = [
        part for part in _parts(record.content) if not part.get("thought") and not (calls and "functionCall" in part)
    ]
    parts += [{"functionCall": {"id": call.id, "name": call.name, "args": call.args}} for call in calls]
    # A call's record can hold the results of its whole batch.
    answers = [part for call in calls for part in _parts(call.result) if _answer_id(part) in (call.id, None)]
    return [{"role": "model", "parts": parts}, *([{"role": "user", "parts": answers}] if answers else [])]


def _user_messages(parts: list[Json]) -> list[Json]:
    marked: list[tuple[Json, Mark]] = []
    in_files = False
    for part in parts:
        text = part.get("text")
        in_files = in_files or (isinstance(text, str) and text.lstrip().startswith(_REFERENCED_FILES))
        if in_files or not isinstance(text, str):
            marked.append((part, Mark.HARNESS if in_files else Mark.NONE))
        else:
            marked += [({"text": piece}, mark) for piece, mark in messages.split_tagged(text, _MARKS)]
    return [{"parts": said.pop("content"), **said} for said in messages.by_author(marked)]
