"""One conversation in a Claude Code log: the main one or a subagent's."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_core.events import Event
from memory_core.formats.usage import read_usage
from memory_core.jsonio import Json, dumps, loads
from memory_core.logs import messages
from memory_core.logs.claude_code import content
from memory_core.logs.claude_code.lines import Compaction, Line, Message, Microcompaction, Preserved
from memory_core.logs.transcript import Entry, Transcript
from memory_core.window.blocks import Mark

_NOT_A_MODEL = "<synthetic>"
# The log names a model, but not whether it ran with its long window. Compacting unasked near this size shows that.
_USUAL_LIMIT = 200_000
_SUMMARY_OPENING = "This session is being continued from a previous conversation"


class _Place(NamedTuple):
    """The history just after a line: the first `length` entries of `branch`."""

    branch: list[Entry]
    length: int


class Thread:
    """Lines are taken in file order. Parent links matter only where the user went back to an earlier prompt."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self._places: dict[str, _Place] = {}
        # Those before the last compaction. Keeping all would keep the whole log in memory.
        self._compacted_places: dict[str, _Place] = {}
        self._compacted: list[Entry] = []
        self._is_linked = False
        self._commands: set[str | None] = set()
        self._reply: object = None
        self._replies: set[object] = set()
        self._results: dict[str, str] = {}
        self._placeholder: Entry | None = None

    def read(self, line: Line) -> Iterator[Event]:
        self.transcript.cwd = self.transcript.cwd or line.cwd or ""
        parent = self._places.get(line.parent_uuid or "")
        if line.type == "assistant" and isinstance(line.message, Message):
            yield from self._hear(line, line.message)
        elif line.subtype == "compact_boundary":
            self._compact(line, line.compact_metadata or Compaction())
        elif line.microcompact_metadata:
            self._clear(line.microcompact_metadata)
        elif line.type == "user" and isinstance(line.message, Message):
            self._hear_user(line, line.message.content or "", parent)
        elif said := _asides(line):
            self._say(line, said, parent)
        elif parent and line.type != "progress":
            self._places[line.uuid or ""] = parent
        self._is_linked |= parent is not None
        self._places.setdefault(line.uuid or "", _Place(self.transcript.entries, len(self.transcript.entries)))
        self._places.pop("", None)

    def _hear(self, line: Line, reply: Message) -> Iterator[Event]:
        if reply.model == _NOT_A_MODEL or line.is_api_error_message:
            return
        transcript, said = self.transcript, messages.message("assistant", reply.content or "")
        identity = (reply.id, line.request_id) if reply.id or line.request_id else object()
        if identity not in self._replies:
            self._replies.add(identity)
            self._reply, self._placeholder = identity, None
            transcript.model = reply.model or ""
            if transcript.limit and (usage := read_usage(reply.usage)) and (usage.input or 0) > transcript.limit:
                transcript.limit = None
            yield from transcript.begin_turn(line.timestamp)
        if identity == self._reply:
            transcript.add_reply(said, line.uuid or "")
            transcript.set_usage(read_usage(reply.usage))
        else:
            transcript.add(said, line.uuid or "")

    def _hear_user(self, line: Line, said: messages.Content, parent: _Place | None) -> None:
        if line.is_compact_summary or (self._placeholder and messages.text_of(said).startswith(_SUMMARY_OPENING)):
            self._summarize(line, said)
        elif call_ids := content.result_ids(said):
            key = line.uuid or call_ids[0]
            self._results.update(dict.fromkeys(call_ids, key))
            for each in content.user_messages(said):
                self.transcript.add(each, key)
        else:
            if messages.text_of(said).startswith("<command-"):
                self._commands.add(line.uuid)
            if line.parent_uuid is None and self._is_linked:
                parent = _Place([], 0)
            elif not parent and not line.is_meta and line.uuid not in self._commands:
                parent = self._undo_compaction(line.parent_uuid or "")
            self._say(line, content.user_messages(said, bool(line.is_meta)), parent)

    def _say(self, line: Line, said: list[Json], parent: _Place | None) -> None:
        if parent and self._is_rewind(parent):
            self.transcript.rewrite(parent.branch[: parent.length], "rewind")
        for each in said:
            self.transcript.add(each, line.uuid or "")

    def _undo_compaction(self, parent_uuid: str) -> _Place | None:
        """The last line before a compaction, and those that it preserved, are parents in the usual run of things."""
        place = self._compacted_places.get(parent_uuid)
        if not place or any(entry.key == parent_uuid for entry in self.transcript.entries):
            return None
        if place.branch is self._compacted and not any(entry.prompt for entry in place.branch[place.length :]):
            return None
        self._places, self._compacted_places = self._compacted_places, {}
        self.transcript.rewrite(place.branch[: place.length], "rewind")
        return place

    def _is_rewind(self, parent: _Place) -> bool:
        """Parallel calls and interruptions also fork the chain, but only a rewind goes back past a prompt."""
        entries = self.transcript.entries
        shared = parent.length
        if parent.branch is not entries:
            pairs = zip(parent.branch[:shared], entries, strict=False)
            shared = next((index for index, (a, b) in enumerate(pairs) if a.key != b.key), shared)
        return any(entry.prompt or (entry.shown and entry.key in self._commands) for entry in entries[shared:])

    def _compact(self, line: Line, compaction: Compaction) -> None:
        if compaction.trigger == "auto" and 0.7 * _USUAL_LIMIT <= (compaction.pre_tokens or 0) <= _USUAL_LIMIT:
            self.transcript.limit = _USUAL_LIMIT
        preserved = compaction.preserved_messages or compaction.preserved_segment or Preserved()
        self._compacted_places, self._compacted, self._places = self._places, self.transcript.entries, {}
        kept = _preserved(self.transcript.entries, preserved)
        self._placeholder = Entry(dumps(messages.summary("", self.transcript.turns)))
        summary_goes_last = bool(preserved.anchor_uuid) and preserved.anchor_uuid == line.uuid
        self.transcript.rewrite(
            [*kept, self._placeholder] if summary_goes_last else [self._placeholder, *kept], "summary"
        )

    def _summarize(self, line: Line, said: messages.Content) -> None:
        """Early versions log a summary with no boundary before it."""
        if not self._placeholder:
            self._compact(line, Compaction())
        if entry := self._placeholder:
            entry.raw, entry.key = dumps(messages.message("user", said, Mark.SUMMARY)), line.uuid or ""
        self._placeholder = None

    def _clear(self, clearing: Microcompaction) -> None:
        call_ids, attachments = set(clearing.compacted_tool_ids), set(clearing.clearedAttachmentUUIDs)
        keys = {self._results.pop(call_id, None) for call_id in call_ids}
        entries = (entry for entry in self.transcript.entries if entry.key not in attachments)
        self.transcript.rewrite((_cleared(e, call_ids) if e.key in keys else e for e in entries), "cleared")


def _asides(line: Line) -> list[Json]:
    if line.attachment:
        return content.attachment_messages(line.attachment)
    if line.subtype == "local_command" and isinstance(line.content, str):
        return content.user_messages(line.content, is_meta=True)
    return []


def _preserved(entries: list[Entry], preserved: Preserved) -> list[Entry]:
    if preserved.uuids:
        wanted = set(preserved.uuids)
        return [entry for entry in entries if entry.key in wanted]
    keys = [entry.key for entry in entries]
    if not preserved.head_uuid or preserved.head_uuid not in keys:
        return []
    after_tail = keys[::-1].index(preserved.tail_uuid) if preserved.tail_uuid in keys else 0
    return entries[keys.index(preserved.head_uuid) : len(entries) - after_tail]


def _cleared(entry: Entry, call_ids: set[str]) -> Entry:
    said = loads(entry.raw)
    if call_ids.isdisjoint(content.result_ids(said["content"])):
        return entry
    return Entry(dumps(content.with_results_cleared(said, call_ids)), entry.key)
