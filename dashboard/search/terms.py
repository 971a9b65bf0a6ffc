"""Splits text into the terms that are indexed. Deleting from the index repeats this, so a change needs a rebuild."""

import re
from itertools import filterfalse

from memory_core.window.blocks import Kind, Message

MAX_TERM_CHARS = 40

_CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_ASCII_SEPARATORS = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256))
# A list of all the words of a long text would take twenty times its size.
_STRETCH = re.compile(r".{1,1000000}+\S*+", re.DOTALL)
_WORD = re.compile(rf"[{_CJK}]+|[^\W_{_CJK}]+")
_IS_CJK = re.compile(rf"[{_CJK}]").match
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_JSON_ESCAPE = re.compile(r"\\[\\nrt]")


def terms_of(message: Message) -> list[str]:
    texts = [
        f"{block.name} {_JSON_ESCAPE.sub(' ', block.text)}" if block.kind in (Kind.CALL, Kind.TOOL) else block.text
        for block in message.blocks
        if block.kind is not Kind.MEDIA
    ]
    found = words(" ".join(texts))
    # ASCII words, which are nearly all, are dealt with together.
    plain = " ".join(filter(str.isascii, found))
    humps = _HUMP.findall(" ".join(filterfalse(str.islower, plain.split())))
    terms = set(" ".join((plain, *humps)).lower().split())
    for word in filterfalse(str.isascii, found):
        terms.update(pieces(word), [word[-1] if _IS_CJK(word) else word.casefold()])
    is_short = max(map(len, terms), default=0) <= MAX_TERM_CHARS
    return list(terms if is_short else {term[:MAX_TERM_CHARS] for term in terms})


def words(text: str) -> set[str]:
    """Runs of letters and digits. An underscore separates words, and so does the edge of a Chinese run."""
    chunks: set[str] = set()
    for stretch in _STRETCH.finditer(text.encode().translate(_ASCII_SEPARATORS).decode()):
        chunks.update(stretch[0].split())
    if text.isascii():
        return chunks
    return {word for chunk in chunks for word in ((chunk,) if chunk.isascii() else _WORD.findall(chunk))}


def pieces(word: str) -> list[str]:
    """A Chinese run's pairs of characters, or the parts of a camel-case identifier."""
    if _IS_CJK(word):
        return [word[start : start + 2] for start in range(max(1, len(word) - 1))]
    return [hump.lower() for hump in _HUMP.findall(word)] if word.isascii() else []


def alternatives(query: str) -> list[list[list[str]]]:
    """For each word of a query, the sets of terms of which a text must hold one, as prefixes."""
    spelled = []
    for word in sorted(words(query)):
        options = [pieces(word)] if _IS_CJK(word) else [[word.casefold()], pieces(word)]
        clipped = [[term[:MAX_TERM_CHARS] for term in option] for option in options if option]
        spelled.append(clipped[:1] if clipped[0] == clipped[-1] else clipped)
    return spelled
