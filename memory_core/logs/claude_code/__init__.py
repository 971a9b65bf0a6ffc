"""Claude Code's session files, with their subagents as child sessions."""

import re
from collections.abc import Iterator

from memory_core.events import Event
from memory_core.jsonio import RawJson, decode
from memory_core.logs.claude_code.lines import SIGNATURES, Line, Message, Progress
from memory_core.logs.claude_code.thread import Thread
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.transcript import Transcript, run_name

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CONVERSATION = frozenset({"user", "assistant", "system", "attachment", "progress"})
_BOOKKEEPING = (
    "summary file-history-snapshot file-history-delta queue-operation last-prompt mode permission-mode ai-title "
    "custom-title tag agent-name agent-color agent-setting pr-link bridge-session worktree-state result"
)
_MAIN = ""


class ClaudeCode(Reader):
    agent = "claude-code"
    signatures = SIGNATURES

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        # A resumed or forked session opens with lines that carry the old id, and its file is named for the new one.
        self._session = origin.stem if _UUID.fullmatch(origin.stem) else ""
        self._is_named = bool(self._session)
        self._threads: dict[str, Thread] = {}
        self._thread_of: dict[str, str] = {}
        self._last_sidechain = ""

    def read(self, record: RawJson) -> Iterator[Event]:
        line = decode(record, Line)
        if line.type in _CONVERSATION:
            self._name_session(line)
            yield from self._converse(line, self._thread_name(line))
            if line.data and line.data.type == "agent_progress":
                yield from self._overhear(line.data)
        elif (title := line.custom_title or line.ai_title) and _MAIN in self._threads:
            self._threads[_MAIN].transcript.title = title
        elif line.type not in _BOOKKEEPING.split():
            self.skip_type(line.type)

    def flush(self) -> Iterator[Event]:
        for thread in self._threads.values():
            yield from thread.transcript.flush()

    def _name_session(self, line: Line) -> None:
        """The id on the first reply, since the prompt before it may be carried over from another session."""
        if not self._is_named and line.type == "assistant" and isinstance(line.message, Message):
            self._session = line.session_id or line.stream_id or run_name(self.origin.stem, line.uuid, line.message.id)
            self._is_named = True
            for name, thread in self._threads.items():
                thread.transcript.session, thread.transcript.parent = self._names(name)

    def _names(self, thread: str) -> tuple[str, str]:
        return (f"{self._session}:{thread}", self._session) if thread else (self._session, "")

    def _thread_name(self, line: Line) -> str:
        if line.started_by:
            return f"agent-{line.started_by}"
        if not line.is_sidechain:
            return _MAIN
        if line.agent_id:
            return f"agent-{line.agent_id}"
        if line.parent_uuid is None or not self._last_sidechain:
            self._last_sidechain = f"agent-{line.uuid}"
        return self._thread_of.get(line.parent_uuid or "") or self._last_sidechain

    def _converse(self, line: Line, name: str) -> Iterator[Event]:
        # Resuming can write earlier lines again.
        if line.uuid in self._thread_of:
            return
        if line.parent_uuid and line.parent_uuid not in self._thread_of and name in self._threads:
            self.skip("broken parent link")
        if line.uuid:
            self._thread_of[line.uuid] = name
        if name not in self._threads:
            session, parent = self._names(name)
            self._threads[name] = Thread(Transcript(session, self.agent, parent))
        yield from self._threads[name].read(line)

    def _overhear(self, progress: Progress) -> Iterator[Event]:
        """Progress lines repeat part of a subagent's conversation. Its own file, where there is one, has all of it."""
        name, path = f"agent-{progress.agent_id}", self.origin.path
        if not self._is_named or not re.fullmatch(r"[\w-]{1,80}", progress.agent_id):
            return
        if not (path and (path.parent / path.stem / "subagents" / f"{name}.jsonl").exists()):
            yield from self._converse(decode(progress.message, Line), f"{name}-progress")
