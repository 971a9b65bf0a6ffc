"""The tool calls inside a script for Codex's `exec` tool, as far as their arguments are literals."""

import re
from collections.abc import Iterator
from typing import Any

from memory_core.actions.escapes import unescape
from memory_core.jsonio import Json

_TOKEN = re.compile(
    r"""(?P<quoted>(?:String\.raw)?(?P<mark>["'`])(?:[^\\"'`]++|\\.|(?!(?P=mark))["'`])*+(?P=mark)?)"""
    r"|//[^\n]*|[\w$.]+|[^\s\w]",
    re.DOTALL,
)
_CALLER = "tools."
_MAX_SCRIPT_CHARS = 500_000


def is_script(text: str) -> bool:
    return re.search(r"\btools\.\w{1,200}\(|\btext\(|\bconst \w", text) is not None


def tool_calls(script: str) -> Iterator[tuple[str, Json]]:
    tokens = [token[0] for token in _TOKEN.finditer(script, 0, _MAX_SCRIPT_CHARS) if not token[0].startswith("//")]
    tokens += [""] * 3
    constants: dict[str, str] = {}
    at = 0
    while tokens[at]:
        token, following, value = tokens[at : at + 3]
        at += 1
        if following == "=" and (text := _string(value)) is not None:
            constants[token] = text
        elif token.startswith(_CALLER) and following == "(":
            arguments = {"input": _value(value, constants)}
            if value == "{":
                arguments, at = _object(tokens, at + 2, constants)
            yield token.removeprefix(_CALLER), arguments


def _object(tokens: list[str], at: int, constants: dict[str, str]) -> tuple[Json, int]:
    """An object's plain fields, and where it ends."""
    fields: Json = {}
    depth = 1
    while depth and (token := tokens[at]):
        depth += (token in "{[(") - (token in "}])")
        if depth == 1 and tokens[at - 1] in "{,":
            has_value = tokens[at + 1] == ":"
            fields[_string(token) or token] = _value(tokens[at + 2] if has_value else token, constants)
        at += 1
    return fields, at


def _value(token: str, constants: dict[str, str]) -> Any:
    text = _string(token)
    return text if text is not None else constants.get(token, token if token.isdigit() else None)


def _string(token: str) -> str | None:
    if token.startswith("String.raw`"):
        return token.removeprefix("String.raw")[1:-1]
    return unescape(token[1:-1]) if token.startswith(("'", '"', "`")) else None
