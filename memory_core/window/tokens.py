"""Token counts, from the o200k_base vocabulary that ships with Lapse."""

import binascii
import gzip
import re
import threading
from collections.abc import Iterator
from functools import cache
from importlib import resources
from itertools import count

import tiktoken

from memory_core.window.blocks import Block, Kind, Mark

# Providers scale an image down to about this cost, whatever its size in bytes.
MEDIA_TOKENS = 1_100
VOCABULARY = resources.files("memory_core") / "data" / "o200k_base.tiktoken.gz"

_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PIECE_PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# tiktoken panics on a very long run of one kind of character, so text is fed to it in chunks.
_CHUNK_CHARS = 16_384
# No token spans these places, so a cut there leaves the count exact.
_TOKEN_BOUNDARY = re.compile(r"[^\W_](?=[ \n])|\n(?=[^\W_])")
_loading = threading.Lock()


def count_text(text: str) -> int:
    encode = encoding().encode_ordinary
    return sum(len(encode(chunk)) for chunk in _chunks(text))


def count_block(block: Block) -> int:
    if block.kind is Kind.MEDIA:
        return MEDIA_TOKENS
    if block.mark is Mark.SEALED:
        return 0
    return count_text(f"{block.name} {block.text}" if block.kind is Kind.CALL else block.text)


def encoding() -> tiktoken.Encoding:
    with _loading:
        return _load_encoding()


@cache
def _load_encoding() -> tiktoken.Encoding:
    # Each line is a token and its rank, and the ranks count up from 0.
    with VOCABULARY.open("rb") as packed, gzip.open(packed) as lines:
        ranks = dict(zip(map(binascii.a2b_base64, lines.read().split()[::2]), count()))
    loaded = tiktoken.Encoding("o200k_base", pat_str=PIECE_PATTERN, mergeable_ranks=ranks, special_tokens={})
    # tiktoken has its own copy by now, and keeps this one (25 MB) only to pickle itself.
    ranks.clear()
    return loaded


def _chunks(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > 2 * _CHUNK_CHARS:
        boundary = _TOKEN_BOUNDARY.search(text, start + _CHUNK_CHARS, start + 2 * _CHUNK_CHARS)
        end = boundary.end() if boundary else start + 2 * _CHUNK_CHARS
        yield text[start:end]
        start = end
    yield text[start:]
