import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.database import fail


def mcp(
    root: Annotated[Path, typer.Argument(help="The repository's folder.", show_default=False)],
    allow_write: Annotated[bool, typer.Option("--allow-write", help="Offer the update_file tool.")] = False,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP on loopback, not stdio.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --http; 0 picks a free one.")] = 8741,
    session: Annotated[str, typer.Option(envvar="LAPSE_SESSION", help="The session that recall asks about.")] = "",
) -> None:
    """Run the context server for one repository."""
    from memory_core import data_folder
    from memory_core.context import http as transport
    from memory_core.context.server import build_server
    from memory_core.errors import BadInput

    try:
        # A client starts this with no shell, so nothing has expanded a leading ~.
        server = build_server(root.expanduser(), allow_write, session)
        listener = transport.listen(port) if http else None
    except (BadInput, OSError, RuntimeError) as error:
        fail(str(error))
    with suppress(KeyboardInterrupt):
        if not listener:
            return server.run()
        chosen = os.environ.get("LAPSE_MCP_TOKEN", "").strip()
        token = chosen or data_folder.secret("context_token")
        typer.echo(f"URL: {transport.url_of(listener)}\nToken: {'as in LAPSE_MCP_TOKEN' if chosen else token}")
        transport.serve(server, listener, token)
    return None
