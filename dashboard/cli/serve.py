import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.database import fail, open_database

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8740
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")]


def serve(
    paths: Annotated[list[Path] | None, typer.Argument(help="With --watch: the logs or folders to follow.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    watch: Annotated[
        bool, typer.Option("--watch", help="Follow agents' logs too. With no path: Claude Code's and Codex's.")
    ] = False,
    worker: Annotated[bool, typer.Option(help="With Redis, analysis and alerts can be left to `lapse worker`.")] = True,
) -> None:
    """Run the dashboard: web, WebSockets and the worker."""
    if paths and not watch:
        fail("paths go with --watch. To send logs once, use `lapse import`.")
    listener = _listen(host, port)
    from django.conf import settings

    from dashboard import server

    if not worker and not settings.REDIS_URL:
        fail("--no-worker needs LAPSE_REDIS_URL, through which `lapse worker` gets its work.")
    jobs: list[Callable[[], object]] = [_work] if worker else []
    server.serve(listener, host, [*jobs, lambda: _follow(paths or [])] if watch else jobs)


def demo(port: Port = DEFAULT_PORT) -> None:
    """Run the dashboard with a simulated agent's sessions in a project of their own, one of them live."""
    listener = _listen(DEFAULT_HOST, port)
    from dashboard import demo, server

    typer.echo("Running the simulated agent…", err=True)
    server.serve(listener, DEFAULT_HOST, [_work, demo.stream], page=demo.set_up())


def _listen(host: str, port: int) -> socket.socket:
    open_database()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        fail(f"cannot listen on {host}:{port}: {error.strerror}. Pick another address with --host or --port.")


def _work() -> None:
    from dashboard import workers

    workers.run()


def _follow(paths: list[Path]) -> None:
    from dashboard.server import read_client_file
    from memory_core.client.server import Server
    from memory_core.client.watch import watch

    # Not `Server.find()`: LAPSE_URL may name another server, and these logs are meant for this one.
    own = read_client_file()
    watch(paths, Server(own["url"], own["key"]), threading.Event())
