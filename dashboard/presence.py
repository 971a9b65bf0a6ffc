"""Which workers are running, as marks in Redis that lapse unless renewed, and which of them a session belongs to."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import xxhash
from django.conf import settings
from kombu import Exchange, Queue

# The client is slow to load, and the one-process mode never needs it.
if TYPE_CHECKING:
    from redis import Redis

WORKER, SCHEDULER = "lapse:running:workers", "lapse:running:schedulers"
LIFETIME_SECONDS = 6
_QUEUE_LIFETIME_SECONDS = 60


def announce(name: str, roles: Iterable[str]) -> None:
    from redis import RedisError

    with suppress(RedisError):
        for role in roles:
            _client().zadd(role, {name: time.time() + LIFETIME_SECONDS})
            _client().zremrangebyscore(role, 0, time.time())


def running(role: str) -> list[str]:
    """Raises `redis.RedisError` if Redis cannot be asked."""
    names: Any = _client().zrangebyscore(role, time.time(), "+inf")
    return list(names)


def owner(session_id: int, workers: Iterable[str]) -> str:
    """A worker keeps analyses in memory, so a session stays with one. Few move when a worker comes or goes."""
    return max(workers, key=lambda name: xxhash.xxh3_64_intdigest(name.encode(), seed=session_id))


def queue_of(worker: str) -> Queue:
    name = f"analysis.{worker}"
    return Queue(name, Exchange(name), name, expires=_QUEUE_LIFETIME_SECONDS)


@cache
def _client() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, decode_responses=True, **settings.REDIS_OPTIONS)
