"""SWE-agent's file tools, which it types into its shell."""

import re

from memory_core.actions.argv import split_arguments
from memory_core.jsonio import Json

EDITOR = "str_replace_editor"
_EDITOR_OPTIONS = ("--file_text", "--old_str", "--new_str", "--insert_line", "--view_range")
_LINE_EDIT = re.compile(r"edit (\d{1,9}):(\d{1,9})\n(.*)\nend_of_edit\n?", re.DOTALL)
# `open` is also a program, but that one takes no line number and is rarely given source code.
_FILE_COMMAND = re.compile(r"(open|create) ([\w./-]{1,300}(?:\.py|(?= \d)))(?: (\d{1,9}))?\n?")


def editor_arguments(words: list[str]) -> Json:
    flags, operands, _ = split_arguments(words, _EDITOR_OPTIONS)
    arguments: Json = {flag.lstrip("-"): value for flag, value in flags.items()}
    if "view_range" in arguments:
        arguments["view_range"] = [arguments["view_range"], "".join(operands[2:3])]
    return arguments | {"command": "".join(operands[:1]), "path": "".join(operands[1:2])}


def as_tool_call(command: str) -> tuple[str, Json] | None:
    """The commands of versions before 1.0, which are not shell syntax."""
    if edit := _LINE_EDIT.fullmatch(command):
        return "edit", {"start_line": edit[1], "end_line": edit[2], "text": edit[3]}
    if found := _FILE_COMMAND.fullmatch(command):
        return found[1], {"path": found[2], "start_line": found[3]}
    return None
