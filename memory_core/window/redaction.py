"""Replaces credentials with placeholders before anything is stored."""

import hmac
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import is_
from typing import Any, NamedTuple

from memory_core.window.credentials import json_text, judgement, scan
from memory_core.window.credentials.patterns import named_secrets
from memory_core.window.credentials.scan import UNSHAPED, OwnPatterns, Secret

PLACEHOLDER = re.compile(r"\[REDACTED:([a-z0-9_-]+):([0-9a-f]{8})\]")

_PLACEHOLDER_BYTES = re.compile(PLACEHOLDER.pattern.encode())
# A message's own structure, unless it stands below one of the keys that hold a tool's data.
_STRUCTURE_KEYS = frozenset({
    "role", "type", "id", "call_id", "tool_call_id", "tool_use_id", "result_of", "name", "mark", "status",
    "media_type", "mime_type", "mimeType", "data", "signature", "thoughtSignature", "thought_signature",
    "encrypted_content",
})  # fmt: skip
_DATA_KEYS = frozenset({"input", "arguments", "args", "response", "output"})
_ONE_TOKEN = re.compile(r"[\w+/.:|-]*+=*", re.ASCII)
_MEDIA = re.compile(rb"(?:data:[\w/+.-]++;base64,[A-Za-z0-9+/]*+|[A-Za-z0-9+/]{1024,}+)=*")
_MAX_JSON_DEPTH = 8


class Replacement(NamedTuple):
    start: int
    end: int
    placeholder: bytes


def validate_patterns(patterns: Sequence[str]) -> None:
    """Raise BadInput, naming the pattern and its fault, unless a project can use all of these."""
    OwnPatterns(patterns)


class Redactor:
    """`key` makes placeholders differ by secret without revealing it; `patterns` are a project's own."""

    def __init__(self, key: bytes, patterns: Sequence[str] = ()) -> None:
        self.key, self.patterns = key, patterns
        self._own = OwnPatterns(patterns)

    def text(self, text: str, name: str = "") -> str:
        """`name` is the key under which the text stands, if any."""
        data = text.encode(errors="surrogatepass")
        replacements = self.replacements(data, name)
        return apply(data, replacements).decode(errors="surrogatepass") if replacements else text

    def value(self, value: Any) -> Any:
        """A JSON value with every secret replaced; the very same object where it holds none."""
        return self._value(value, "", in_data=False)

    def replacements(self, data: bytes, name: str = "", depth: int = 0) -> list[Replacement]:
        """Where the secrets of a UTF-8 text are, in order."""
        if depth < _MAX_JSON_DEPTH and json_text.is_document(data):
            return list(self._in_json(data, depth + 1))
        is_telling = 0 < len(name) <= judgement.MAX_NAME_CHARS and judgement.expectation(name)
        found = [Secret(*span) for span in named_secrets(name, data)] if is_telling else []
        own: list[Secret] = []
        if found or not _MEDIA.fullmatch(data):
            found += scan.built_in(data)
            own += self._own.find(data)
        if not found and not own:
            return []
        secrets = _merged(_outside_placeholders(data, found, own))
        return [Replacement(start, end, self._placeholder(data[start:end], kind)) for start, end, kind in secrets]

    def _placeholder(self, secret: bytes, kind: str) -> bytes:
        return f"[REDACTED:{kind}:{hmac.digest(self.key, secret, 'sha256')[:4].hex()}]".encode()

    def _in_json(self, document: bytes, depth: int) -> Iterator[Replacement]:
        for name, raw, offset, is_number in json_text.scalars(document):
            if found := self.replacements(json_text.unescape(raw), name, depth):
                if is_number:
                    yield Replacement(offset, offset + len(raw), b'"%s"' % self._placeholder(raw, UNSHAPED))
                    continue
                place = json_text.raw_offsets(raw)
                for start, end, placeholder in found:
                    yield Replacement(offset + place(start), offset + place(end), placeholder.replace(b'"', b'\\"'))

    def _value(self, value: Any, name: str, in_data: bool) -> Any:
        if isinstance(value, str):
            return value if not in_data and _is_structure(name, value) else self.text(value, name)
        if isinstance(value, list):
            items = [self._value(item, name, in_data) for item in value]
            return value if all(map(is_, items, value)) else items
        if isinstance(value, dict):
            return self._object(value, in_data)
        if type(value) is int and value >= 1000 and judgement.expectation(name) is judgement.Expect.PASSWORD:
            return self.text(str(value), name)
        return value

    def _object(self, value: dict[str, Any], in_data: bool) -> dict[str, Any]:
        label = next((value[key] for key in json_text.NAMING_KEYS if isinstance(value.get(key), str)), "")
        keys = [self.text(key) if in_data or len(key) > 18 else key for key in value]
        items = [
            self._value(item, label if label and key in json_text.VALUE_KEYS else key, in_data or key in _DATA_KEYS)
            for key, item in value.items()
        ]
        unchanged = all(map(is_, items, value.values())) and all(map(is_, keys, value))
        return value if unchanged else dict(zip(keys, items, strict=True))


def apply(data: bytes, replacements: Iterable[Replacement]) -> bytes:
    pieces: list[bytes] = []
    done = 0
    for start, end, placeholder in replacements:
        pieces += (data[done:start], placeholder)
        done = end
    return b"".join((*pieces, data[done:]))


def _is_structure(name: str, value: str) -> bool:
    """An id or a signature may hold what looks like a token by chance, but never starts with one."""
    if name not in _STRUCTURE_KEYS or not _ONE_TOKEN.fullmatch(value):
        return False
    return len(value) < 20 or all(secret.start for secret in scan.built_in(value[:256].encode()))


def _outside_placeholders(data: bytes, built_in: list[Secret], own: list[Secret]) -> Iterator[Secret]:
    """A built-in match that touches a placeholder is one redacted before. A project's match keeps its other parts."""
    taken = [found.span() for found in _PLACEHOLDER_BYTES.finditer(data)]
    ends = [end for _, end in taken]
    taken.append((len(data), len(data)))
    yield from (secret for secret in built_in if secret.end <= taken[bisect_right(ends, secret.start)][0])
    for start, end, _ in own:
        index = bisect_right(ends, start)
        while start < end:
            if start < taken[index][0]:
                yield Secret(start, min(end, taken[index][0]))
            start, index = taken[index][1], index + 1


def _merged(secrets: Iterable[Secret]) -> list[Secret]:
    """Overlapping matches become one. A token's shape gives its kind wherever it stands, so its placeholder is one."""
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda s: (s.start, -s.end, s.kind == UNSHAPED, s.kind)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged
