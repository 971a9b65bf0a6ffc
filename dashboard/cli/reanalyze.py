from dashboard.cli.database import AnyProject, SessionNames, chosen_sessions, existing_project, open_database


def reanalyze(sessions: SessionNames = None, project: AnyProject = None) -> None:
    """Apply today's detectors and settings to stored sessions. Findings keep their ids, and nobody is alerted."""
    open_database()
    from rich.console import Console
    from rich.progress import track

    from dashboard.agent_sessions.models import Session
    from dashboard.findings import runner

    chosen = chosen_sessions(existing_project(project).sessions.all() if project else Session.objects.all(), sessions)
    count = runner.analyze_again(chosen)
    console = Console(stderr=True)
    ids = list(chosen.values_list("pk", flat=True))
    for pk in track(ids, "Analysing", console=console, transient=True, disable=not console.is_terminal):
        runner.analyze(pk)
    print(f"Analysed {count} session{'' if count == 1 else 's'} again.")
