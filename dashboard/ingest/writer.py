"""One long-lived thread that commits, so that concurrent senders share a commit."""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from dashboard import db, wakeups
from dashboard.accounts.models import Project
from dashboard.ingest.preparing import Prepared, Preparer
from dashboard.ingest.store import Outcome, Request, Store
from dashboard.problems import Problem, as_problem
from memory_core.errors import BadInput, RequestTooLarge
from memory_core.events import Event

logger = logging.getLogger(__name__)
T = TypeVar("T")

# A commit stops taking further requests at this many events, which bounds everybody's wait.
EVENTS_PER_COMMIT = 100
# A request with more events is committed in parts, between which other senders have their turn.
EVENTS_PER_PART = 500
# Requests past this size queue for threads of their own, so that they hold up nobody else.
LARGE_BYTES, LARGE_THREADS = 2 << 20, 2

Events = Iterable[Event | BadInput]
_Job = tuple[Request, Future[list[Outcome]]]

_jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
# More threads would only fight over the interpreter.
_preparing = ThreadPoolExecutor(1, "prepare")
_preparing_large = ThreadPoolExecutor(LARGE_THREADS, "prepare-large")
_helping = ThreadPoolExecutor(4, "off-loop")
_starting = threading.Lock()


def store(project: Project, events: Events) -> list[Outcome]:
    """Returns once the events are durable. Raises one of `db.UNAVAILABLE` if they could not be made so."""
    done: Future[list[Outcome]] = Future()
    _prepare(project, lambda: events, done)
    return done.result()


async def store_async(project: Project, read: Callable[[], Events], size: int) -> list[Outcome]:
    """As `store`. `read` parses the request's `size` bytes, off the event loop."""
    done: Future[list[Outcome]] = Future()
    (_preparing_large if size > LARGE_BYTES else _preparing).submit(_prepare, project, read, done)
    return await asyncio.wrap_future(done)


async def off_loop(work: Callable[[], T]) -> T:
    """Short database work, on threads that keep their connections."""

    def run() -> T:
        with db.reconnecting():
            return work()

    return await asyncio.wrap_future(_helping.submit(run))


def _prepare(project: Project, read: Callable[[], Events], done: Future[list[Outcome]]) -> None:
    if not done.set_running_or_notify_cancel():
        return
    try:
        preparer = Preparer(project)
        request = Request(preparer, [_prepared(preparer, event) for event in read()])
    except Exception as error:
        done.set_exception(error)
        return
    with _starting:
        _writer_thread()
    if len(request.events) > EVENTS_PER_PART:
        _queue_next_part(request, [], done)
    else:
        _jobs.put((request, done))


def _queue_next_part(request: Request, outcomes: list[Outcome], done: Future[list[Outcome]]) -> None:
    def go_on(part: Future[list[Outcome]]) -> None:
        if error := part.exception():
            done.set_exception(error)
        else:
            _queue_next_part(request, outcomes + part.result(), done)

    if events := request.events[len(outcomes) : len(outcomes) + EVENTS_PER_PART]:
        part: Future[list[Outcome]] = Future()
        part.add_done_callback(go_on)
        _jobs.put((Request(request.preparer, events), part))
    else:
        done.set_result(outcomes)


def _prepared(preparer: Preparer, event: Event | BadInput) -> Prepared | Problem:
    try:
        return as_problem(event) if isinstance(event, BadInput) else preparer.prepare(event)
    except RequestTooLarge:
        raise
    except BadInput as error:
        return as_problem(error)


@cache
def _writer_thread() -> threading.Thread:
    thread = threading.Thread(target=_write_forever, name="writer", daemon=True)
    thread.start()
    return thread


def _write_forever() -> None:
    target = Store()
    while True:
        _commit(target, _next_group())


def _next_group() -> list[_Job]:
    group = [_jobs.get()]
    events = len(group[0][0].events)
    while events < EVENTS_PER_COMMIT and not _jobs.empty():
        group.append(_jobs.get())
        events += len(group[-1][0].events)
    return group


def _commit(target: Store, group: list[_Job]) -> None:
    try:
        outcomes, changed = target.write([request for request, _ in group])
    except Exception as error:
        if len(group) > 1 and not isinstance(error, db.UNAVAILABLE):
            # One sender's fault must not fail the others.
            for job in group:
                _commit(target, [job])
            return
        logger.error("Could not store %d request(s): %s", len(group), type(error).__name__)
        for _, done in group:
            done.set_exception(error)
        return
    for (_, done), outcome in zip(group, outcomes, strict=True):
        done.set_result(outcome)
    wakeups.analysis(changed)
