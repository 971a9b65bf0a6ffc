"""Finds encoded media inside text and JSON, so that it is never counted or searched as text."""

import re
from typing import Any

import xxhash

from memory_core.jsonio import dumps_sorted
from memory_core.window.blocks import Block, Kind

# Anything shorter, such as an icon in a style sheet, costs about as much as text as it would as an image.
MIN_ENCODED_CHARS = 2_048

_SIGNATURES = {
    "iVBORw0KGgo": "image",
    "/9j/": "image",
    "R0lGOD": "image",
    "UklGR": "media",
    "JVBERi0": "document",
    "SUQz": "audio",
    "T2dnUw": "audio",
}
_CLUES = (";base64,", '"data":', *_SIGNATURES)
_BASE64 = rf"[A-Za-z0-9+/_-]{{{MIN_ENCODED_CHARS},}}={{0,2}}"
_IN_TEXT = re.compile(
    rf"data:(?P<type>\w{{1,20}})/[\w.+=;-]{{1,100}};base64,{_BASE64}"
    rf"|(?<![A-Za-z0-9+/_-])(?P<signature>{'|'.join(_SIGNATURES)}){_BASE64}"
    rf'|(?P<key>"data": ?"){_BASE64}'
)
_WHOLE = re.compile(_BASE64)
_DATA_KEYS = frozenset({"data", "base64", "b64_json", "blob", "bytes", "image", "screenshot", "file_data"})


def block(role: str, what: str, content: Any) -> Block:
    """Its text names the content and never holds it."""
    return Block(Kind.MEDIA, role, f"[{what} {fingerprint(content)}]")


def fingerprint(content: Any) -> str:
    return xxhash.xxh3_64_hexdigest(dumps_sorted(content))


def lift_from_text(role: str, text: str) -> tuple[str, list[Block]]:
    """The text with a name in place of each data URL or encoded file, and a block for each."""
    found: list[Block] = []

    def name(match: re.Match[str]) -> str:
        found.append(block(role, match["type"] or _SIGNATURES.get(match["signature"], "media"), match[0]))
        return (match["key"] or "") + found[-1].text

    if len(text) > MIN_ENCODED_CHARS and any(clue in text for clue in _CLUES):
        text = _IN_TEXT.sub(name, text)
    return text, found


def lift_from_value(role: str, value: Any, found: list[Block], key: str = "") -> Any:
    """The value with a name in place of each encoded data field. Their blocks are added to `found`."""
    if isinstance(value, dict):
        return {name: lift_from_value(role, item, found, name) for name, item in value.items()}
    if isinstance(value, list):
        return [lift_from_value(role, item, found, key) for item in value]
    if key in _DATA_KEYS and isinstance(value, str) and _WHOLE.fullmatch(value):
        found.append(block(role, "media", value))
        return found[-1].text
    return value
