"""A message in OpenAI's or Anthropic's form to the pieces that a memory keeps."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from memory_core import formats
from memory_core.errors import BadInput
from memory_core.jsonio import Json
from memory_core.memory.entries import Piece, counted
from memory_core.window.blocks import Block, Kind, Slot

_REBUILT_FROM_BLOCKS = ("text", "input_text", "output_text", "tool_use", "tool_result")


class Intake(NamedTuple):
    # Each result with its images; then the groups that become entries.
    answers: list[list[Piece]]
    groups: list[list[Piece]]


def take_in(message: Any) -> Intake:
    """`message` is a message or a whole response: a dict, or an object of the openai or anthropic package."""
    message = _plain(message)
    if isinstance(message, dict) and isinstance(choices := message.get("choices"), list) and choices:
        message = choices[0].get("message") if isinstance(choices[0], dict) else None
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        raise BadInput("expected a message in OpenAI Chat or Anthropic form: an object with a role")
    intake = Intake([], [])
    reply: list[Piece] = []
    for pieces in _split(message):
        block, raw = pieces[0]
        if block.kind is Kind.RESULT and raw is None:
            intake.answers.append(pieces)
        elif message["role"] == "assistant" and (raw is not None or block.kind is not Kind.CALL):
            # Signed thinking and a provider's own tool calls are valid only together with their neighbours.
            reply += pieces
        else:
            intake.groups.append(pieces)
    return Intake(intake.answers, [reply, *intake.groups] if reply else intake.groups)


def _split(message: Json) -> Iterator[list[Piece]]:
    content = message.get("content")
    if message["role"] in ("tool", "function"):
        yield _with_images(_blocks(message), content)
        return
    if not isinstance(content, list):
        yield from ([Piece(block)] for block in _blocks(message))
        return
    for part in content:
        blocks = _blocks({"role": message["role"], "content": [part], "lapse": _mark(message)})
        if _is_opaque(part):
            # A part that Lapse cannot read still has to be sent back.
            first, *rest = blocks or [Block(Kind.THINKING, message["role"], "")]
            yield [Piece(first, part), *(Piece(block, {}) for block in rest)]
        elif blocks:
            yield _with_images(blocks, part.get("content") if isinstance(part, dict) else None)
    if message.get("tool_calls") or message.get("function_call"):
        yield from ([Piece(block)] for block in _blocks(message | {"content": None}))


def _with_images(blocks: list[Block], content: Any) -> list[Piece]:
    opaque = [part for part in content if _is_opaque(part)] if isinstance(content, list) else []
    images = [
        part for part in opaque if any(b.kind is Kind.MEDIA for b in _blocks({"role": "user", "content": [part]}))
    ]
    return [Piece(blocks[0]), *map(Piece, blocks[1:], images)]


def _blocks(message: Json) -> list[Block]:
    return [counted(block) for block in formats.blocks_of(Slot.MESSAGE, message)]


def _mark(message: Json) -> Json:
    annotation = message.get("lapse")
    return {"mark": annotation["mark"]} if isinstance(annotation, dict) and "mark" in annotation else {}


def _is_opaque(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") not in _REBUILT_FROM_BLOCKS


def _plain(value: Any) -> Any:
    """A copy made of plain JSON values, so that the caller may go on changing the original."""
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump(mode="json", exclude_none=True))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str) and not value.isascii():
        # A string cut inside an emoji cannot be encoded.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
