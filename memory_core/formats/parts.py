"""The blocks that every form is read into."""

from typing import Any

import xxhash

from memory_core.errors import BadInput
from memory_core.jsonio import as_text, dumps_sorted, loads
from memory_core.window.blocks import Block, Kind


def text(role: str, content: Any) -> list[Block]:
    return [Block(Kind.TEXT, role, as_text(content))] if content not in (None, "") else []


def thinking(content: Any) -> list[Block]:
    return [Block(Kind.THINKING, "assistant", as_text(content))] if content else []


def call(call_id: Any, name: Any, arguments: Any) -> list[Block]:
    """Arguments are respelled, so that a call is the same block however its JSON was written."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        try:
            arguments = as_text(loads(arguments.encode()))
        except (BadInput, RecursionError):
            arguments = str(arguments)
    return [Block(Kind.CALL, "assistant", as_text(arguments), as_text(call_id or name), as_text(name))]


def result(call_id: Any, content: list[Block], failed: bool | None = None, name: Any = "") -> list[Block]:
    """One block for all of a result's text, then one for each image in it."""
    joined = "\n".join(block.text for block in content if block.kind is not Kind.MEDIA)
    images = [block for block in content if block.kind is Kind.MEDIA]
    return [Block(Kind.RESULT, "tool", joined, as_text(call_id or name), as_text(name), failed), *images]


def media(role: str, what: Any, part: Any) -> list[Block]:
    """The text names the content and never holds it."""
    return [Block(Kind.MEDIA, role, f"[{as_text(what)[:40]} {xxhash.xxh3_64_hexdigest(dumps_sorted(part))}]")]
