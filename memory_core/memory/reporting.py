"""Tells Lapse of each window and of what left it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from memory_core.jsonio import Json, dumps

if TYPE_CHECKING:
    from memory_core.client import Lapse


class Departure(NamedTuple):
    """What left between one window and the next."""

    reason: str
    # As they were sent.
    messages: list[Json]
    summary: str


def messages_gone(before: Sequence[Json], now: Sequence[Json]) -> list[Json]:
    kept = set(map(dumps, now))
    return [message for message in before if dumps(message) not in kept]


class Reporter:
    """A window is sent at once, in case the model call fails, and the reply is added to its turn when it comes."""

    def __init__(self, client: "Lapse") -> None:
        self._client = client
        self._unanswered: Json = {}

    def window(self, request: Json, departure: Departure | None) -> None:
        if departure:
            self._client.eviction(departure.messages, departure.reason, departure.summary)
        fields = {name: list(value) if isinstance(value, list) else value for name, value in request.items()}
        if self._unanswered != fields | {"id": self._unanswered.get("id")}:
            self._unanswered = fields | {"id": self._client.snapshot(**fields)}

    def reply(self, response: Any) -> None:
        if self._unanswered:
            self._client.snapshot(**self._unanswered, response=response)
            self._unanswered = {}
