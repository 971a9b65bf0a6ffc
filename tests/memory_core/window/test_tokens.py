import gzip
import hashlib
import inspect
import random

import pytest
from tiktoken_ext import openai_public

from memory_core.window import tokens


def test_the_vocabulary_and_pattern_are_tiktokens_own(monkeypatch):
    pinned = {}
    monkeypatch.setattr(
        openai_public, "load_tiktoken_bpe", lambda url, expected_hash: pinned.update(hash=expected_hash)
    )
    assert openai_public.o200k_base()["pat_str"] == tokens.PIECE_PATTERN
    assert hashlib.sha256(gzip.decompress(tokens.VOCABULARY.read_bytes())).hexdigest() == pinned["hash"]


def test_every_token_has_its_rank():
    ranks = gzip.decompress(tokens.VOCABULARY.read_bytes()).split()[1::2]
    assert list(map(int, ranks)) == list(range(tokens.encoding().n_vocab))


@pytest.mark.parametrize("seed", range(4))
def test_chunks_leave_the_count_exact(seed):
    rng = random.Random(seed)
    pieces = [*inspect.getsource(inspect).splitlines(keepends=True), "订单查询。\n", "it's 1234 ", "\r\n\r\n", "é \n"]
    text = "".join(rng.choices(pieces, k=6_000))
    assert tokens.count_text(text) == len(tokens.encoding().encode_ordinary(text))


@pytest.mark.parametrize(("unit", "count"), [(" ", 15_625), ("a", 250_000)])
def test_a_very_long_run_is_counted(unit, count):
    assert tokens.count_text(unit * 2_000_000) == count
