"""SWE-agent's trajectories. Since version 1.0 each step records its window, and those are used as they are."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct

from memory_core.events import Event
from memory_core.jsonio import Json, RawJson, as_text, decode
from memory_core.logs import messages
from memory_core.logs.reader import Reader
from memory_core.logs.transcript import Entry, Transcript, run_name
from memory_core.window.blocks import Mark

_HARNESS_SPEAKS = re.compile(r"Exit due to |Exit \(|Exited$")
# The kinds of message in an attempt that failed, which the next window no longer holds.
_RETRY = ("assistant", "user")
_RETRY_KEY = "retry"


class _Said(Struct):
    role: str
    content: messages.Content | None = None
    action: str | None = None
    tool_calls: list[Json] | None = None
    tool_call_ids: list[str] | None = None
    message_type: str | None = None
    is_demo: bool | None = False

    @property
    def is_reply(self) -> bool:
        return self.role == "assistant" and not self.is_demo


class _Step(Struct):
    action: str | None = None
    response: str | None = None
    state: Any = None
    # The prompt itself (1.1), or the history after the step, which is the next step's prompt (1.0).
    query: list[Raw] | None = None
    messages: list[Raw] | None = None


class _Run(Struct):
    trajectory: list[_Step]
    history: list[Raw]
    environment: str | None = None
    replay_config: Json | str | None = None


class _Role(Struct):
    role: str


class _Signature(Struct):
    trajectory: list[Raw]
    history: list[_Role]


class SweAgent(Reader):
    agent = "swe-agent"
    signatures = (_Signature,)

    def read(self, record: RawJson) -> Iterator[Event]:
        run = decode(record, _Run)
        history = [decode(raw, _Said) for raw in run.history]
        replies = deque(index for index, said in enumerate(history) if said.is_reply)
        config = _object(run.replay_config)
        task = as_text(_object(config.get("problem_statement")).get("id")) or self.origin.stem
        start = replies[0] if replies else 0
        transcript = Transcript(run_name(task, history[: start + 1], config.get("agent")), self.agent)
        transcript.title = task
        transcript.model = as_text(_object(_object(config.get("agent")).get("model")).get("name"))
        windows, before = _Windows(), None
        for step in run.trajectory:
            if not step.action and _HARNESS_SPEAKS.match(step.response or ""):
                continue
            place = replies[0] if replies else len(history)
            window = step.query or before or run.history[:place]
            is_kept = bool(replies) and _records(history[place], step)
            entries = windows.entries([*window, run.history[replies.popleft()]] if is_kept else window)
            reply = entries.pop() if is_kept else Entry.of(messages.message("assistant", step.response or ""))
            gone = {entry.key for entry in set(transcript.entries).difference(entries)}
            transcript.rewrite(entries, "stale" if gone == {_RETRY_KEY} else "")
            transcript.cwd = transcript.cwd or as_text(_object(step.state).get("working_dir"))
            yield from transcript.begin_turn()
            transcript.set_reply([reply])
            before = step.messages
        yield from transcript.flush()


def _records(said: _Said, step: _Step) -> bool:
    """Whether this is the step's reply. The history leaves out replies that could not be parsed."""
    same_action = bool(step.action) and (said.action or "").strip() == (step.action or "").strip()
    return same_action or messages.text_of(said.content) == (step.response or "")


class _Windows:
    """Every step repeats the history, so each message is converted once."""

    def __init__(self) -> None:
        self._said: dict[bytes, _Said] = {}
        self._entries: dict[tuple[bytes, int], Entry] = {}
        self._distinct: dict[tuple[bytes, int], Entry] = {}

    def entries(self, window: list[Raw]) -> list[Entry]:
        entries, calls, previous = [], 0, None
        for raw in map(bytes, window):
            said = self._said.get(raw) or self._said.setdefault(raw, decode(raw, _Said))
            calls += said.is_reply and said.message_type not in _RETRY
            if (raw, calls) not in self._entries:
                key = _RETRY_KEY if said.message_type in _RETRY else ""
                entry = Entry.of(_message(said, previous, calls), key)
                self._entries[raw, calls] = self._distinct.setdefault((entry.raw, calls), entry)
            entries.append(self._entries[raw, calls])
            previous = said
        return entries


def _message(said: _Said, previous: _Said | None, calls: int) -> Json:
    content, call_id = said.content or "", f"step-{calls}"
    # Marking a message for the cache turns its text into a part, and leaves it the same message.
    if isinstance(content, list) and len(content) == 1 and content[0].get("type") == "text":
        content = messages.text_of(content)
    if said.role == "tool":
        return messages.tool_result(said.tool_call_ids[0] if said.tool_call_ids else "", content)
    if said.tool_calls:
        return messages.reply(content, said.tool_calls)
    if _calls_in_text(said):
        return messages.text_call(content, call_id, "bash", {"command": (said.action or "").strip()})
    if said.role != "user":
        return messages.message(said.role, content)
    if previous and _calls_in_text(previous):
        return messages.text_result(content, call_id)
    is_task = not calls and not said.is_demo and said.message_type not in _RETRY
    return messages.message("user", content, Mark.NONE if is_task else Mark.HARNESS)


def _calls_in_text(said: _Said) -> bool:
    return said.is_reply and bool(said.action) and not said.tool_calls


def _object(value: Any) -> Json:
    """Versions differ on whether an object is stored as it is or as a string of JSON."""
    if isinstance(value, str) and value.startswith("{"):
        return decode(value.encode(), Json)
    return value if isinstance(value, dict) else {}
