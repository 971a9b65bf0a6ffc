"""The one message that stands for what was evicted: rules, records of edits, fingerprints of reads, a summary."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from memory_core.memory.entries import FRAMING_TOKENS, counted
from memory_core.window.blocks import Block, Kind, Mark
from memory_core.window.tokens import count_text

OPENING = "Summary of earlier messages that are no longer in view.\n"


class Section(Enum):
    """In the order in which they are shown."""

    RULES = "The user's rules, oldest first:\n"
    EDITS = "What you have already done, oldest first:\n"
    SUMMARY = "What happened:\n"
    READS = "Files that you have read. Their content is gone: to see it, fetch it afresh with the tool named.\n"


_GIVING_WAY = ((Section.READS, False), (Section.SUMMARY, False), (Section.EDITS, True), (Section.EDITS, False))


class Note(NamedTuple):
    section: Section
    # A later note with the same subject takes its place.
    subject: str
    line: str
    tokens: int
    # Its place in the section, where that is not the order in which notes were made.
    order: int
    # What it shrinks to before it is dropped.
    brief: str = ""


def note(section: Section, text: str, subject: str = "", order: int = 0, brief: str = "") -> Note:
    # Each line ends with a newline and opens with no space, so their counts add up.
    line = f"- {text.strip()}\n"
    return Note(section, subject or text, line, count_text(line), order, brief)


@dataclass(frozen=True)
class Notes:
    items: tuple[Note, ...] = ()

    @cached_property
    def tokens(self) -> int:
        if not self.items:
            return 0
        headings = (OPENING, *{item.section.value for item in self.items})
        return FRAMING_TOKENS + sum(map(count_text, headings)) + sum(item.tokens for item in self.items)

    @cached_property
    def block(self) -> Block | None:
        parts = [section.value + text for section in Section if (text := self.text(section))]
        return counted(Block(Kind.TEXT, "user", OPENING + "".join(parts), mark=Mark.SUMMARY)) if parts else None

    def text(self, section: Section) -> str:
        return "".join(item.line for item in self.items if item.section is section)

    def plus(self, newer: list[Note]) -> "Notes":
        latest = {(item.section, item.subject): item for item in newer}
        kept = [item for item in self.items if (item.section, item.subject) not in latest]
        return Notes(tuple(sorted((*kept, *latest.values()), key=lambda item: item.order))) if newer else self

    def without(self, section: Section) -> "Notes":
        return Notes(tuple(item for item in self.items if item.section is not section))

    def within(self, tokens: int) -> "Notes":
        """Drop or shorten the oldest lines until all but the rules fit in `tokens`."""
        excess = sum(item.tokens for item in self.items if item.section is not Section.RULES) - tokens
        if excess <= 0:
            return self
        kept = {(item.section, item.subject): item for item in self.items}
        for section, only_shorten in _GIVING_WAY:
            for item in [
                item for item in kept.values() if item.section is section and (item.brief or not only_shorten)
            ]:
                if excess <= 0:
                    break
                excess -= kept.pop((section, item.subject)).tokens
                if only_shorten and (section, item.brief) not in kept:
                    kept[section, item.brief] = note(section, item.brief, order=item.order)
                    excess += kept[section, item.brief].tokens
        return Notes().plus(list(kept.values()))
