import tracemalloc

from memory_core.window.blocks import Block, Kind
from memory_core.window.packed import packed


def result(number):
    text = "".join(f"{line:6}→price = tax * {number}\n" for line in range(500))
    return Block(Kind.RESULT, "tool", text, "call", failed=True, tokens=7)


def test_a_packed_block_is_the_same_block():
    original, block = result(1), packed(result(1))
    assert (block.text, block.key, block.failed, block.tokens) == (original.text, original.key, True, 7)


def test_packed_blocks_take_a_fraction_of_the_memory():
    tracemalloc.start()
    blocks = [packed(result(number)) for number in range(20)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < sum(len(block.text) for block in blocks) / 4
