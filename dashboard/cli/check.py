"""`lapse check`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from memory_core.detectors.findings import Severity

FINDINGS, UNREADABLE = 1, 2


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Agents' log files, or folders of them.")],
    rules: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="An instruction file that the agent had, such as CLAUDE.md. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    fail_on: Annotated[
        Severity | None, typer.Option(case_sensitive=False, help="Exit with 1 when a finding is at least this severe.")
    ] = None,
) -> None:
    """Analyse agents' logs, with no server or database. Exits with 2 when a file cannot be read."""
    from msgspec import Raw
    from rich.console import Console

    from memory_core.analysis import Options
    from memory_core.errors import BadInput
    from memory_core.items import session_item
    from memory_core.jsonio import Json, dumps
    from memory_core.logs import LogFile, find_logs, read_rule_files
    from memory_core.offline import analyze
    from memory_core.report import Totals, file_report
    from memory_core.report.words import Trimmed, plain

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console, stderr = Console(), Console(stderr=True, soft_wrap=True)
    try:
        options = Options(rule_files=read_rule_files(rules or ()))
    except BadInput as error:
        stderr.print(plain(str(error), "red"))
        raise typer.Exit(UNREADABLE) from None
    if not (files := find_logs(paths)):
        stderr.print(plain(f"No logs (.jsonl, .json or .traj) in {', '.join(map(str, paths))}", "red"))
        raise typer.Exit(UNREADABLE)

    totals = Totals()
    items: list[Raw] = []
    errors: list[Json] = []
    for path in files:
        log, name = LogFile(path), plain(str(path)).plain
        try:
            sessions = analyze(log, options)
        except BadInput as error:
            stderr.print(plain(f"{name}: {error}", "red"))
            errors.append({"file": name, "detail": str(error)})
            continue
        totals.add(sessions)
        if as_json:
            items += [Raw(dumps(session_item(each) | {"file": name, "skipped": log.skipped})) for each in sessions]
        else:
            console.print(Trimmed(*file_report(name, sessions, log.skipped)))
    totals.unreadable = len(errors)
    if as_json:
        typer.echo(dumps({"sessions": items, "errors": errors}))
    elif len(errors) < len(files):
        console.print(totals)
    raise typer.Exit(UNREADABLE if errors else FINDINGS if fail_on and totals.reaches(fail_on) else 0)
