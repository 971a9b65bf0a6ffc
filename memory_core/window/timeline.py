"""A session as detectors see it: turns, the stay of each block in the window, calls and evictions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from memory_core.actions.model import Action
from memory_core.events import Details
from memory_core.jsonio import Json
from memory_core.window.blocks import Block, Mark, Message, Source


@dataclass(slots=True)
class Report:
    """An eviction as the agent reported it."""

    reason: str
    messages: Sequence[Message] = ()
    summary: str = ""


@dataclass(slots=True)
class Frame:
    """All that was sent about one turn."""

    key: str
    number: int
    window: list[Message]
    details: Details
    response: Sequence[Message] = ()
    reports: Sequence[Report] = ()


@dataclass(slots=True, eq=False)
class Turn:
    """`number` can shift when a late span arrives; `key` never does."""

    key: str
    number: int
    details: Details
    # The window's size in tokens: the sender's figure, else the model's, else None.
    limit: int | None = None
    counted: int = 0

    @property
    def reported(self) -> int | None:
        return self.details.usage.input if self.details.usage else None

    @property
    def tokens(self) -> int:
        return self.counted if self.reported is None else self.reported


@dataclass(slots=True, eq=False)
class Stay:
    """One block's unbroken time in the window: from turn `since` up to, but not including, turn `left`.

    A block known only from an eviction report was never in a window, and has `since` equal to `left`.
    """

    number: int
    block: Block
    message: Message
    source: Source
    since: Turn
    left: Turn | None = None
    # None after leaving means that it was replaced, not lost: an edited system prompt or tool definition.
    eviction: Eviction | None = None
    call: Call | None = None
    # It stands where a call's arguments or result were, and says nothing or only part of what they said.
    placeholder: bool = False

    def in_view(self, turn: Turn) -> bool:
        return self.since.number <= turn.number and not self.gone_by(turn)

    def gone_by(self, turn: Turn) -> bool:
        return self.left is not None and self.left.number <= turn.number

    @property
    def is_from_user(self) -> bool:
        """The user wrote it, and no harness in the user's role."""
        return self.source is Source.USER and self.block.mark is Mark.NONE

    @property
    def label(self) -> str:
        """A few words on what the block is about, where its text does not open with them."""
        return self.call.label if self.call else self.block.name


@dataclass(slots=True, eq=False)
class Call:
    """A tool call, made by the model call of `turn` and judged against that turn's window."""

    # Unique in the session, and the same whenever the session is analysed.
    key: str
    turn: Turn
    block: Block
    arguments: Json
    actions: tuple[Action, ...]
    label: str
    # It was history when first seen, so the window in which it was made is unknown: learn from it, raise nothing.
    inherited: bool = False
    # The latest stays of the call and of its result. `record` is None while only a reply has shown the call.
    record: Stay | None = None
    result: Stay | None = None
    failed: bool = False

    @property
    def name(self) -> str:
        return self.block.name

    @property
    def output(self) -> str | None:
        """The result's text, or None where none has arrived or only a placeholder was ever seen."""
        return self.result.block.text if self.result and not self.result.placeholder else None


@dataclass(slots=True, eq=False)
class Eviction:
    """The blocks that left at one turn."""

    turn: Turn
    reason: str
    reported: bool
    stays: list[Stay]
    # The blocks that took their place, and the text of those or of the report.
    summaries: list[Stay] = field(default_factory=list)
    summary: str = ""
    # The one large block that filled the window just before, if there was one.
    trigger: Stay | None = None

    @property
    def tokens(self) -> int:
        return sum(stay.block.tokens for stay in self.stays)

    @property
    def is_rewind(self) -> bool:
        return self.reason == "rewind"

    @property
    def sealed(self) -> bool:
        """Its summary cannot be read, so what it kept is unknown."""
        return any(stay.block.mark is Mark.SEALED for stay in self.summaries)


@dataclass(slots=True, eq=False)
class Change:
    """How a turn's window differs from the one before."""

    turn: Turn
    previous: Turn | None
    entered: list[Stay]
    left: list[Stay]
    eviction: Eviction | None
    by_source: dict[Source, int]
    # The first block of the previous window that is no longer in its place, which ends the cached prefix.
    prefix_break: Stay | None = None
    # A side call or an incomplete snapshot: a turn, but one that says nothing about the window.
    skipped: bool = False
