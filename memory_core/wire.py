"""The JSON of the ingest API, to events and back."""

from datetime import UTC, datetime
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Raw

from memory_core import limits
from memory_core.errors import BadInput, TooLarge
from memory_core.events import Constraint, Details, Event, EvictionReport, Items, RuleFile, RuleFiles, Snapshot
from memory_core.formats.replies import read_reply, read_usage
from memory_core.jsonio import RawJson, decode, dumps, holds_too_many_values, loads
from memory_core.window.blocks import WINDOW_FIELDS, Slot

T = TypeVar("T")
Name = Annotated[str, Meta(min_length=1, max_length=limits.MAX_NAME_CHARS)]
Label = Annotated[str, Meta(max_length=limits.MAX_NAME_CHARS)]
TurnNumber = Annotated[int, Meta(ge=1, le=limits.MAX_TURN)]
_Tags = Meta(max_length=limits.MAX_TAGS)
_ABSENT = Raw(b"null")
# A factory, because a raw default cannot be written into a JSON schema.
_OPTIONAL: Any = msgspec.field(default_factory=lambda: _ABSENT)


class _Conversation(msgspec.Struct):
    id: Label


class _GeminiConfig(msgspec.Struct):
    """Where Gemini's SDK puts what its REST API has at the top."""

    system_instruction: Raw = _OPTIONAL
    systemInstruction: Raw = _OPTIONAL
    tools: list[Raw] | None = None


class SnapshotBody(msgspec.Struct):
    """The request that an agent sends to its model, plus `session`. Unknown fields are ignored."""

    session: Name
    turn: TurnNumber | None = None
    id: Name | None = None
    messages: list[Raw] | None = None
    system: Raw = _OPTIONAL
    tools: list[Raw] | None = None
    input: Raw = _OPTIONAL
    instructions: Raw = _OPTIONAL
    contents: Raw = _OPTIONAL
    systemInstruction: Raw = _OPTIONAL
    system_instruction: Raw = _OPTIONAL
    previous_response_id: Label | None = None
    conversation: Label | _Conversation | None = None
    config: Raw = _OPTIONAL
    context_management: Raw = _OPTIONAL
    response: Raw = _OPTIONAL
    usage: Raw = _OPTIONAL
    model: Label | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.MAX_TOKENS)] | None = None
    cwd: Annotated[str, Meta(max_length=4096)] | None = None
    agent: Label | None = None
    parent: Label | None = None
    title: Label | None = None
    time: datetime | float | None = None
    tags: Annotated[list[Label], _Tags] | Annotated[dict[Label, Label], _Tags] | None = None
    constraints: Annotated[tuple[Constraint, ...], Meta(max_length=limits.MAX_CONSTRAINTS)] | None = None
    base: Name | TurnNumber | None = None
    same: Annotated[tuple[str, ...], Meta(max_length=len(WINDOW_FIELDS))] = ()
    incomplete: bool = False
    traced: bool = False


class EvictionBody(msgspec.Struct):
    """What left the window before `turn`, or before the snapshot whose `id` is `before`, which is sent next."""

    session: Name
    turn: TurnNumber | None = None
    before: Name | None = None
    reason: Label | None = None
    messages: Annotated[list[Raw], Meta(max_length=limits.MAX_WINDOW_MESSAGES)] = []
    summary: str | None = None


class RulesBody(msgspec.Struct):
    """Instruction files that are in view at every turn but in no snapshot."""

    session: Name
    files: Annotated[tuple[RuleFile, ...], Meta(max_length=limits.MAX_CONSTRAINTS)]


class _Typed(msgspec.Struct):
    type: Literal["snapshot", "eviction", "rules"]


def read_event(body: RawJson) -> Event:
    """A line of a batch, or a WebSocket message."""
    kind = decode(body, _Typed).type
    if kind == "snapshot":
        return read_snapshot(body)
    return read_eviction(body) if kind == "eviction" else read_rules(body)


def read_snapshot(body: RawJson) -> Snapshot:
    sent = _decode_event(body, SnapshotBody)
    if sent.contents != _ABSENT and _opens_with(sent.config, "{"):
        _lift_config(sent)
    window = {
        name: _field(name, value, sent)
        for name in WINDOW_FIELDS
        if (value := getattr(sent, name)) not in (None, _ABSENT)
    }
    if not any(WINDOW_FIELDS.get(name) is Slot.MESSAGE for name in (*window, *sent.same)):
        raise BadInput("missing: send the window as `messages`, `input` or `contents`", "messages")
    if sent.same and sent.base is None:
        raise BadInput("needs `base`", "same")
    if sent.constraints and len(dumps(sent.constraints)) > limits.MAX_CONSTRAINT_BYTES:
        raise TooLarge(f"larger than {limits.MAX_CONSTRAINT_BYTES >> 10} KiB", "constraints")
    reply = read_reply(loads(sent.response), loads(sent.context_management))
    details = Details(
        model=sent.model or reply.model,
        limit=sent.limit,
        cwd=sent.cwd or "",
        usage=read_usage(loads(sent.usage)) or reply.usage,
        constraints=sent.constraints or (),
        clearing=reply.clearing,
        incomplete=sent.incomplete,
        traced=sent.traced,
        conversation=sent.conversation.id if isinstance(sent.conversation, _Conversation) else sent.conversation or "",
    )
    tags = [f"{key}={value}" for key, value in sent.tags.items()] if isinstance(sent.tags, dict) else sent.tags
    return Snapshot(
        sent.session,
        window,
        sent.turn,
        sent.id,
        details,
        reply.messages,
        reply.id,
        _time(sent.time),
        sent.agent or "",
        sent.parent or "",
        sent.title or "",
        tuple(tags or ()),
        sent.base,
        sent.same,
        sent.previous_response_id or "",
    )


def read_eviction(body: RawJson) -> EvictionReport:
    sent = _decode_event(body, EvictionBody)
    if not sent.turn and not sent.before:
        raise BadInput("missing: name the first turn whose window lacks the messages", "turn")
    return EvictionReport(
        sent.session, sent.turn or 0, sent.reason or "", list(sent.messages), sent.summary or "", sent.before or ""
    )


def read_rules(body: RawJson) -> RuleFiles:
    sent = _decode_event(body, RulesBody)
    return RuleFiles(sent.session, sent.files)


def _decode_event(body: RawJson, shape: type[T]) -> T:
    if holds_too_many_values(body):
        raise TooLarge(f"The event holds more than {limits.MAX_MESSAGE_VALUES:,} JSON values.")
    return decode(body, shape)


def _field(name: str, value: Any, sent: SnapshotBody) -> RawJson | Items:
    if isinstance(value, Raw):
        if WINDOW_FIELDS[name] is not Slot.MESSAGE or not _opens_with(value, "["):
            return value
        value = decode(value, list[Raw])
    if len(value) > limits.MAX_WINDOW_MESSAGES:
        raise TooLarge(f"more than {limits.MAX_WINDOW_MESSAGES:,} items", name)
    if sent.base is None:
        return list(value)
    items: Items = [_slice(item, name) if _opens_with(item, "[") else item for item in value]
    slices = sorted((item.start, item.stop) for item in items if isinstance(item, range) and item.start < item.stop)
    # Otherwise a few bytes could stand for a window of any size.
    if any(start < stop for (_, stop), (start, _) in pairwise(slices)):
        raise BadInput("slices of the base overlap: send a repeated message again", name)
    return items


def _slice(item: Raw, name: str) -> range:
    try:
        return range(*decode(item, tuple[int, int]))
    except BadInput:
        raise BadInput("an array in a delta must be [start, stop]", name) from None


def _opens_with(raw: Raw, bracket: str) -> bool:
    return memoryview(raw)[0] == ord(bracket)


def _lift_config(sent: SnapshotBody) -> None:
    config = decode(sent.config, _GeminiConfig)
    for name in _GeminiConfig.__struct_fields__:
        if getattr(sent, name) in (None, _ABSENT):
            setattr(sent, name, getattr(config, name))


def _time(sent: datetime | float | None) -> datetime | None:
    """An RFC 3339 time, taken as UTC where it names no zone, or seconds since 1970."""
    try:
        if isinstance(sent, datetime):
            return sent.astimezone(UTC) if sent.tzinfo else sent.replace(tzinfo=UTC)
        return None if sent is None else datetime.fromtimestamp(sent, UTC)
    except (OverflowError, OSError, ValueError):
        raise BadInput("out of range: send an RFC 3339 time, or seconds since 1970", "time") from None
