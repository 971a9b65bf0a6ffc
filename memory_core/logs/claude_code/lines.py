"""The lines of a Claude Code log, as far as Lapse reads them."""

from typing import Any, Literal

from msgspec import Raw, Struct, field

from memory_core.jsonio import Json
from memory_core.logs.messages import Content


class Message(Struct):
    content: Content | None = None
    id: str | None = None
    model: str | None = None
    usage: Json | None = None


class Preserved(Struct, rename="camel"):
    """The messages that outlive a compaction: a list of them, or the first and the last."""

    anchor_uuid: str = ""
    uuids: list[str] = []
    head_uuid: str = ""
    tail_uuid: str = ""


class Compaction(Struct, rename="camel"):
    trigger: str | None = None
    pre_tokens: float | None = None
    preserved_messages: Preserved | None = None
    preserved_segment: Preserved | None = None


class Microcompaction(Struct, rename="camel"):
    compacted_tool_ids: list[str] = []
    clearedAttachmentUUIDs: list[str] = []


class Progress(Struct, rename="camel"):
    type: str = ""
    agent_id: str = ""
    message: Raw = Raw(b"{}")


class Line(Struct, rename="camel"):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    # None at the root of a conversation; empty where the line does not say.
    parent_uuid: str | None = ""
    session_id: str | None = None
    agent_id: str | None = None
    request_id: str | None = None
    is_sidechain: bool | None = False
    is_meta: bool | None = False
    is_compact_summary: bool | None = False
    is_api_error_message: bool | None = False
    cwd: str | None = None
    timestamp: Any = None
    message: Message | str | None = None
    content: Any = None
    attachment: Json | None = None
    data: Progress | None = None
    compact_metadata: Compaction | None = None
    microcompact_metadata: Microcompaction | None = None
    ai_title: str | None = None
    custom_title: str | None = None
    # What `--output-format stream-json` has in place of `sessionId` and `agentId`.
    stream_id: str | None = field(default=None, name="session_id")
    started_by: str | None = field(default=None, name="parent_tool_use_id")


class _Role(Struct):
    role: Literal["user", "assistant"]
    content: Raw


class _Spoken(Struct):
    type: Literal["user", "assistant"]
    message: _Role


class _Summary(Struct):
    type: Literal["summary"]
    leafUuid: str


class _Bookkeeping(Struct):
    type: Literal["file-history-snapshot", "queue-operation", "permission-mode", "last-prompt"]


SIGNATURES = (_Spoken, _Summary, _Bookkeeping)
