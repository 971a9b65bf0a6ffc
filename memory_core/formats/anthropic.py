"""Anthropic Messages, where calls and results are parts of the content."""

from memory_core.formats import media, parts
from memory_core.formats.content import object_in, read_content, read_output, reads, role_of, unsealed
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Block

_FIELDS = frozenset({"role", "content"})


def recognises(message: Json) -> bool:
    return message.keys() == _FIELDS and message["role"] in ("user", "assistant")


def read(message: Json) -> list[Block]:
    return read_content(role_of(message["role"]), message["content"])


@reads("tool_use", "*_tool_use")
def _tool_use(role: str, part: Json) -> list[Block]:
    return parts.call(part.get("id"), part.get("name"), part.get("input"))


@reads("tool_result", "mcp_tool_result")
def _tool_result(role: str, part: Json) -> list[Block]:
    return parts.result(part.get("tool_use_id"), read_output(part.get("content")), part.get("is_error"))


@reads("*_tool_result")
def _server_tool_result(role: str, part: Json) -> list[Block]:
    content = unsealed(part.get("content"))
    failed = isinstance(content, dict) and as_text(content.get("type")).endswith("_error")
    return parts.result(part.get("tool_use_id"), read_output(content), failed or None)


@reads("document")
def _document(role: str, part: Json) -> list[Block]:
    source = object_in(part, "source")
    if source.get("type") == "text":
        return parts.text(role, source.get("data"))
    if source.get("type") == "content":
        return read_content(role, source.get("content"))
    return [media.block(role, "document", unsealed(part))]


@reads("search_result")
def _search_result(role: str, part: Json) -> list[Block]:
    return parts.text(role, part.get("title")) + read_content(role, part.get("content"))
