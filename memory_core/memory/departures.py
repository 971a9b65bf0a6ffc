"""What left between one window and the next, in the terms of an eviction report."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_core.jsonio import Json, dumps


class Departure(NamedTuple):
    reason: str
    # As they were sent.
    messages: list[Json]
    summary: str


def messages_gone(before: Sequence[Json], now: Sequence[Json]) -> list[Json]:
    kept = set(map(dumps, now))
    return [message for message in before if dumps(message) not in kept]
