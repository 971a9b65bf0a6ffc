"""What an agent calls."""

import contextlib
import itertools
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from memory_core import wire
from memory_core.client.bodies import freeze, read_call
from memory_core.client.calls import Call
from memory_core.client.providers import watch_client
from memory_core.client.sender import Job, logger, sender_for
from memory_core.client.server import Server, Unavailable
from memory_core.jsonio import Json, loads

if TYPE_CHECKING:
    from memory_core.client.callback import LapseCallback

Client = TypeVar("Client")

_counter = itertools.count()
# The ids that evictions have promised to their sessions' next snapshots.
_promised: dict[tuple[Server, str], str] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_promised.clear)


class Lapse:
    """Records one session in the background. No method raises; trouble is logged to the `lapse` logger.

    `fields` go with every snapshot: `agent`, `parent`, `title`, `cwd`, `limit`, `tags`, `constraints`. A session
    that exists is continued, and one without a name gets a new one.
    """

    def __init__(
        self, session: str | None = None, *, url: str | None = None, key: str | None = None, **fields: Any
    ) -> None:
        self._is_named = session is not None
        self.session = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(3).hex()}" if session is None else str(session)
        self._fields = fields
        self._sender = sender_for(Server.find(url, key))

    @property
    def dropped(self) -> int:
        """How many of this process's events for this server have been lost."""
        return self._sender.dropped

    def wrap(self, client: Client) -> Client:
        """Record the calls of an `openai` or `anthropic` client. A client that is wrapped already is copied."""
        try:
            watched: Client = watch_client(client, self._begin)
        except Exception as error:
            logger.warning("Lapse will not record this client's calls: %s", error)
            return client
        return watched

    def callback(self) -> "LapseCallback":
        """A handler for LangChain and LangGraph. Unless the session has a name, each `thread_id` is a session."""
        from memory_core.client.callback import LapseCallback

        return LapseCallback(lambda thread: self._begin(None if self._is_named else thread))

    def snapshot(self, messages: Sequence[Any] | None = None, **fields: Any) -> str:
        """Record a model call once it has ended, and return its id.

        `fields` are the rest of the request (`system`, `tools`, `model`, or `input` in place of `messages`), the
        `response` or its `usage`, and any other field of a snapshot.
        """
        with self._never_raising():
            self._sender.prepare()
            own = self._name_turn(fields.pop("session", None)) | {"time": time.time()}
            body = freeze(own | _given(fields | {"messages": messages}))
            self._sender.submit(Job(lambda: read_call(body), len(body)))
            return str(fields.get("id") or own["id"])
        return ""

    def eviction(
        self,
        messages: Iterable[Any],
        reason: str = "",
        summary: str = "",
        turn: int | None = None,
        session: str | None = None,
    ) -> None:
        """Report messages that left the window before `turn`, by default before the next snapshot."""
        with self._never_raising():
            self._sender.prepare()
            name = session or self.session
            before = None if turn else _promised.setdefault((self._sender.server, name), _new_id())
            told = {"messages": list(messages), "reason": reason, "summary": summary}
            body = freeze({"session": name, "turn": turn, "before": before, **told})
            self._sender.submit(Job(lambda: wire.read_eviction(body), len(body)))

    def reminders(self, max_tokens: int = 500, timeout: float = 3.0, session: str | None = None) -> str:
        """What the agent has lost and still needs, to put back into its window. Empty if the server cannot say.

        This waits for the server, so async code calls it with `asyncio.to_thread`.
        """
        if self._sender.outage and not self._sender.outage.is_busy:
            return ""
        deadline = time.monotonic() + timeout
        self.flush(timeout / 2)
        try:
            path = f"sessions/{quote(session or self.session, safe='')}/reminders?max_tokens={int(max_tokens)}"
            answer = self._sender.server.request(path, timeout=max(deadline - time.monotonic(), 0.1))
            if answer.status not in (200, 404):
                raise Unavailable(answer.detail)
            return str(loads(answer.body)["text"]) if answer.status == 200 else ""
        except Exception as error:
            logger.warning("Lapse has no reminders: %s", error)
            return ""

    def flush(self, timeout: float = 10.0) -> bool:
        """Wait until nothing recorded so far is left to send, and say whether that came about."""
        return self._sender.flush(timeout)

    def _begin(self, session: str | None = None) -> Call | None:
        with self._never_raising():
            return Call(self._sender, lambda: self._name_turn(session))
        return None

    def _name_turn(self, session: str | None) -> Json:
        name = session or self.session
        return self._fields | {"session": name, "id": _promised.pop((self._sender.server, name), None) or _new_id()}

    @contextlib.contextmanager
    def _never_raising(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._sender.drop(error)


def _new_id() -> str:
    """Ids sort in the order of their making, which settles the order of two calls in one tick of the clock."""
    return f"{next(_counter):08x}-{os.urandom(8).hex()}"


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
