"""A provider's request or span to blocks. The form of each message is recognised, never declared."""

from typing import Any

from memory_core.errors import BadInput
from memory_core.formats import parts
from memory_core.jsonio import as_text
from memory_core.window.blocks import Block, Kind, Mark, Slot


def blocks_of(slot: Slot, value: Any) -> list[Block]:
    if slot is Slot.TOOL:
        return [Block(Kind.TOOL, "system", as_text(value), name=as_text(value.get("function", value).get("name")))]
    if slot is Slot.SYSTEM:
        return _content("system", value)
    if not isinstance(value, dict) or not isinstance(value.get("role"), str):
        raise BadInput("expected a message: an object with a role")
    role = {"developer": "system", "function": "tool"}.get(value["role"], value["role"])
    blocks = _content(role, value.get("content"))
    if role == "tool":
        return parts.result(value.get("tool_call_id"), blocks, name=value.get("name"))
    for call in value.get("tool_calls") or ():
        blocks += parts.call(call.get("id"), call["function"].get("name"), call["function"].get("arguments"))
    for block in blocks:
        block.mark = Mark(value.get("lapse", {}).get("mark", ""))
    return blocks


def _content(role: str, content: Any) -> list[Block]:
    if not isinstance(content, list):
        return parts.text(role, content)
    blocks = []
    for part in content:
        match part.get("type"):
            case "text":
                blocks += parts.text(role, part.get("text"))
            case "thinking":
                blocks += parts.thinking(part.get("thinking"))
            case "tool_use":
                blocks += parts.call(part.get("id"), part.get("name"), part.get("input"))
            case "tool_result":
                blocks += parts.result(
                    part.get("tool_use_id"), _content("tool", part.get("content")), part.get("is_error")
                )
            case "image" | "image_url":
                blocks += parts.media(role, "image", part)
            case _:
                blocks += parts.text(role, part)
    return blocks
