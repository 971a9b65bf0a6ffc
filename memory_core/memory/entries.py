"""The units that a memory keeps or evicts. A tool call and its result are one unit, so no policy can split them."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from memory_core import actions
from memory_core.actions.model import Action, Effect, Verb
from memory_core.jsonio import Json, as_text
from memory_core.memory import listings
from memory_core.window.blocks import Block, Kind, Mark
from memory_core.window.tokens import count_block

# Providers wrap each message in a few tokens of their own, which the budget has to cover.
FRAMING_TOKENS = 4
NO_RESULT = "[No result was recorded]"


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    # In the user's role, but not the user's words: a harness's notice, or a summary made elsewhere.
    HARNESS = "harness"
    RETRIEVED = "retrieved"
    REPLY = "reply"
    CALL = "call"


class Piece(NamedTuple):
    """`raw` is the part as it was given, where the block alone cannot rebuild it: an image, signed thinking."""

    block: Block
    raw: Json | None = None


@dataclass(frozen=True, eq=False)
class Entry:
    """Never changed: a cut or a result makes a new entry with the same `number`."""

    number: int
    # The message that it came in, and how many times the model had spoken by then.
    message: int
    step: int
    role: Role
    said: tuple[Piece, ...]
    # A call's result, then the images in it.
    answer: tuple[Piece, ...] = ()
    actions: tuple[Action, ...] = ()
    failed: bool = False
    anchored: bool = False
    # The result is a placeholder: it never came, or it was taken out.
    blank: bool = False
    # A read's result as it came, once it has been shortened.
    original: Block | None = None
    # The result has been rid of its header and line numbers.
    tidied: bool = False
    # An edit's new lines have moved from its call to its result.
    restated: bool = False
    # A read's content hash.
    version: str = ""
    # An earlier call had the same id.
    reused_id: bool = False

    @property
    def block(self) -> Block:
        return self.said[0].block

    @property
    def result(self) -> Block:
        return self.answer[0].block

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(piece.block for piece in (*self.said, *self.answer))

    @cached_property
    def tokens(self) -> int:
        return sum(block.tokens + FRAMING_TOKENS for block in self.blocks)

    @cached_property
    def reads(self) -> tuple[Action, ...]:
        """The reads whose content this entry shows."""
        return () if self.failed or self.blank else self._done(Verb.READ)

    @cached_property
    def edits(self) -> tuple[Action, ...]:
        return () if self.failed else self._done(Verb.EDIT, Verb.WRITE, Verb.DELETE)

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The files that it reads, changes or otherwise shows."""
        named = [action.path for action in (*self.reads, *self.edits)]
        if named or not self.shows_source:
            return tuple(named)
        return tuple(listings.files_shown(self.block.text, self.result.text))

    @cached_property
    def shows_source(self) -> bool:
        """Whether its result is lines of files, which an edit may come to need."""
        if self.reads or self.blank or not self.answer:
            return bool(self.reads)
        if any(action.effect is Effect.FETCH for action in self.actions) and listings.is_search(self.result.text):
            return True
        return self.tidied or (not self.failed and listings.is_source(self.result.text))

    @cached_property
    def names_shown(self) -> frozenset[str]:
        return listings.identifiers("\n".join(self.lines_shown))

    @cached_property
    def names_used(self) -> frozenset[str]:
        """The identifiers in what was said or asked for; for an edit, in the lines that it changed."""
        if not self.edits:
            return listings.identifiers("\n".join(piece.block.text for piece in self.said))
        hunks = [hunk for edit in self.edits for hunk in edit.hunks]
        changed = (listings.telling_lines(hunk.old) ^ listings.telling_lines(hunk.new) for hunk in hunks)
        return listings.identifiers("\n".join(line for lines in changed for line in lines))

    @cached_property
    def written(self) -> str:
        """The lines that its edits left, under the path of each file."""
        texts = ((edit.path, edit.content or "\n…\n".join(hunk.new for hunk in edit.hunks)) for edit in self.edits)
        return "\n".join(f"{path}\n{text}" for path, text in texts if text)

    @cached_property
    def lines_shown(self) -> frozenset[str]:
        """The lines of files that a read, a diff or a search found, or that an edit wrote."""
        in_call = "" if self.restated else self.written
        in_result = listings.bare(self.result.text) if self.shows_source else ""
        return listings.telling_lines(f"{in_call}\n{in_result}")

    @cached_property
    def lines_replaced(self) -> frozenset[str]:
        return listings.telling_lines("\n".join(hunk.old for edit in self.edits for hunk in edit.hunks))

    def with_result(self, text: str, blank: bool = False) -> "Entry":
        """The same call with a shorter result. Blanking takes its images out too."""
        images = () if blank else self.answer[1:]
        result = Piece(result_block(self.block, text, self.result.failed))
        original = (self.original or self.result) if self.reads and not blank else None
        return replace(self, answer=(result, *images), blank=blank, original=original)

    def with_arguments(self, arguments: Json) -> "Entry":
        call = Block(Kind.CALL, self.block.role, as_text(arguments), self.block.call_id, self.block.name)
        return replace(self, said=(Piece(counted(call)),))

    def answered(self, answer: tuple[Piece, ...]) -> "Entry":
        return replace(self, answer=answer, blank=False, failed=actions.has_failed(self.actions, answer[0].block))

    def _done(self, *verbs: Verb) -> tuple[Action, ...]:
        return tuple(action for action in self.actions if action.verb in verbs and action.path)


def role_of(block: Block) -> Role:
    if block.kind is Kind.CALL:
        return Role.CALL
    if block.role == "system":
        return Role.SYSTEM
    if block.role == "assistant":
        return Role.REPLY
    return Role.USER if block.role == "user" and block.mark in (Mark.NONE, Mark.INSTRUCTIONS) else Role.HARNESS


def counted(block: Block) -> Block:
    block.tokens = count_block(block)
    return block


def result_block(call: Block, text: str, failed: bool | None = None) -> Block:
    return counted(Block(Kind.RESULT, "tool", text, call.call_id, call.name, failed))
