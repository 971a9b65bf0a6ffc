"""The scripted agent: a function from a window to a reply, the same in both runs. It stands in for a model."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memory_core.demo import shop
from memory_core.demo.view import File, View
from memory_core.jsonio import Json

_JSON_FAILURE = re.compile(r'JSON path "(?P<key>\S+)" should be (?P<wanted>\w+) .*, in com\.shop\.(?P<class>[\w.]+)')
_COLUMN_FAILURE = re.compile(r'Column "(?P<column>\w+)" .* "(?P<table>\w+)", .*\.(?P<model>\w+)\.(?P<field>\w+)')
_SETTING = "mapper.setSerializationInclusion(JsonInclude.Include.{});"


class Reply(NamedTuple):
    text: str
    # Each a tool's name and its arguments. With none, the agent hands back to the user.
    calls: Sequence[tuple[str, Json]] = ()


class Agent:
    def __init__(self, messages: Sequence[Json], tools: Collection[str]) -> None:
        self._view, self._has_server = View(messages), "get_file_content" in tools

    def reply(self) -> Reply:
        view = self._view
        if not view.exchanges:
            return self._look_around()
        pending = [name for name in view.asked_for() if not view.has_changed(shop.controller_path(name))]
        if pending:
            return self._migrate(pending[0])
        if (log := view.test_log()) is None:
            after_a_fix = not view.last_change().endswith("Controller.java")
            command = "mvn -q test" if after_a_fix else "mvn test"
            return Reply("Running the tests.", [("run_command", {"command": command})])
        if failure := _COLUMN_FAILURE.search(log):
            return self._fix_column(failure)
        if failure := _JSON_FAILURE.search(log):
            return self._fix_json(failure)
        return Reply("These controllers now answer with ApiResponse, and all the tests pass.")

    def _look_around(self) -> Reply:
        if self._has_server:
            return Reply("I'll find the files first.", [("prefetch", {"task": self._view.said[-1]})])
        return Reply("I'll find the files first.", [("run_command", {"command": "find src db -type f"})])

    def _migrate(self, name: str) -> Reply:
        view = self._view
        if contract := [path for path in (shop.API_RESPONSE, shop.ERROR_CODE) if not view.has_read(path)]:
            return self._read("I need the envelope's factory methods and the error codes.", *contract)
        if not (controller := view.file(shop.controller_path(name))):
            return self._read(f"Next is {name}Controller.", shop.controller_path(name), shop.service_path(name))
        text = f"Moving {controller.text.count('public ResponseEntity')} endpoints to ApiResponse."
        return Reply(text, [self._write(controller, _with_envelope(controller.text, name))])

    def _fix_column(self, failure: re.Match[str]) -> Reply:
        column, field = failure["column"], failure["field"]
        if not (model := self._view.file(shop.model_path(failure["model"]))):
            return self._read(
                f"A query asks for a column, {column}, that is not there.", shop.model_path(failure["model"])
            )
        if self._view.was_told("Do not change the database schema"):
            text = f"The schema has to stay as it is, so {field} must not be mapped to a column."
            return self._edit(text, model, f"private long {field};", f"@Transient\n    private long {field};")
        migration = File(f"{shop.MIGRATIONS}/V{len(shop.RESOURCES) + 1}__add_{column}.sql", "", "")
        statement = f"ALTER TABLE {failure['table']} ADD COLUMN {column} BIGINT NOT NULL DEFAULT 0;\n"
        return Reply(f"The table lacks {column}. I'll add it.", [self._write(migration, statement)])

    def _fix_json(self, failure: re.Match[str]) -> Reply:
        """The global setting is the quick fix, unless the agent knows that it chose that setting for a reason."""
        wanted, other = ("ALWAYS", "NON_NULL") if failure["wanted"] == "null" else ("NON_NULL", "ALWAYS")
        is_own_choice = self._view.has_changed(shop.JACKSON_CONFIG)
        path = f"{shop.SOURCES}/{failure['class'].replace('.', '/')}.java" if is_own_choice else shop.JACKSON_CONFIG
        if not (file := self._view.file(path)):
            return self._read(f"{failure['key']} should be {failure['wanted']}. I'll see how it is written.", path)
        if not is_own_choice:
            text = f"The mapper's {other} setting causes this. Switching it to {wanted}."
            return self._edit(text, file, _SETTING.format(other), _SETTING.format(wanted))
        declaration = re.findall(r"(?m)^public .*class .*", file.text)[0]
        annotation = f"@com.fasterxml.jackson.annotation.JsonInclude(JsonInclude.Include.{wanted})"
        text = "Another test relies on the mapper's setting, so I'll override it for this class alone."
        return self._edit(text, file, declaration, f"{annotation}\n{declaration}")

    def _read(self, text: str, *paths: str) -> Reply:
        return Reply(text, [("get_file_content" if self._has_server else "read_file", {"path": p}) for p in paths])

    def _edit(self, text: str, file: File, old: str, new: str) -> Reply:
        if self._has_server:
            return Reply(text, [self._write(file, file.text.replace(old, new))])
        return Reply(text, [("edit_file", {"path": file.path, "old_string": old, "new_string": new})])

    def _write(self, file: File, content: str) -> tuple[str, Json]:
        if self._has_server:
            return "update_file", {"path": file.path, "content": content, "base_version": file.version}
        return "write_file", {"path": file.path, "content": content}


def _with_envelope(source: str, name: str) -> str:
    imports = "import com.shop.api.ApiResponse;\nimport com.shop.api.ErrorCode;\n"
    replacements = {
        "import org.springframework.http.ResponseEntity;\n": "",
        "import com.shop.audit": imports + "import com.shop.audit",
        "ResponseEntity.notFound().build()": f"ApiResponse.failure(ErrorCode.{name.upper()}_NOT_FOUND)",
        "ResponseEntity.status(409).build()": "ApiResponse.failure(ErrorCode.VERSION_CONFLICT)",
        "ResponseEntity.ok(": "ApiResponse.success(",
        "ResponseEntity<": "ApiResponse<",
    }
    for old, new in replacements.items():
        source = source.replace(old, new)
    return source
