"""What pages use besides Django's views: their sockets, and uploads that must not touch the disk."""

import re
from functools import partial
from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path
from starlette.types import ASGIApp
from starlette.websockets import WebSocketClose

from dashboard.ingest.upload import upload
from dashboard.pages.sockets import ProjectSocket

_UPLOAD = re.compile(r"/p/([0-9]{1,18})/upload")
_listen: Any = ProjectSocket.as_asgi()
_refuse: Any = WebSocketClose()
_sockets: list[Any] = [path("ws/p/<int:project_id>", _listen), re_path("", _refuse)]

page_sockets: Any = URLRouter(_sockets)


def streaming_view(address: str) -> ASGIApp | None:
    match = _UPLOAD.fullmatch(address)
    return partial(upload, int(match[1])) if match else None
