"""Reads one session's tool calls as actions."""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from memory_core.actions import effects, javascript, swe_agent
from memory_core.actions.commands import ShellReader
from memory_core.actions.model import END, Action, Effect, Hunk, Verb
from memory_core.actions.patches import read_patch
from memory_core.actions.paths import Workspace
from memory_core.actions.tools import Fields, Tool, find_tool, validate_tools
from memory_core.jsonio import Json

_EDITOR_COMMANDS = {
    "view": Tool("read"),
    "create": Tool("write"),
    "str_replace": Tool("edit"),
    "insert": Tool("append", content="new_str"),
    "undo_edit": Tool("edit"),
}
_NUMBER = re.compile(r"(?<!\d)-?[0-9]{1,9}")
_EFFECTS = {str(effect): effect for effect in Effect}


class Interpreter:
    """Give it the calls in order. `tools` are a project's own additions to the tool table."""

    def __init__(self, tools: Mapping[str, Json] | None = None) -> None:
        self._own = validate_tools(tools or {})
        self._workspace = Workspace()
        self._shell = ShellReader(self._workspace, lambda arguments: self._by_tool(Tool("editor"), arguments))
        # SWE-agent's older tools act on the file that was opened last.
        self._open_file = ""
        self._readers: dict[str, Callable[[Fields], list[Action]]] = {
            "read": self._read,
            "edit": self._edit,
            "write": self._write,
            "append": self._append,
            "delete": self._delete,
            "move": self._move,
            "patch": self._patch,
            "shell": self._run,
        }

    @property
    def cwd(self) -> str:
        """The folder that paths are relative to; empty while it is unknown."""
        return self._workspace.root

    def set_cwd(self, cwd: str) -> None:
        """The sender has said where the agent works."""
        self._workspace.enter(cwd)

    def name(self, path: str) -> str:
        """A path as actions spell it."""
        return self._workspace.name(path)

    def actions(self, name: str, arguments: Json) -> tuple[Action, ...]:
        script = arguments.get("input")
        if name == "exec" and isinstance(script, str) and javascript.is_script(script):
            calls = javascript.tool_calls(script)
            return tuple(action for call in calls for action in self._one_call(*call)) or (Action(Verb.OTHER),)
        return tuple(self._one_call(name, arguments))

    def _one_call(self, name: str, arguments: Json) -> list[Action]:
        tool = find_tool(name, arguments, self._own)
        if tool and tool.action in _EFFECTS:
            return [Action(Verb.OTHER, effect=_EFFECTS[tool.action], tool=name)]
        actions = self._by_tool(tool, arguments) if tool else []
        return actions or [Action(Verb.OTHER, effect=effects.of_tool(name, arguments), tool=name)]

    def _by_tool(self, tool: Tool, arguments: Json) -> list[Action]:
        if tool.action == "editor":
            tool = _EDITOR_COMMANDS.get(str(arguments.get("command")), tool)
            arguments = {"new_str": arguments.get("insert_text"), **arguments}
        reader = self._readers.get(tool.action)
        return reader(Fields(arguments, tool)) if reader else []

    def _paths(self, fields: Fields) -> list[str]:
        value = fields.get("path")
        spelled = value if isinstance(value, list) else [value]
        paths = [self.name(path) for path in spelled if isinstance(path, str) and path]
        self._open_file = paths[-1] if paths else self._open_file
        return paths

    def _read(self, fields: Fields) -> list[Action]:
        return [Action(Verb.READ, path, _lines(fields), effect=Effect.FETCH) for path in self._paths(fields)]

    def _edit(self, fields: Fields) -> list[Action]:
        edits = fields.get("edits")
        parts = [Fields(e, fields.tool) for e in edits if isinstance(e, dict)] if isinstance(edits, list) else [fields]
        hunks = tuple(
            Hunk(old, part.text("new") or "", part.get("everywhere") in (True, "true"))
            for part in parts
            if (old := part.text("old")) is not None
        )
        if not hunks and fields.text("patch"):
            return self._patch(fields)
        lines = None if hunks else _lines(fields)
        if lines:
            hunks = (Hunk("", fields.text("new") or ""),)
        return self._edits(fields, hunks, lines)

    def _append(self, fields: Fields) -> list[Action]:
        text = fields.text("content")
        return self._edits(fields, (Hunk("", text),) if text else ())

    def _edits(self, fields: Fields, hunks: tuple[Hunk, ...], lines: tuple[int, int] | None = None) -> list[Action]:
        paths = self._paths(fields) or ([self._open_file] if hunks and self._open_file else [])
        return [Action(Verb.EDIT, path, lines, hunks, effect=Effect.CHANGE) for path in paths]

    def _write(self, fields: Fields) -> list[Action]:
        content = fields.text("content")
        return [Action(Verb.WRITE, path, content=content, effect=Effect.CHANGE) for path in self._paths(fields)]

    def _delete(self, fields: Fields) -> list[Action]:
        return [Action(Verb.DELETE, path, effect=Effect.CHANGE) for path in self._paths(fields)]

    def _move(self, fields: Fields) -> list[Action]:
        target, deletions = fields.text("destination"), self._delete(fields)
        if not target or not deletions:
            return []
        return [Action(Verb.WRITE, self.name(target), origin=deletions[0].path, effect=Effect.CHANGE), *deletions]

    def _patch(self, fields: Fields) -> list[Action]:
        return read_patch(fields.text("patch") or "", self.name, fields.text("path") or "")

    def _run(self, fields: Fields) -> list[Action]:
        command = fields.get("command")
        if isinstance(command, list) and all(isinstance(word, str) for word in command):
            is_list_of_scripts = bool(command) and " " in command[0]
            command = "\n".join(command) if is_list_of_scripts else shlex.join(command)
        if not isinstance(command, str):
            return []
        if older := swe_agent.as_tool_call(command):
            return self._one_call(*older)
        # An empty command waits for more output.
        return self._shell.read(command, fields.text("folder") or "") or [Action(Verb.SHELL, effect=Effect.POLL)]


def _lines(fields: Fields) -> tuple[int, int] | None:
    start, end = [*_numbers(fields.get("range")), None, None][:2]
    if end is None:
        start, end, count = _number(fields.get("start")), _number(fields.get("end")), _number(fields.get("count"))
        if end is None and count:
            end = (start or 1) + count - 1
    if not start and end is None:
        return None
    return start or 1, end if end and end > 0 else END


def _number(value: Any) -> int | None:
    return None if value is None else next(iter(_numbers(value)), None)


def _numbers(value: Any) -> list[int]:
    return [] if value is None else [int(number) for number in _NUMBER.findall(str(value)[:40])]
