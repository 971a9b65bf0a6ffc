import contextlib
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.database import fail

if TYPE_CHECKING:
    from memory_core.events import RuleFile


def import_logs(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Log files, or folders of them.", metavar="PATH...", readable=False)
    ] = None,
    rules: Annotated[
        list[Path] | None,
        typer.Option(help="An instruction file that the agent had in view, such as CLAUDE.md.", metavar="FILE"),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Follow the logs as they grow. With no path: Claude Code's and Codex's.")
    ] = False,
) -> None:
    """Send agents' logs to a server. Importing again adds only what is new.

    Exits with 2 when a file cannot be read, or the server cannot be reached.
    """
    from memory_core.client import importing
    from memory_core.client.server import Server, Unavailable
    from memory_core.errors import BadInput
    from memory_core.logs import find_logs, read_rule_files
    from memory_core.text import printable

    if not paths and not watch:
        fail("name a log file or a folder, or follow Claude Code and Codex with --watch.")
    try:
        rule_files = read_rule_files(rules or ())
        if watch:
            _watch(paths or [], rule_files)
            return
        account = importing.Account(paths or ())
        files = find_logs(paths or ()) or fail("found no log files there.")
        importing.import_logs(files, Server.find(), rule_files, account)
    except (BadInput, Unavailable) as error:
        fail(printable(str(error)))
    typer.echo(account.summary())
    raise typer.Exit(2 if account.failed or not account.sessions else 0)


def _watch(paths: list[Path], rules: "tuple[RuleFile, ...]") -> None:
    from memory_core.client.agent_files import usual_log_folders
    from memory_core.client.importing import Account
    from memory_core.client.server import Server
    from memory_core.client.watch import watch

    account = Account()
    for path in paths or usual_log_folders():
        account.warn(f"Watching {path}{'' if os.path.exists(path) else ' (not there yet)'}")  # noqa: PTH110 - never raises
    with contextlib.suppress(KeyboardInterrupt):
        watch(paths, Server.find(), threading.Event(), rules, account.add)
