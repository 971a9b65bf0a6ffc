"""The hook's answer, worked out from the session's log alone."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import msgspec

from memory_core import offline
from memory_core.detectors.findings import Fact
from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.hook.settings import EVENT
from memory_core.jsonio import decode, dumps
from memory_core.logs.claude_code.lines import Line, Message
from memory_core.logs.log import Log
from memory_core.reminders import reminders

# Claude Code swaps a longer text for a path and a preview. It counts in UTF-16 code units.
MAX_CHARS = 10_000
_MAX_TOKENS = 2_000
_OPENING = "The conversation was just compacted. From its earlier part:\n\n"


class _Input(msgspec.Struct):
    transcript_path: str
    source: str = "compact"
    agent_id: str | None = None


def answer(hook_input: bytes) -> bytes:
    """What to print, which is nothing where there is nothing to remind of."""
    event = decode(hook_input, _Input)
    if event.source != "compact":
        return b""
    path = Path(event.transcript_path).expanduser()
    if event.agent_id and path.stem != f"agent-{event.agent_id}":
        path = path.with_suffix("") / "subagents" / f"agent-{event.agent_id}.jsonl"
    text = _fitted(_facts_after_compaction(path, event.agent_id))
    return dumps({"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": text}}) if text else b""


def _facts_after_compaction(path: Path, agent_id: str | None) -> list[Fact]:
    """A loss shows only in the window of the next model call, so the log is continued up to that call."""
    written = path.read_bytes()
    log = Log(path.name, path)
    so_far = list(log.read(io.BytesIO(written)))
    to_come = list(log.read_more(io.BytesIO(b"".join(_lines_to_come(written, agent_id)))))
    names = {event.session for event in to_come if isinstance(event, Snapshot)}
    sessions = offline.analyze(event for event in chain(so_far, to_come) if event.session in names)
    return [fact for session in sessions for fact in session.analysis.book.facts.values()]


def _lines_to_come(written: bytes, agent_id: str | None) -> Iterator[bytes]:
    """A compaction that is not logged yet has an unknown summary, and so is taken to have kept nothing."""
    thread = {"isSidechain": bool(agent_id), "agentId": agent_id}
    if not _ends_with_compaction(written, bool(agent_id)):
        yield dumps({"type": "system", "subtype": "compact_boundary", **thread}) + b"\n"
    yield dumps({"type": "assistant", "message": {"role": "assistant", "content": ""}, **thread}) + b"\n"


def _ends_with_compaction(written: bytes, is_sidechain: bool) -> bool:
    """One that a reply or this very event has followed is an earlier compaction."""
    for raw in reversed(written.splitlines()):
        try:
            line = decode(raw, Line)
        except BadInput:
            continue
        if bool(line.is_sidechain) != is_sidechain:
            continue
        if line.subtype == "compact_boundary" or line.is_compact_summary:
            return True
        is_reply = (
            line.type == "assistant" and isinstance(line.message, Message) and line.message.model != "<synthetic>"
        )
        if is_reply or (line.attachment or {}).get("hookEvent") == EVENT:
            return False
    return False


def _fitted(facts: list[Fact]) -> str:
    budget = _MAX_TOKENS
    while lines := reminders(facts, budget):
        if len((_OPENING + lines).encode("utf-16-le")) // 2 <= MAX_CHARS:
            return _OPENING + lines
        budget = budget * 4 // 5
    return ""
