"""Keeps long results compressed, since an analysis holds every block of its session until it ends."""

from dataclasses import fields

import zstandard

from memory_core.window.blocks import Block, Kind

MIN_PACKED_CHARS = 1_000


class _PackedBlock(Block):
    __slots__ = ("_packed",)

    @property
    def text(self) -> str:
        return zstandard.decompress(self._packed).decode()

    @text.setter
    def text(self, text: str) -> None:
        # The copy frees the spare room that the compressor allocated.
        self._packed = bytes(memoryview(zstandard.compress(text.encode(), 1)))


def packed(block: Block) -> Block:
    if block.kind is not Kind.RESULT or len(block.text) < MIN_PACKED_CHARS:
        return block
    return _PackedBlock(**{each.name: getattr(block, each.name) for each in fields(block)})
