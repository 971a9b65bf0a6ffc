"""LangChain messages, as `model_dump`, `messages_to_dict` and `dumpd` write them."""

from memory_core.formats import media, openai_chat, parts
from memory_core.formats.content import object_in, objects_in, read_content, read_output, read_turn, reads, role_of
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Block, Kind, Mark

_TYPES = frozenset({"system", "human", "ai", "tool", "function", "chat", "remove"})


def recognises(message: Json) -> bool:
    return _type(message) in _TYPES


def read(message: Json) -> list[Block]:
    kind, fields = _type(message), fields_of(message)
    role = role_of(fields.get("role") if kind == "chat" else kind)
    extras = object_in(fields, "additional_kwargs")
    failed = fields.get("status") == "error" or None
    blocks = read_turn(role, fields.get("content"), fields.get("tool_call_id"), fields.get("name"), failed)
    if extras.get("lc_source") == "summarization":
        for block in blocks:
            block.mark = Mark.SUMMARY
    return _reply(blocks, fields, extras) if role == "assistant" else blocks


def fields_of(message: Json) -> Json:
    return object_in(message, "kwargs", "data") or message


def _type(message: Json) -> str:
    kind = message.get("type")
    if kind == "constructor" and isinstance(path := message.get("id"), list) and path:
        kind = path[-1]
    return kind.removesuffix("Chunk").removesuffix("Message").lower() if isinstance(kind, str) else ""


def _reply(content: list[Block], fields: Json, extras: Json) -> list[Block]:
    """A call may stand in the content, in `tool_calls` and in the provider's own form, and is one call."""
    listed = objects_in(fields, "tool_calls") + objects_in(fields, "invalid_tool_calls")
    calls = openai_chat.calls({"tool_calls": listed} if listed else extras)
    ids = {block.call_id for block in calls}
    said = [block for block in content if block.kind is not Kind.CALL or block.call_id not in ids]
    has_thought = any(block.kind is Kind.THINKING for block in said)
    thought = [] if has_thought else parts.thinking(extras.get("reasoning_content"))
    return [*thought, *said, *parts.text("assistant", extras.get("refusal")), *calls]


@reads("server_tool_result")
def _server_tool_result(role: str, part: Json) -> list[Block]:
    return parts.result(part.get("tool_call_id"), read_output(part.get("output")), part.get("status") == "error")


@reads("text-plain")
def _plain_document(role: str, part: Json) -> list[Block]:
    return parts.text(role, as_text(part.get("text"))) or [media.block(role, "document", part)]


@reads("non_standard")
def _non_standard(role: str, part: Json) -> list[Block]:
    return read_content(role, object_in(part, "value"))
