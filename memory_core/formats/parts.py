"""The blocks that every form is read into."""

from contextlib import suppress
from typing import Any

from memory_core.errors import BadInput
from memory_core.formats import media
from memory_core.jsonio import as_text, loads
from memory_core.limits import MAX_MESSAGE_VALUES
from memory_core.window.blocks import Block, Kind, Mark


def text(role: str, content: Any) -> list[Block]:
    words, found = _readable(role, content)
    return [Block(Kind.TEXT, role, words), *found] if words else []


def thinking(content: Any) -> list[Block]:
    return [Block(Kind.THINKING, "assistant", as_text(content))] if content else []


def call(call_id: Any, name: Any, arguments: Any) -> list[Block]:
    """Arguments are respelled, so that a call is the same block however its JSON was written."""
    if isinstance(arguments, str) and len(arguments) < 2 * MAX_MESSAGE_VALUES and arguments.lstrip().startswith("{"):
        with suppress(BadInput, RecursionError):
            return call(call_id, name, loads(arguments.encode()))
    words, found = _readable("assistant", arguments)
    return [Block(Kind.CALL, "assistant", words or "{}", as_text(call_id or name), as_text(name)), *found]


def result(call_id: Any, content: list[Block], failed: Any = None, name: Any = "") -> list[Block]:
    """One block for all of a result's text, then one for each image in it."""
    joined = "\n".join(block.text for block in content if block.kind is not Kind.MEDIA)
    images = [Block(Kind.MEDIA, "tool", block.text) for block in content if block.kind is Kind.MEDIA]
    verdict = failed if isinstance(failed, bool) else None
    return [Block(Kind.RESULT, "tool", joined, as_text(call_id or name), as_text(name), verdict), *images]


def sealed_summary(role: str, identity: Any) -> list[Block]:
    return [Block(Kind.TEXT, role, f"[unreadable summary {media.fingerprint(identity)}]", mark=Mark.SEALED)]


def _readable(role: str, content: Any) -> tuple[str, list[Block]]:
    in_fields: list[Block] = []
    words, in_text = media.lift_from_text(role, as_text(media.lift_from_value(role, content, in_fields)))
    return words, in_fields + in_text
