"""Replaces the oldest messages with a summary of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.notes import Section, note
from memory_core.memory.policies.base import Policy
from memory_core.rules import find_rules
from memory_core.text import one_line
from memory_core.window.blocks import Kind
from memory_core.window.tokens import count_text

# Takes a transcript, which opens with the previous summary, and the most tokens that the answer may have.
Summarizer = Callable[[str, int], str]

_SPEAKERS = {Role.USER: "User", Role.REPLY: "Assistant", Role.HARNESS: "Notice", Role.RETRIEVED: "Retrieved"}
_EXTRACT_CHARS = 240


@dataclass(frozen=True)
class Summary(Policy):
    """Without `summarize`, the summary is made of extracts: the user's rules, requests and the model's replies."""

    name = reason = "summary"
    notes_share = 0.15

    summarize: Summarizer | None = None
    down_to: float = 0.6

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        earlier = history.notes.text(Section.SUMMARY)
        self.evict_oldest(history, candidates, self.down_to)
        gone = [entry for entry in candidates if not history.get(entry.number)]
        if not gone:
            return
        room = int(history.budget * self.notes_share / 2)
        if self.summarize:
            transcript = history.redact("\n\n".join(filter(None, [earlier, *map(_transcribed, gone)])))
            lines = history.redact(self.summarize(transcript, room)).splitlines()
        else:
            lines = _extracts(earlier.splitlines(), gone, history)
        history.notes = history.notes.without(Section.SUMMARY)
        notes = [note(Section.SUMMARY, line) for line in _fitting(lines, room)]
        history.note(notes, self.notes_share)


def _transcribed(entry: Entry) -> str:
    if entry.role is Role.CALL:
        return f"Assistant called {entry.block.name} with {entry.block.text}\nResult: {entry.result.text}"
    return f"{_SPEAKERS[entry.role]}: {text}" if (text := _text_of(entry)) else ""


def _text_of(entry: Entry) -> str:
    return "\n".join(block.text for block in entry.blocks if block.kind is Kind.TEXT)


def _extracts(earlier: list[str], gone: Sequence[Entry], history: History) -> list[str]:
    """Rules first, then requests and then replies, each the newest first: the end is what gets cut."""
    lines = [line.removeprefix("- ") for line in earlier]
    for entry in gone:
        if entry.role in (Role.USER, Role.REPLY) and (text := history.redact(_text_of(entry))):
            lines.insert(0, f"{_SPEAKERS[entry.role]}: {one_line(text, _EXTRACT_CHARS)}")
            if entry.role is Role.USER:
                lines[:0] = [f"Rule: {' '.join(rule.text.split())}" for rule in find_rules(text)]
    return sorted(lines, key=lambda line: (not line.startswith("Rule:"), not line.startswith("User:")))


def _fitting(lines: Sequence[str], room: int) -> Iterator[str]:
    for line in filter(None, (line.strip().removeprefix("- ") for line in lines)):
        tokens = count_text(line) + 2
        if tokens > room:
            if part := line[: len(line) * room // tokens].rpartition(" ")[0]:
                yield f"{part} …"
            return
        room -= tokens
        yield line
