"""The one table of agents' tools, and a project's own additions to it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec

from memory_core.actions.effects import name_words, own_name
from memory_core.errors import BadInput
from memory_core.jsonio import Json, invalid

# What a tool does. Those from `fetch` on are the effects of a tool that touches no file.
Role = Literal[
    "read", "edit", "write", "append", "delete", "move", "patch", "editor", "shell",
    "fetch", "run", "poll", "change", "side_effect", "none",
]  # fmt: skip
ArgumentName = Annotated[str, msgspec.Meta(max_length=200)]
MAX_OWN_TOOLS = 500


class Tool(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a tool does, and the names of those of its arguments that `ARGUMENTS` does not list."""

    action: Role
    path: ArgumentName = ""
    command: ArgumentName = ""
    old: ArgumentName = ""
    new: ArgumentName = ""
    content: ArgumentName = ""
    patch: ArgumentName = ""
    start: ArgumentName = ""
    end: ArgumentName = ""


# Names are compared in lower case, without underscores or hyphens.
_NAMES: dict[Role, str] = {
    "read": "read read_file read_text_file read_many_files view view_file open open_file cat get_file_content",
    "edit": "edit multi_edit edit_file replace str_replace search_replace search_and_replace notebook_edit edit_block",
    "write": "write write_file write_to_file create create_file save_file",
    "append": "insert insert_content append_file append_to_file",
    "delete": "delete_file remove_file",
    "move": "move_file rename_file",
    "patch": "apply_patch patch apply_diff replace_in_file",
    "editor": "str_replace_editor str_replace_based_edit_tool file_editor text_editor",
    "shell": "bash shell sh run exec terminal powershell local_shell shell_command exec_command run_command"
    " execute_command execute_bash bash_command run_shell_command run_terminal_cmd run_in_terminal",
    "fetch": "grep glob ls web_fetch web_search find_file search_dir search_file codebase_search",
    "run": "execute_ipython_cell run_ipython",
    "poll": "bash_output task_output write_stdin read_terminal",
    # A subagent may change anything.
    "change": "task agent spawn_agent new_task followup_task send_input workflow kill_bash kill_shell goto",
    "none": "task_create task_update task_list task_get task_tracker submit skill tool_search close_agent"
    " report_findings",
}
ARGUMENTS = {
    "path": "file_path path filename file target_file absolute_path notebook_path relative_path paths source",
    "command": "command cmd keystrokes commands script command_line code input",
    "folder": "workdir cwd working_directory dir_path directory",
    "old": "old_string old_str old_text old old_content search find before original",
    "new": "new_string new_str new_text new new_content replace replacement after new_source insert_text text content",
    "content": "content contents file_text text new_content file_content data",
    "patch": "input patch diff patch_text",
    "start": "start_line offset start line_start from_line start_line_one_indexed",
    "end": "end_line end line_end to_line end_line_one_indexed_inclusive",
    "count": "limit num_lines max_lines head",
    "range": "view_range line_range lines range",
    "everywhere": "replace_all all allow_multiple",
    "edits": "edits replacements changes",
    "destination": "destination dest new_path target to",
}
# A tool that no table names: its role, the words of which its name needs one, and the arguments that it needs.
_SHAPES: tuple[tuple[Role, str, tuple[str, ...]], ...] = (
    ("edit", "edit replace modify update patch change str", ("path", "old", "new")),
    ("patch", "patch diff edit apply", ("patch",)),
    ("append", "append", ("path", "content")),
    ("write", "write create save overwrite put update", ("path", "content")),
    ("delete", "delete remove rm", ("path",)),
    ("move", "move rename mv", ("path", "destination")),
    ("shell", "shell bash terminal command cmd sh", ("command",)),
    ("read", "read view cat open", ("path",)),
)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


_TABLE = {plain(name): Tool(role) for role, names in _NAMES.items() for name in names.split()}
_ALIASES = {field: tuple(map(plain, names.split())) for field, names in ARGUMENTS.items()}
_ANY_TOOL = Tool("none")


class Fields:
    """A call's arguments, by what they mean."""

    def __init__(self, arguments: Json, tool: Tool = _ANY_TOOL) -> None:
        self.tool = tool
        self._values = {plain(key[:200]): value for key, value in arguments.items() if value is not None}

    def get(self, field: str) -> Any:
        if own := getattr(self.tool, field, ""):
            return self._values.get(plain(own))
        for name in _ALIASES[field]:
            if name in self._values:
                return self._values[name]
        return None

    def text(self, field: str) -> str | None:
        value = self.get(field)
        return value if isinstance(value, str) else None


def find_tool(name: str, arguments: Json, own: Mapping[str, Tool]) -> Tool | None:
    if tool := own.get(name) or own.get(own_name(name)) or _TABLE.get(plain(own_name(name))):
        return tool
    words, fields = name_words(name), Fields(arguments)
    for role, cues, needed in _SHAPES:
        if not words.isdisjoint(cues.split()) and all(fields.text(field) is not None for field in needed):
            return Tool(role)
    return None


def validate_tools(tools: object) -> dict[str, Tool]:
    """A project's own tools, as `{"fetch_source": {"action": "read", "path": "location"}}`. Raises BadInput."""
    if not isinstance(tools, Mapping) or len(tools) > MAX_OWN_TOOLS:
        raise BadInput(f"expected an object with up to {MAX_OWN_TOOLS} tool names as keys", "tools")
    checked = {}
    for name, tool in tools.items():
        try:
            checked[name] = msgspec.convert(tool, Tool)
        except msgspec.ValidationError as error:
            problem = invalid(error)
            raise BadInput(problem.message, ".".join(filter(None, ("tools", name, problem.field)))) from None
    return checked
