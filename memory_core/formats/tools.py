"""Tool definitions, in any provider's form."""

from typing import Any

from memory_core.errors import BadInput
from memory_core.formats.content import first, json_type, objects_in
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Block, Kind


def read(tool: Any) -> list[Block]:
    if not isinstance(tool, dict):
        raise BadInput(f"expected a tool definition object, got {json_type(tool)}")
    definitions = objects_in(tool, "functionDeclarations", "function_declarations") or [tool]
    return [Block(Kind.TOOL, "system", as_text(_filled(each)), name=_name(each)) for each in definitions]


def _name(tool: Json) -> str:
    """A provider's built-in tool has no name but its type, or the one field that it fills."""
    inner = first(tool, "function", "custom")
    named = inner if isinstance(inner, dict) else tool
    return as_text(first(named, "name", "server_label", "type") or next(iter(_filled(tool)), ""))


def _filled(tool: Json) -> Json:
    return {key: value for key, value in tool.items() if value is not None}
