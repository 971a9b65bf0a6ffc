"""POST /api/v1/snapshots, /evictions and /batch."""

import io
from collections.abc import Awaitable, Callable, Iterator

from starlette.requests import Request
from starlette.responses import Response

from dashboard import problems
from dashboard.accounts.models import Project
from dashboard.ingest import intake
from dashboard.ingest.store import Outcome
from dashboard.ingest.writer import store_async
from dashboard.problems import Problem
from memory_core import wire
from memory_core.errors import BadInput, TooLarge
from memory_core.events import Event
from memory_core.jsonio import Json, dumps
from memory_core.limits import MAX_BATCH_EVENTS

Handler = Callable[[Request, Project, bytes], Awaitable[Response]]
Endpoint = Callable[[Request], Awaitable[Response]]


def endpoint(
    handle: Handler,
    refuse: Callable[[Request, Problem], Response] = lambda _, problem: intake.problem_response(problem),
) -> Endpoint:
    """`handle` gets the key's project and the inflated body. `refuse` words any refusal."""

    async def serve(request: Request) -> Response:
        project = None
        try:
            project = await intake.authorize(request)
            async with intake.body_of(request) as body:
                return await handle(request, project, body)
        except problems.EXPECTED as error:
            problem = problems.as_problem(error)
        await intake.note_refusal(request, project, problem)
        return refuse(request, problem)

    return serve


def _single(read: Callable[[bytes], Event]) -> Endpoint:
    async def handle(request: Request, project: Project, body: bytes) -> Response:
        [outcome] = await store_async(project, lambda: [read(body)], len(body))
        if isinstance(outcome, Problem):
            raise outcome
        return Response(
            dumps(outcome.document(intake.base_url(request))), outcome.status, media_type="application/json"
        )

    return endpoint(handle)


snapshots = _single(wire.read_snapshot)
evictions = _single(wire.read_eviction)


@endpoint
async def batch(request: Request, project: Project, body: bytes) -> Response:
    line_numbers: list[int] = []
    outcomes = await store_async(project, lambda: _events(body, line_numbers), len(body))
    base_url = intake.base_url(request)
    results = [
        {"line": line, **result(outcome, base_url)} for line, outcome in zip(line_numbers, outcomes, strict=True)
    ]
    refused = [
        (line, outcome) for line, outcome in zip(line_numbers, outcomes, strict=True) if isinstance(outcome, Problem)
    ]
    if not refused:
        return Response(dumps({"results": results}), media_type="application/json")
    line, first = refused[0]
    detail = f"{len(refused)} of {len(results)} lines were refused, and the rest stored. Line {line}: {first.detail}"
    problem = Problem(422, detail, first.field, first.code)
    await intake.note_refusal(request, project, problem)
    return intake.problem_response(problem, {"results": results})


def result(outcome: Outcome, base_url: str) -> Json:
    return (
        outcome.document() if isinstance(outcome, Problem) else {"status": outcome.status, **outcome.document(base_url)}
    )


def read_or_refuse(line: bytes) -> Event | BadInput:
    try:
        return wire.read_event(line)
    except BadInput as error:
        return error


def _events(body: bytes, line_numbers: list[int]) -> Iterator[Event | BadInput]:
    if body.count(b"\n") > 2 * MAX_BATCH_EVENTS:
        raise _too_many_lines()
    lines = [(number, line) for number, line in enumerate(io.BytesIO(body), 1) if not line.isspace()]
    if len(lines) > MAX_BATCH_EVENTS:
        raise _too_many_lines()
    line_numbers += [number for number, _ in lines]
    return (read_or_refuse(line) for _, line in lines)


def _too_many_lines() -> TooLarge:
    return TooLarge(f"A batch holds at most {MAX_BATCH_EVENTS:,} events.")
