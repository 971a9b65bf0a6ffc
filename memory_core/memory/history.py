"""What a memory holds, and what a policy may do to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from memory_core.memory.entries import Entry, Role
from memory_core.memory.notes import Note, Notes
from memory_core.memory.records import Redact

# Room for the short message that opens a window whose first user message was evicted.
OPENING_TOKENS = 16


class History:
    """The entries in order, with running totals. `max_messages` counts as OpenAI's form does, which is the longer."""

    def __init__(self, budget: int, max_messages: int | None, redact: Redact) -> None:
        self.budget, self.max_messages, self.redact = budget, max_messages, redact
        self.notes = Notes()
        # How many times the model has spoken, and the step at which it last read or changed each file.
        self.step = 0
        self.last_touched: dict[str, int] = {}
        self.last_edited: dict[str, int] = {}
        self.times_edited: Counter[str] = Counter()
        # The step at which it last used each identifier.
        self.last_used: dict[str, int] = {}
        self._names_noted_to = -1
        self._entries: dict[int, Entry] = {}
        self._tokens = 0
        self._sizes: Counter[int] = Counter()
        self._result_messages = 0

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __reversed__(self) -> Iterator[Entry]:
        return reversed(self._entries.values())

    def get(self, number: int) -> Entry | None:
        return self._entries.get(number)

    @property
    def tokens(self) -> int:
        return self._tokens + self.notes.tokens + (OPENING_TOKENS if self.needs_opening else 0)

    @property
    def messages(self) -> int:
        return len(self._sizes) + self._result_messages + bool(self.notes.items or self.needs_opening)

    @property
    def needs_opening(self) -> bool:
        """Anthropic's API wants the user to speak first."""
        first = next((entry for entry in self if entry.role is not Role.SYSTEM), None)
        return not self.notes.items and first is not None and first.role in (Role.REPLY, Role.CALL)

    def over(self, share: float = 1.0) -> bool:
        """Whether the window takes more than `share` of what it is allowed."""
        return self.tokens > self.budget * share or self.too_many(share)

    def too_many(self, share: float = 1.0) -> bool:
        return self.max_messages is not None and self.messages > self.max_messages * share

    def age(self, entry: Entry) -> int:
        """0 for what the model has just said, and for all that came after it."""
        return self.step - entry.step

    def put(self, entry: Entry) -> None:
        """Add an entry at the end, or put it in the place of the one with its number."""
        if old := self._entries.get(entry.number):
            self._count(old, -1)
        self._entries[entry.number] = entry
        self._count(entry, +1)

    def witness(self, entry: Entry) -> None:
        """Remember which files a finished call touched, beyond its time in the window."""
        edited = {edit.path for edit in entry.edits}
        self.last_touched |= dict.fromkeys(entry.paths, self.step)
        self.last_edited |= dict.fromkeys(edited, self.step)
        self.times_edited.update(edited)

    def note_names(self) -> None:
        """Bring `last_used` up to date. This waits until room is needed, which keeps adding a message quick."""
        for entry in self:
            if entry.step >= self._names_noted_to and entry.role in (Role.REPLY, Role.CALL):
                self.last_used |= dict.fromkeys(entry.names_used, entry.step)
        self._names_noted_to = self.step

    def evict(self, entries: Iterable[Entry]) -> None:
        for entry in list(entries):
            self._count(self._entries.pop(entry.number), -1)

    def note(self, notes: list[Note], share: float) -> None:
        """Add to the notes, which may take `share` of the budget besides their rules."""
        self.notes = self.notes.plus(notes).within(int(self.budget * share))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        entries, notes = list(self), self.notes
        try:
            yield
        except BaseException:
            self.evict(self)
            self.notes = notes
            for entry in entries:
                self.put(entry)
            raise

    def _count(self, entry: Entry, sign: int) -> None:
        self._tokens += sign * entry.tokens
        # A result is a message of its own, and its images need one more.
        self._result_messages += sign * min(len(entry.answer), 2)
        self._sizes[entry.message] += sign
        if not self._sizes[entry.message]:
            del self._sizes[entry.message]
