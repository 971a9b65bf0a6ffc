"""Tells open pages that something changed. A message says only what to fetch, so a lost one loses nothing."""

import asyncio
import logging

from asgiref.sync import async_to_sync
from channels.layers import channel_layers
from django.conf import settings

from memory_core.jsonio import Json

logger = logging.getLogger(__name__)

_server_loop: asyncio.AbstractEventLoop | None = None


def group(project_id: int) -> str:
    return f"project.{project_id}"


def use_running_loop() -> None:
    """The in-memory channel layer belongs to the server's loop, so other threads hand their messages to it."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()


def publish(project_id: int, news: Json) -> None:
    """Consumers in the project's group get `news` in their `project_news` method."""
    if _server_loop and not _server_loop.is_closed():
        asyncio.run_coroutine_threadsafe(_send(project_id, news), _server_loop)
    elif settings.REDIS_URL:
        async_to_sync(_send)(project_id, news)


async def _send(project_id: int, news: Json) -> None:
    try:
        await channel_layers["default"].group_send(group(project_id), {"type": "project.news", "news": news})
    except Exception as error:
        logger.warning("Could not tell open pages: %s", type(error).__name__)
