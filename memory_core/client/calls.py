"""One model call that is watched from its request to the end of its reply, and then sent once."""

import time
from collections.abc import Callable

from memory_core.client.bodies import freeze, read_call
from memory_core.client.sender import Job, Sender, logger
from memory_core.client.streams import read_response
from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.jsonio import Json


class Call:
    def __init__(self, sender: Sender, name_turn: Callable[[], Json]) -> None:
        sender.prepare()
        self._sender, self._name_turn, self._started = sender, name_turn, time.time()
        self.request = b""
        # The body of the response, as it arrives.
        self.chunks: list[bytes] = []
        sender.unfinished[self.finish] = True

    def finish(self) -> None:
        """Only the first time counts, and only in the process that made the call."""
        if not self._sender.unfinished.pop(self.finish, False) or not self.request:
            return
        # As in a trace, the turn is placed by when it began, and may be a side call such as a request for a title.
        own = self._name_turn() | {"time": self._started, "traced": True}
        request, body = self.request, b"".join(self.chunks)
        self.request, self.chunks = b"", []
        self._sender.submit(Job(lambda: _snapshot(request, own, body), len(request) + len(body)))


def _snapshot(request: bytes, own: Json, body: bytes) -> Snapshot:
    try:
        response = read_response(body)
    except (BadInput, LookupError, TypeError, AttributeError) as error:
        logger.warning("Lapse records a call without its reply: %r", error)
        response = None
    return read_call(request, freeze(own | {"response": response}))
