"""The files that an inline Python or Node script writes, and the replacements that it spells out."""

import re

from memory_core.actions.escapes import unescape
from memory_core.actions.model import Hunk

_WRITES = re.compile(r"""\.write_(?:text|bytes)\(|open\([^\n()]{1,200},\s*(?:mode=)?['"][wa]|writeFileSync\(""")
_TOKEN = re.compile(
    r"""r?(?P<mark>"{3}|'{3}|["'`])(?:[^\\"'`]++|\\.|(?!(?P=mark))["'`])*+(?P=mark)?|#[^\n]*|\w+|[^\s\w]""", re.DOTALL
)
_STRING = re.compile(r"""(r?)("{3}|'{3}|["'`])(.*)\2""", re.DOTALL)
_OPENERS = ("open", "Path", "writeFileSync")


def written_files(code: str) -> dict[str, tuple[Hunk, ...]] | None:
    """None where the script writes nothing; empty where it does not show what."""
    if not _WRITES.search(code):
        return None
    tokens = [token[0] for token in _TOKEN.finditer(code)] + [""] * 4
    constants: dict[str, str | None] = {}
    opened: dict[str, bool] = {}
    hunks = []
    for name, mark, first, comma, second in zip(*(tokens[skip:] for skip in range(5)), strict=False):
        if mark == "=":
            constants[name] = _value(first, constants) if comma != "+" else None
        elif mark == "(" and name in _OPENERS and (path := _value(first, constants)):
            is_written = name == "writeFileSync" or (_value(second, {}) or "").startswith(("w", "a"))
            opened[path] = opened.get(path, False) or is_written
        elif mark == "(" and name == "replace" and comma == ",":
            old, new = _value(first, constants), _value(second, constants)
            hunks += [Hunk(old, new, everywhere=True)] if old and new is not None else []
    paths = [path for path, is_written in opened.items() if is_written or len(opened) == 1]
    return dict.fromkeys(paths, tuple(hunks) if len(opened) == 1 else ())


def _value(token: str, constants: dict[str, str | None]) -> str | None:
    string = _STRING.fullmatch(token)
    if not string:
        return constants.get(token)
    return string[3] if string[1] else unescape(string[3])
