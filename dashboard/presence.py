"""Which parts of a deployment are running, as marks in Redis that expire unless they are renewed."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

# The client is slow to load, and the one-process mode never needs it.
if TYPE_CHECKING:
    from redis import Redis

WORKER, SCHEDULER = "worker", "scheduler"
LIFETIME_SECONDS = 10


def announce(parts: Iterable[str]) -> None:
    from redis import RedisError

    with suppress(RedisError):
        for part in parts:
            _client().set(_key(part), 1, ex=LIFETIME_SECONDS)


def is_running(part: str) -> bool:
    """Raises `redis.RedisError` if Redis cannot be asked."""
    return bool(_client().exists(_key(part)))


def _key(part: str) -> str:
    return f"lapse:running:{part}"


@cache
def _client() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, **settings.REDIS_OPTIONS)
