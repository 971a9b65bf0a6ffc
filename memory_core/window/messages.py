"""Raw JSON to a redacted, counted message, and back from its stored form."""

import hashlib
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec

from memory_core import formats
from memory_core.errors import BadInput, TooLarge
from memory_core.jsonio import RawJson, dumps, dumps_sorted, holds_too_many_values, invalid, loads
from memory_core.limits import MAX_MESSAGE_BLOCKS, MAX_MESSAGE_VALUES, MAX_NESTING, MAX_TOKENS
from memory_core.window.blocks import Block, Message, Slot
from memory_core.window.redaction import Redactor
from memory_core.window.tokens import count_block

# Keys under which a request holds its own structure. Below any other key is the user's data.
_STRUCTURE_KEYS = ("content", "parts", "function")


class Prepared(NamedTuple):
    message: Message
    json: bytes


class _Counted(msgspec.Struct):
    lapse_tokens: list[Annotated[int, msgspec.Meta(ge=0, le=MAX_TOKENS)]]
    value: Any


def prepare(raw: RawJson, slot: Slot, redactor: Redactor) -> Prepared:
    """Token counts are those of the original; the blocks, the JSON and the digest are free of secrets."""
    original, told_counts = _unwrap(_parse(raw))
    blocks = formats.blocks_of(slot, original)
    if len(blocks) > MAX_MESSAGE_BLOCKS:
        raise TooLarge(f"a message has more than {MAX_MESSAGE_BLOCKS:,} blocks")
    counts = told_counts or [count_block(block) for block in blocks]
    value = redactor.value(original)
    if value is not original:
        blocks = formats.blocks_of(slot, value)
    digest = hashlib.blake2b(dumps_sorted(value), digest_size=16, key=redactor.key, person=slot.encode()).digest()
    return Prepared(Message(digest, slot, _counted(blocks, counts)), dumps(value))


def restore(json: RawJson, slot: Slot, digest: bytes, counts: Sequence[int], stored_id: int = 0) -> Message:
    return Message(digest, slot, _counted(formats.blocks_of(slot, loads(json)), counts), stored_id)


def with_counts(json: bytes, counts: Sequence[int]) -> bytes:
    """A redacted message as an export writes it: the counts of its original cannot be worked out again."""
    return dumps(_Counted(list(counts), msgspec.Raw(json)))


def _unwrap(value: Any) -> tuple[Any, list[int]]:
    if not isinstance(value, dict) or "lapse_tokens" not in value:
        return value, []
    try:
        counted = msgspec.convert(value, _Counted)
    except msgspec.ValidationError as error:
        raise invalid(error) from None
    return counted.value, counted.lapse_tokens


def _counted(blocks: list[Block], counts: Sequence[int]) -> tuple[Block, ...]:
    # A later release may split a stored message differently.
    if len(counts) != len(blocks):
        counts = [count_block(block) for block in blocks]
    for block, count in zip(blocks, counts, strict=True):
        block.tokens = count
    return tuple(blocks)


def _parse(raw: RawJson) -> Any:
    if holds_too_many_values(raw):
        raise TooLarge(f"a message holds more than {MAX_MESSAGE_VALUES:,} JSON values")
    value = loads(raw)
    _check_nesting(value)
    _drop_cache_marks(value)
    return value


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise BadInput(f"nested deeper than {MAX_NESTING} levels")


def _drop_cache_marks(value: Any) -> None:
    """A `cache_control` mark moves every turn, and the message under it stays the same."""
    if isinstance(value, list):
        for item in value:
            _drop_cache_marks(item)
    elif isinstance(value, dict):
        value.pop("cache_control", None)
        for key in _STRUCTURE_KEYS:
            _drop_cache_marks(value.get(key))
