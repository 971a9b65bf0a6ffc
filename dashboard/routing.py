"""What pages use besides Django's views: their sockets, and uploads that must not touch the disk."""

from typing import Any

from starlette.types import ASGIApp
from starlette.websockets import WebSocketClose

page_sockets: Any = WebSocketClose()


def streaming_view(path: str) -> ASGIApp | None:
    return None
