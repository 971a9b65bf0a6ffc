"""Messages and the blocks in them: the units that are stored, counted and evicted."""

from dataclasses import dataclass, field
from enum import StrEnum

import xxhash


class Source(StrEnum):
    SYSTEM = "system"
    TOOLS = "tools"
    USER = "user"
    SUMMARY = "summary"
    ASSISTANT = "assistant"
    TOOL_CALL = "tool_call"
    FILE = "file"
    TOOL_RESULT = "tool_result"
    MEDIA = "media"


class Slot(StrEnum):
    """The part of a request that a piece of JSON fills, which decides how it is read."""

    MESSAGE = "message"
    SYSTEM = "system"
    TOOL = "tool"


# The request fields that make up a window, in the order in which a model sees them.
WINDOW_FIELDS = {
    "tools": Slot.TOOL,
    "system": Slot.SYSTEM,
    "instructions": Slot.SYSTEM,
    "systemInstruction": Slot.SYSTEM,
    "system_instruction": Slot.SYSTEM,
    "messages": Slot.MESSAGE,
    "input": Slot.MESSAGE,
    "contents": Slot.MESSAGE,
}


class Kind(StrEnum):
    TEXT = "text"
    THINKING = "thinking"
    CALL = "call"
    RESULT = "result"
    MEDIA = "media"
    TOOL = "tool"


class Mark(StrEnum):
    """What a text is, where its format or its sender says so."""

    NONE = ""
    SUMMARY = "summary"
    # A summary that is encrypted or was not logged: what it kept is unknown.
    SEALED = "sealed"
    # In the user's role, but written by the agent's harness.
    HARNESS = "harness"
    # A project's instruction file, such as AGENTS.md.
    INSTRUCTIONS = "instructions"


@dataclass(slots=True, eq=False)
class Block:
    """`role` is system, user, assistant or tool. A call's `text` is its arguments, as JSON with sorted keys."""

    kind: Kind
    role: str
    text: str
    call_id: str = ""
    name: str = ""
    # True or False only where the format says so.
    failed: bool | None = None
    mark: Mark = Mark.NONE
    # The provider reads nothing before this block but the system prompt and tools.
    supersedes: bool = False
    tokens: int = 0
    _key: int | None = field(default=None, repr=False)

    @property
    def key(self) -> int:
        """Equal for equal content in any message or form. It fits a signed 64-bit column."""
        if self._key is None:
            name = "" if self.kind is Kind.RESULT else self.name
            content = "\0".join((self.kind, self.role, self.call_id, name, self.text))
            self._key = xxhash.xxh3_64_intdigest(content.encode()) >> 1
        return self._key

    @property
    def id(self) -> str:
        return block_id(self.key)

    @property
    def source(self) -> Source:
        """The label that the block has on its own. In a session, a result may turn out to be a file."""
        if self.mark in (Mark.SUMMARY, Mark.SEALED):
            return Source.SUMMARY
        return _SOURCE_OF_KIND.get(self.kind) or _SOURCE_OF_ROLE.get(self.role, Source.USER)


@dataclass(slots=True, weakref_slot=True, eq=False)
class Message:
    """One item of a window. A session holds one object for each digest, so windows compare by identity."""

    digest: bytes
    slot: Slot
    blocks: tuple[Block, ...]
    # Where a store keeps it.
    stored_id: int = 0

    @property
    def tokens(self) -> int:
        return sum(block.tokens for block in self.blocks)


def block_id(key: int) -> str:
    return f"{key:016x}"


_SOURCE_OF_KIND = {
    Kind.THINKING: Source.ASSISTANT,
    Kind.CALL: Source.TOOL_CALL,
    Kind.RESULT: Source.TOOL_RESULT,
    Kind.MEDIA: Source.MEDIA,
    Kind.TOOL: Source.TOOLS,
}
_SOURCE_OF_ROLE = {"system": Source.SYSTEM, "assistant": Source.ASSISTANT, "tool": Source.TOOL_RESULT}
