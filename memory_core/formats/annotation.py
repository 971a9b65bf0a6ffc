"""The `lapse` field of a message, which holds what only its sender knows."""

from memory_core.errors import BadInput
from memory_core.formats import parts
from memory_core.formats.content import object_in
from memory_core.jsonio import Json
from memory_core.window.blocks import Block, Kind, Mark

_MARKS = [mark.value for mark in Mark if mark]
# Each argument takes a search of the whole text.
_ARGUMENTS_SOUGHT = 20


def apply(message: Json, blocks: list[Block]) -> list[Block]:
    if not (note := object_in(message, "lapse")):
        return blocks
    if call := object_in(note, "call"):
        blocks = _with_call(blocks, call)
    if note.get("result_of") is not None:
        blocks = parts.result(note["result_of"], blocks)
    if isinstance(note.get("failed"), bool):
        for block in blocks:
            block.failed = note["failed"] if block.kind is Kind.RESULT else None
    return _marked(blocks, note["mark"], message) if note.get("mark") else blocks


def _with_call(blocks: list[Block], call: Json) -> list[Block]:
    """The arguments move out of the text that spelled them, so that they are counted once."""
    arguments = call.get("arguments")
    texts = [block for block in blocks if block.kind is Kind.TEXT]
    for value in list(arguments.values() if isinstance(arguments, dict) else [arguments])[:_ARGUMENTS_SOUGHT]:
        if texts and value and isinstance(value, str):
            before, _, after = texts[-1].text.rpartition(value)
            texts[-1].text = before + after
    kept = [block for block in blocks if block.kind is not Kind.TEXT or block.text]
    return kept + parts.call(call.get("id"), call.get("name"), arguments)


def _marked(blocks: list[Block], name: object, message: Json) -> list[Block]:
    if name not in _MARKS:
        raise BadInput(f"`lapse.mark` must be one of {', '.join(_MARKS)}")
    if name == Mark.SEALED and not blocks:
        return parts.sealed_summary("user", message)
    for block in blocks:
        if block.kind is Kind.TEXT:
            block.mark = Mark(str(name))
    return blocks
