"""What every way in is translated to. Messages stay raw JSON, so that known ones are never decoded."""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from memory_core.jsonio import RawJson


class Usage(msgspec.Struct, frozen=True, omit_defaults=True):
    """The provider's token counts. `input` always includes the cached tokens."""

    input: int | None = None
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Forbid(msgspec.Struct, frozen=True, omit_defaults=True):
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()


class Constraint(msgspec.Struct, frozen=True, omit_defaults=True):
    """A rule that the sender declares, so that nothing has to be read out of prose."""

    text: str
    forbid: Forbid = Forbid()


class Clearing(msgspec.Struct, frozen=True, omit_defaults=True):
    """The provider blanked the oldest `results` tool results, though the request still holds them."""

    results: int
    exclude_tools: tuple[str, ...] = ()
    inputs: bool = False


class Details(msgspec.Struct, omit_defaults=True):
    """What is known of a model call besides its messages. Stored as JSON, so fields are only ever added."""

    model: str = ""
    limit: int | None = None
    cwd: str = ""
    usage: Usage | None = None
    constraints: tuple[Constraint, ...] = ()
    clearing: Clearing | None = None
    # Part of the window is known to be missing, so what is absent has not been evicted.
    incomplete: bool = False
    # From a trace: placed by its time, and possibly a side call that shares the conversation's id.
    traced: bool = False
    # The provider keeps this conversation's history, so `input` holds only what was added to it.
    conversation: str = ""
    # What an incomplete turn continues and has not arrived yet: a response's id, or `#` and a turn's number.
    awaits: str = ""


# A `range` stands for that run of the same field in the base turn's window.
Items = list[RawJson | range]


@dataclass(slots=True)
class Snapshot:
    """One model call. `window` maps the request's own field names (`messages`, `system`...) to their JSON."""

    session: str
    window: dict[str, RawJson | Items]
    turn: int | None = None
    id: str | None = None
    details: Details = field(default_factory=Details)
    # The reply, as the messages that it would add to the next window.
    response: list[RawJson] = field(default_factory=list)
    response_id: str = ""
    time: datetime | None = None
    agent: str = ""
    parent: str = ""
    title: str = ""
    tags: tuple[str, ...] = ()
    # The id or number of the turn that ranges refer to, and the fields that are as they were there.
    base: str | int | None = None
    same: tuple[str, ...] = ()
    # `input` continues the input and the reply of the turn with this `response_id`.
    previous_response_id: str = ""


@dataclass(slots=True)
class EvictionReport:
    """An agent's own account of what left before `turn`. It may hold messages that no window ever showed."""

    session: str
    turn: int
    reason: str = ""
    messages: list[RawJson] = field(default_factory=list)
    summary: str = ""
    # With `turn` 0: the id of the snapshot that lacks the messages. Until that is stored, it is the next turn.
    before: str = ""


class RuleFile(msgspec.Struct, frozen=True):
    path: str
    text: str


@dataclass(slots=True)
class RuleFiles:
    """Instruction files that the agent has in view at every turn but does not log, such as CLAUDE.md."""

    session: str
    files: tuple[RuleFile, ...]


Event = Snapshot | EvictionReport | RuleFiles
