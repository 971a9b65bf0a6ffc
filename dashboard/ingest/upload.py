"""POST /p/<id>/upload?name=FILE: a log that was dropped on the Connect page, as the request's body.

The log stays in memory, because its secrets are not redacted yet. The answer is JSON Lines: `read` (a share) while
the log is stored, and then its outcome or a problem.
"""

import asyncio
import io
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from itertools import islice

from django.middleware.csrf import CsrfViewMiddleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from dashboard import problems
from dashboard.accounts.access import role_of
from dashboard.accounts.models import Project, Role
from dashboard.ingest import intake, writer
from dashboard.pages.credentials import no_view, request_of
from dashboard.problems import Problem
from memory_core.jsonio import Json, dumps
from memory_core.limits import MAX_NAME_CHARS
from memory_core.logs import Log

# Other senders get the writer between these.
EVENTS_PER_STEP = 25


async def upload(project_id: int, scope: Scope, receive: Receive, send: Send) -> None:
    request = Request(scope, receive)
    async with AsyncExitStack() as held:
        response: Response
        try:
            project = await writer.off_loop(lambda: _authorize(scope, project_id))
            body = await held.enter_async_context(intake.body_of(request))
            name = request.query_params.get("name", "")[:MAX_NAME_CHARS] or "upload"
            response = StreamingResponse(_lines(_import(project, name, body)), media_type="application/jsonl")
        except problems.EXPECTED as error:
            response = intake.problem_response(problems.as_problem(error))
        await response(scope, receive, send)


def _authorize(scope: Scope, project_id: int) -> Project:
    request = request_of(scope)
    if not request.user.is_authenticated:
        raise Problem(403, "You are signed out. Sign in and try again.")
    project, role = Project.objects.filter(pk=project_id).first(), role_of(request.user, project_id)
    if not project or not role:
        raise Problem(404, "There is no such project.")
    if role < Role.MEMBER:
        raise Problem(403, "Viewers cannot import logs.")
    if CsrfViewMiddleware(no_view).process_view(request, no_view, (), {}):
        raise Problem(403, "This page has expired. Reload it and try again.")
    return project


async def _lines(reports: Iterator[Json]) -> AsyncIterator[bytes]:
    try:
        while report := await asyncio.to_thread(next, reports, None):
            yield dumps(report) + b"\n"
    except problems.EXPECTED as error:
        yield dumps(problems.as_problem(error).document()) + b"\n"


def _import(project: Project, name: str, body: bytes) -> Iterator[Json]:
    log = Log(name)
    events = log.read(io.BytesIO(body))
    turns: dict[str, set[int]] = {}
    refusals: list[str] = []
    while step := list(islice(events, EVENTS_PER_STEP)):
        for outcome in writer.store(project, step):
            if isinstance(outcome, Problem):
                refusals.append(outcome.detail)
            elif outcome.turn and outcome.tokens is not None:
                turns.setdefault(outcome.path, set()).add(outcome.turn)
        yield {"read": log.offset / len(body)}
    if not turns:
        raise Problem(422, refusals[0] if refusals else "it holds no model calls")
    notes = [f"Skipped {count:,}: {reason}." for reason, count in log.skipped.items()]
    if refusals:
        notes.append(f"Refused {len(refusals):,}: {refusals[0]}")
    sizes = {path: len(numbers) for path, numbers in turns.items()}
    yield {
        "url": max(sizes, key=sizes.__getitem__),
        "sessions": len(sizes),
        "turns": sum(sizes.values()),
        "notes": notes,
    }
