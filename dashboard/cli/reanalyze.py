from typing import Annotated

import typer

from dashboard.cli.database import AnyProject, existing_project, fail, open_database


def reanalyze(
    sessions: Annotated[list[str] | None, typer.Argument(help="Sessions' names or ids. Default: all.")] = None,
    project: AnyProject = None,
) -> None:
    """Apply today's detectors and settings to stored sessions. Findings keep their ids, and nobody is alerted."""
    open_database()
    from django.db.models import Q
    from rich.console import Console
    from rich.progress import track

    from dashboard.agent_sessions.models import Session
    from dashboard.findings import runner

    chosen = existing_project(project).sessions.all() if project else Session.objects.all()
    if sessions:
        chosen = chosen.filter(Q(name__in=sessions) | Q(public_id__in=sessions))
        found = {value for pair in chosen.values_list("name", "public_id") for value in pair}
        if missing := [name for name in sessions if name not in found]:
            fail(f"there is no session named {missing[0]!r}.")
    count = runner.analyze_again(chosen)
    console = Console(stderr=True)
    ids = list(chosen.values_list("pk", flat=True))
    for pk in track(ids, "Analysing", console=console, transient=True, disable=not console.is_terminal):
        runner.analyze(pk)
    print(f"Analysed {count} session{'' if count == 1 else 's'} again.")
