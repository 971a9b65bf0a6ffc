"""The stored forms of a message's JSON and of a window's layout. Stored data depends on both."""

import threading
from itertools import accumulate
from operator import sub

import zstandard

from memory_core.jsonio import dumps, loads
from memory_core.window.blocks import WINDOW_FIELDS

# For each of the request's fields, the id of its one value or the ids of its items.
Layout = dict[str, int | list[int]]


class _Codecs(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def decompress(data: bytes | memoryview) -> bytes:
    return _codecs.decompressor.decompress(data)


def pack_layout(layout: Layout) -> bytes:
    """Ids rise in small steps, and the steps compress to a few bits each. Every turn stays readable on its own."""
    steps = {name: ids if isinstance(ids, int) else list(map(sub, ids, [0, *ids])) for name, ids in layout.items()}
    return compress(dumps(steps))


def unpack_layout(data: bytes | memoryview) -> Layout:
    steps = loads(decompress(data))
    return {name: value if isinstance(value, int) else list(accumulate(value)) for name, value in steps.items()}


def ids_in(layout: Layout) -> list[int]:
    """In the order in which the model sees them."""
    ids: list[int] = []
    for name in WINDOW_FIELDS:
        value = layout.get(name, [])
        ids += [value] if isinstance(value, int) else value
    return ids
