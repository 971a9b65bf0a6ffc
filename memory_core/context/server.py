"""The tools and resources as an MCP server."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from memory_core.context.tools import Tools
from memory_core.errors import BadInput

NAME = "lapse"
_INSTRUCTIONS = (
    "Fetch context when you need it, instead of holding it: prefetch at the start of a task, search_files and "
    "get_api_spec before reading whole files, search_errors when something fails, and recall after a compaction."
)


def build_server(root: Path, allow_write: bool = False, session: str = "") -> MCPServer[None]:
    """Raises BadInput where `root` cannot be served. `session` is the one that `recall` asks about by default."""
    tools = Tools(root, session)

    @asynccontextmanager
    async def indexing(_: MCPServer[None]) -> AsyncIterator[None]:
        with tools.index.following():
            yield

    server = MCPServer(NAME, instructions=_INSTRUCTIONS, version=version("lapse"), lifespan=indexing, log_level=None)

    def offer(tool: Callable[..., str], **hints: Any) -> None:
        annotations = ToolAnnotations(open_world_hint=False, **hints)
        server.add_tool(_explaining(tool), annotations=annotations, structured_output=False)

    for tool in (tools.search_files, tools.get_api_spec, tools.get_file_content, tools.prefetch):
        offer(tool, read_only_hint=True)
    offer(tools.recall, read_only_hint=True)
    offer(tools.search_errors, read_only_hint=True)
    offer(tools.record_error, destructive_hint=False)
    if allow_write:
        offer(tools.update_file, destructive_hint=True)
    for resource in (tools.files, tools.apis, tools.errors):
        server.resource(f"context://project/{resource.__name__}", mime_type="application/json")(resource)
    return server


def _explaining(tool: Callable[..., str]) -> Callable[..., str]:
    """The SDK shows the agent the message of a ToolError, and of nothing else."""

    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return tool(**arguments)
        except BadInput as error:
            raise ToolError(str(error)) from None
        except OSError as error:
            raise ToolError(f"{arguments.get('path', 'the data folder')}: {error.strerror}") from None

    return call
