import socket
from typing import Annotated

import typer

from dashboard.cli.database import fail, open_database

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8740
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = DEFAULT_HOST, port: Port = DEFAULT_PORT
) -> None:
    """Run the dashboard: web, WebSockets and the worker."""
    listener = start(host, port)
    from dashboard import server

    server.serve(listener, host)


def start(host: str, port: int) -> socket.socket:
    open_database()
    from dashboard import server

    try:
        return server.listen(host, port)
    except OSError as error:
        fail(f"cannot listen on {host}:{port}: {error.strerror}. Pick another port with --port.")
