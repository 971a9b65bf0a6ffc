from pathlib import Path
from typing import Annotated

import typer

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


def doctor(
    mcp: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Instead, try the servers in an MCP client's configuration.")
    ] = None,
) -> None:
    """Check the set-up and say how to mend each fault. Changes nothing. Exits with 1 on a fault."""
    from dashboard.doctor import examine, examine_mcp
    from dashboard.doctor.results import Status
    from memory_core.text import printable

    faults = 0
    for status, subject, detail, mend in examine_mcp(mcp) if mcp else examine():
        faults += status == Status.FAULT
        typer.echo(f"{typer.style(f'{status:<5}', _COLOURS[status])}  {printable(f'{subject}: {detail}')}")
        if mend:
            typer.echo(f"       {printable(mend)}")
    typer.echo(f"\n{faults or 'No'} fault{'' if faults == 1 else 's'} found.")
    raise typer.Exit(1 if faults else 0)
