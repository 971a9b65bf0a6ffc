"""Rebuilds the window of each model call from a log of what was said and what was dropped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import msgspec
import xxhash

from memory_core import limits
from memory_core.events import Details, Event, EvictionReport, Items, Snapshot, Usage
from memory_core.jsonio import Json, RawJson, dumps
from memory_core.logs.messages import text_of
from memory_core.text import clip, one_line
from memory_core.window.blocks import Mark

TITLE_CHARS = 80
# A pasted document is known by its heading, unless that is as bare as "Task".
_HEADING = re.compile(r"(?:[^\n]{0,60}:\s*\n)?#{1,3} ((?:\S++ ){2}[^\n]+)")
_CUT_WORD = re.compile(r"[!-~]+…$")
# Where several things happen between two calls, the eviction is named for the first of these.
_REASONS = ("summary", "rewind", "fifo", "cleared", "stale")


@dataclass(slots=True, eq=False)
class Entry:
    """A message in the history. `key` is the log's own name for it."""

    raw: bytes
    key: str = ""
    # The opening words, if the user typed it.
    prompt: str = ""
    # A system prompt or an instruction file.
    standing: bool = False
    # Some window has held it.
    shown: bool = False

    @classmethod
    def of(cls, message: Json, key: str = "") -> "Entry":
        role, note = message.get("role"), message.get("lapse")
        typed = text_of(_words(message)) if role == "user" and not note else ""
        standing = role in ("system", "developer") or note == {"mark": Mark.INSTRUCTIONS}
        return cls(dumps(message), key, _opening(typed), standing)


@dataclass(slots=True)
class _Loss:
    reasons: set[str] = field(default_factory=set)
    unshown: list[bytes] = field(default_factory=list)


class Transcript:
    """One session. A turn's window is fixed when the turn begins; its reply and usage may grow until the next."""

    def __init__(self, session: str, agent: str, parent: str = "", messages_field: str = "messages") -> None:
        self.session, self.agent, self.parent = session, agent, parent
        self.title = self.model = self.cwd = ""
        self.limit: int | None = None
        # The window's other fields, such as `tools`.
        self.fields: dict[str, RawJson | Items] = {}
        self.entries: list[Entry] = []
        self.turns = 0
        self._messages_field = messages_field
        self._shown: Items = []
        self._loss = _Loss()
        self._turn: Snapshot | None = None
        self._reply_end = 0
        self._unsent = False

    def add(self, message: Json, key: str = "") -> None:
        self.entries.append(Entry.of(message, key))

    def begin_turn(self, time: object = None, usage: Usage | None = None) -> Iterator[Event]:
        """The model is called with the history as it stands. Gives the turn before, and any report on this one."""
        yield from self.flush()
        self.turns += 1
        loss, self._loss = self._loss, _Loss()
        if loss.reasons and self.turns > 1:
            reason = min(loss.reasons, key=_REASONS.index)
            kept = {entry.raw for entry in self.entries}
            unshown: list[RawJson] = [raw for raw in loss.unshown if raw not in kept]
            yield EvictionReport(_label(self.session), self.turns, reason, unshown)
        for entry in self.entries[len(self._shown) :]:
            entry.shown, self.title = True, self.title or entry.prompt
            self._shown.append(entry.raw)
        limit = self.limit if self.limit and 0 < self.limit <= limits.MAX_TOKENS else None
        self._turn = Snapshot(
            _label(self.session),
            {**self.fields, self._messages_field: self._shown.copy()},
            self.turns,
            f"call-{self.turns}",
            Details(_label(self.model), limit, self.cwd[:4096], usage),
            time=_time(time),
            agent=_label(self.agent),
            parent=_label(self.parent),
        )
        self._reply_end, self._unsent = len(self.entries), True

    def add_reply(self, message: Json, key: str = "") -> None:
        """Part of the current turn's reply. It goes before any results that were logged while the reply streamed."""
        entry = Entry(dumps(message), key)
        self.entries.insert(self._reply_end, entry)
        self._reply_end += 1
        if self._turn:
            self._turn.response.append(entry.raw)
            self._unsent = True

    def set_reply(self, reply: Iterable[Entry]) -> None:
        """The whole of the current turn's reply, for a reader that keeps the history itself."""
        if self._turn:
            self._turn.response, self._unsent = [entry.raw for entry in reply], True

    def set_usage(self, usage: Usage | None) -> None:
        if self._turn and usage and usage.input:
            self._turn.details.usage, self._unsent = usage, True

    def rewrite(self, entries: Iterable[Entry], reason: str = "") -> None:
        """The history becomes `entries`. Given a reason, the loss is reported, with what no window ever showed."""
        before, self.entries = self.entries, list(entries)
        self._shown, self._reply_end = [], len(self.entries)
        if not reason:
            return
        kept = set(self.entries)
        gone = [entry for entry in before if entry not in kept]
        if any(entry.shown for entry in gone) or (gone and reason != "rewind"):
            self._loss.reasons.add(reason)
            self._loss.unshown += [entry.raw for entry in gone if not entry.shown]

    def flush(self) -> Iterator[Event]:
        """The current turn as far as it is known, unless it has been given out like this already."""
        if (turn := self._turn) and self._unsent:
            self._unsent = False
            details = msgspec.structs.replace(turn.details)
            yield replace(turn, details=details, response=turn.response.copy(), title=_label(self.title))


def run_name(label: str, *opening: object) -> str:
    """A name for a run that has no id: the same as its log grows, and different for another run of the task."""
    return f"{clip(label, 120)}-{xxhash.xxh3_64_hexdigest(dumps(opening))[:8]}"


def _opening(text: str) -> str:
    """Never part of a word: half of a credential would not be recognised as one."""
    heading = _HEADING.match(text)
    return _CUT_WORD.sub("…", one_line(heading[1] if heading else text, TITLE_CHARS))


def _words(message: Json) -> list[object]:
    """The parts that are text. A tool result in the user's role is not."""
    content = message.get("content") or message.get("parts")
    if not isinstance(content, list):
        return [content]
    return [part for part in content if isinstance(part, dict) and "text" in part]


def _label(text: str) -> str:
    return text[: limits.MAX_NAME_CHARS]


def _time(value: object) -> datetime | None:
    """An RFC 3339 time, taken as UTC where it names no zone, or seconds since 1970."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        time = datetime.fromisoformat(str(value))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (OverflowError, OSError, ValueError):
        return None
