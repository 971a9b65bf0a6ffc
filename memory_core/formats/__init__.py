"""A provider's request or span to blocks. The form of each message is recognised, never declared."""

from typing import Any

from memory_core.errors import BadInput
from memory_core.formats import annotation, registry, tools
from memory_core.formats.content import read_content
from memory_core.limits import MAX_NESTING
from memory_core.window.blocks import Block, Slot


def blocks_of(slot: Slot, value: Any) -> list[Block]:
    """Any JSON value gives blocks, or a `BadInput` that names the cause."""
    try:
        if slot is Slot.TOOL:
            return tools.read(value)
        if slot is Slot.SYSTEM:
            return _system(value)
        return _message(value)
    except RecursionError:
        raise BadInput(f"nested deeper than {MAX_NESTING} levels") from None


def _message(value: Any) -> list[Block]:
    if isinstance(value, str):
        return read_content("user", value)
    return annotation.apply(value, registry.form_of(value).read(value))


def _system(value: Any) -> list[Block]:
    """Text, parts, or whole messages, whose role is then of no account."""
    if isinstance(value, list):
        return [block for item in value for block in _system(item)]
    if isinstance(value, dict) and ("role" in value or "parts" in value):
        return annotation.apply(value, read_content("system", value.get("parts") or value.get("content")))
    return read_content("system", value)
