"""The demo's project: a simulated agent's runs, stored and analysed like any others."""

import itertools
import time
from collections.abc import Iterable
from dataclasses import replace

from django.utils import timezone

from dashboard.accounts.models import Project
from dashboard.accounts.projects import project_named
from dashboard.agent_sessions.deletion import delete_sessions
from dashboard.ingest import writer
from dashboard.problems import Problem
from memory_core.demo import simulate
from memory_core.events import Event, Snapshot

PROJECT = "demo"
SECONDS_PER_LIVE_TURN = 2
# The live run starts this far in, so that there is a chart to look at and its first eviction is near.
HEAD_START_TURNS = 24
_TAG = "lapse-demo"


def set_up() -> str:
    """Stores the finished runs afresh, and returns the path of the page that compares them."""
    project = project_named(PROJECT)
    delete_sessions(session for session in project.sessions.all() if _TAG in session.tags)
    for policy in ("fifo", "hybrid"):
        _store(project, simulate(policy, f"controllers-{policy}"))
    fifo, hybrid = (project.sessions.get(name=f"controllers-{policy}").public_id for policy in ("fifo", "hybrid"))
    return f"/p/{project.pk}/compare?a={fifo}&b={hybrid}"


def stream() -> None:
    """Plays one run after another, turn by turn, and keeps the last two."""
    project = project_named(PROJECT)
    for run in itertools.count(1):
        delete_sessions(project.sessions.filter(name=f"controllers-live-{run - 2}"))
        for event in simulate("fifo", f"controllers-live-{run}"):
            if not isinstance(event, Snapshot):
                _store(project, [event])
                continue
            _store(project, [replace(event, time=timezone.now())])
            if (event.turn or 0) >= HEAD_START_TURNS:
                time.sleep(SECONDS_PER_LIVE_TURN)


def _store(project: Project, events: Iterable[Event]) -> None:
    tagged = (replace(event, tags=(*event.tags, _TAG)) if isinstance(event, Snapshot) else event for event in events)
    for outcome in writer.store(project, tagged):
        if isinstance(outcome, Problem):
            raise outcome
