"""/ws/v1/ingest: one event a message, each acknowledged in order once it is durable."""

import asyncio
import contextlib
from collections import deque

from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard import problems
from dashboard.accounts.models import Project
from dashboard.ingest import intake
from dashboard.ingest.rest import read_or_refuse, result
from dashboard.ingest.store import Outcome
from dashboard.ingest.writer import EVENTS_PER_COMMIT, store_async
from dashboard.problems import Problem
from memory_core.jsonio import dumps

# With this much waiting to be stored, the server stops reading, and TCP holds the sender back.
MAX_WAITING_BYTES = 4 * 1024 * 1024
_POLICY_VIOLATION, _TRY_AGAIN_LATER = 1008, 1013


async def ingest(socket: WebSocket) -> None:
    try:
        await intake.authorize(socket)
    except problems.EXPECTED as error:
        problem = problems.as_problem(error)
        await intake.note_refusal(socket, None, problem)
        await socket.send_denial_response(intake.problem_response(problem))
        return
    await socket.accept()
    inbox = _Inbox()
    reading = asyncio.create_task(inbox.fill_from(socket))
    try:
        with contextlib.suppress(WebSocketDisconnect):
            await _acknowledge(socket, inbox)
    finally:
        reading.cancel()


class _Inbox:
    """Messages that arrive during a commit, and share the next one."""

    def __init__(self) -> None:
        self._messages: deque[bytes] = deque()
        self._changed = asyncio.Condition()
        self.closed = False

    async def fill_from(self, socket: WebSocket) -> None:
        while not self.closed:
            message = await socket.receive()
            async with self._changed:
                self.closed = message["type"] == "websocket.disconnect"
                if not self.closed:
                    self._messages.append(message.get("bytes") or (message.get("text") or "").encode())
                self._changed.notify_all()
                await self._changed.wait_for(self._has_room)

    async def take(self) -> list[bytes]:
        async with self._changed:
            await self._changed.wait_for(lambda: self._messages or self.closed)
            taken = list(self._messages)
            self._messages.clear()
            self._changed.notify_all()
            return taken

    def _has_room(self) -> bool:
        return len(self._messages) < EVENTS_PER_COMMIT and sum(map(len, self._messages)) < MAX_WAITING_BYTES


async def _acknowledge(socket: WebSocket, inbox: _Inbox) -> None:
    base_url, count = intake.base_url(socket), 0
    while messages := await inbox.take():
        project, outcomes, fatal = await _store(socket, messages)
        for outcome in outcomes:
            count += 1
            if isinstance(outcome, Problem):
                await intake.note_refusal(socket, project, outcome)
            if not inbox.closed:
                await socket.send_text(dumps({"ack": count, **result(outcome, base_url)}).decode())
        if fatal:
            if not inbox.closed:
                await socket.close(_POLICY_VIOLATION if fatal.status in (401, 403) else _TRY_AGAIN_LATER)
            return


async def _store(socket: WebSocket, messages: list[bytes]) -> tuple[Project | None, list[Outcome], Problem | None]:
    """The key is checked each time, so that revoking it ends an open connection too."""
    try:
        project = await intake.authorize(socket)
        with intake.Share() as share:
            share.take(sum(map(len, messages)))
            return project, await store_async(project, lambda: map(read_or_refuse, messages), share.bytes), None
    except problems.EXPECTED as error:
        problem = problems.as_problem(error)
        return None, [problem] * len(messages), problem
