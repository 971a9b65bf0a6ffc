import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.database import fail

hook = typer.Typer(help="Put the reminders back after each Claude Code compaction.", no_args_is_help=True)

Local = Annotated[bool, typer.Option("--local", help="For the project in this folder, not for all of yours.")]


@hook.command()
def install(local: Local = False) -> None:
    """Add the hook to Claude Code's settings."""
    from memory_core.hook import settings

    _change(settings.install, local, "Added the hook to {}. It applies to new sessions.", "The hook is already in {}.")


@hook.command()
def uninstall(local: Local = False) -> None:
    """Remove the hook from Claude Code's settings."""
    from memory_core.hook import settings

    _change(settings.uninstall, local, "Removed the hook from {}.", "The hook is not in {}.")


@hook.command()
def run() -> None:
    """Answer one hook event from standard input. Claude Code calls this."""
    try:
        from memory_core.hook.answer import answer

        sys.stdout.buffer.write(answer(sys.stdin.buffer.read()))
    except Exception as error:
        # Whatever went wrong, the agent carries on.
        typer.echo(f"Lapse has no reminders: {error}", err=True)


def _change(change: Callable[[Path], bool], local: bool, done: str, unchanged: str) -> None:
    from memory_core.errors import BadInput
    from memory_core.hook import settings

    file = settings.project_settings() if local else settings.user_settings()
    try:
        typer.echo((done if change(file) else unchanged).format(file))
    except (BadInput, OSError) as error:
        fail(str(error))
