"""The tools that the scripted agent calls. They work on real files."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from memory_core.demo import maven
from memory_core.jsonio import Json

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp import Client


def definition(name: str, description: str, parameters: Json) -> Json:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _strings(*names: str) -> Json:
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": list(names)}


_RUN_COMMAND = definition("run_command", "Run a shell command in the project's folder.", _strings("command"))


class Toolbox:
    """Plain tools for files, and a shell that knows only the agent's few commands."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.definitions = [
            definition("read_file", "Return the whole text of a file.", _strings("path")),
            definition("write_file", "Create a file, or replace all of its text.", _strings("path", "content")),
            definition("edit_file", "Replace one passage of a file.", _strings("path", "old_string", "new_string")),
            _RUN_COMMAND,
        ]

    def call(self, tool: str, arguments: Json, now: datetime) -> str:
        if tool == "run_command":
            return self._run(arguments["command"], now)
        return self._file_tool(tool, arguments)

    def _file_tool(self, tool: str, arguments: Json) -> str:
        file: Path = self.root / arguments["path"]
        if tool == "read_file":
            return file.read_text(encoding="utf-8")
        if tool == "edit_file":
            text = file.read_text(encoding="utf-8").replace(arguments["old_string"], arguments["new_string"], 1)
        else:
            text = arguments["content"]
        file.write_bytes(text.encode())
        return f"Saved {arguments['path']}"

    def _run(self, command: str, now: datetime) -> str:
        if command.startswith("mvn"):
            return maven.run_tests(self.root, now, quiet="-q" in command.split())
        files = (path.relative_to(self.root).as_posix() for path in self.root.rglob("*") if path.is_file())
        return "\n".join(sorted(files))


class ServedToolbox(Toolbox):
    """Files come from the context server, through the MCP SDK's own client."""

    def __init__(self, root: Path, portal: "BlockingPortal", client: "Client") -> None:
        super().__init__(root)
        self._portal, self._client = portal, client
        served = portal.call(client.list_tools).tools
        self.definitions = [*(definition(t.name, t.description or "", t.input_schema) for t in served), _RUN_COMMAND]

    def _file_tool(self, tool: str, arguments: Json) -> str:
        result = self._portal.call(self._client.call_tool, tool, arguments)
        text = "".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise RuntimeError(f"the context server refused {tool}: {text}")
        return text


@contextmanager
def plain_tools(root: Path) -> Iterator[Toolbox]:
    yield Toolbox(root)


@contextmanager
def served_tools(root: Path) -> Iterator[Toolbox]:
    # The SDK takes a second to import, and the run with plain tools has no use for it.
    from anyio.from_thread import start_blocking_portal
    from mcp import Client

    from memory_core.context.server import build_server

    client = Client(build_server(root, allow_write=True))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield ServedToolbox(root, portal, client)
