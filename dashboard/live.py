"""Tells open pages that something changed. A message says only what to fetch, so a lost one loses nothing."""

import asyncio
import logging
import threading

from channels.layers import channel_layers
from django.conf import settings

from memory_core.jsonio import Json

logger = logging.getLogger(__name__)

# Older news is dropped, so that none piles up behind a Redis that hangs.
LIFETIME_SECONDS = 5

_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()


def group(project_id: int) -> str:
    return f"project.{project_id}"


def use_running_loop() -> None:
    """The in-memory channel layer belongs to the server's loop, so other threads hand their messages to it."""
    global _loop
    _loop = asyncio.get_running_loop()


def publish(project_id: int, news: Json) -> None:
    """Consumers in the project's group get `news` in their `project_news` method. This never waits for them."""
    if (loop := _sending_loop()) and not loop.is_closed():
        asyncio.run_coroutine_threadsafe(_send(project_id, news), loop)


def _sending_loop() -> asyncio.AbstractEventLoop | None:
    """A worker has no loop of its own. One that lasts keeps its connection to Redis."""
    global _loop
    with _starting:
        if not _loop and settings.REDIS_URL:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="news", daemon=True).start()
    return _loop


async def _send(project_id: int, news: Json) -> None:
    try:
        async with asyncio.timeout(LIFETIME_SECONDS):
            await channel_layers["default"].group_send(group(project_id), {"type": "project.news", "news": news})
    except Exception as error:
        logger.warning("Could not tell open pages: %s", type(error).__name__)
