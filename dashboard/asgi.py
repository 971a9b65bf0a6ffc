"""The ASGI application: the ways in first, then Channels for pages' sockets and Django for the rest."""

import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django_application: Any = get_asgi_application()

from django.conf import settings  # noqa: E402
from starlette.types import Message, Receive, Scope, Send  # noqa: E402

from dashboard import live, routing  # noqa: E402
from dashboard.ingest import routes  # noqa: E402
from dashboard.ingest.intake import problem_response  # noqa: E402
from dashboard.problems import Problem  # noqa: E402


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await _lifespan(receive, send)
    elif scope["type"] == "websocket":
        await routes.WEBSOCKETS.get(scope["path"], routing.page_sockets)(scope, receive, send)
    elif endpoint := routes.HTTP.get(scope["path"]) or routing.streaming_view(scope["path"]):
        await (endpoint if scope["method"] == "POST" else _post_only)(scope, receive, send)
    else:
        await _django(scope, receive, send)


async def _lifespan(receive: Receive, send: Send) -> None:
    await receive()
    live.use_running_loop()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await send({"type": "lifespan.shutdown.complete"})


async def _post_only(scope: Scope, receive: Receive, send: Send) -> None:
    response = problem_response(Problem(405, "This endpoint takes POST."))
    response.headers["Allow"] = "POST"
    await response(scope, receive, send)


async def _django(scope: Scope, receive: Receive, send: Send) -> None:
    """Django reads a whole body before it checks anything, and spools a large one to disk."""
    if scope["path"].startswith("/api/v1/sessions/"):
        # A session's name may hold a slash, so the view decodes it after routing.
        scope = {**scope, "path": scope["raw_path"].decode("utf-8", "replace")}
    room = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    async def bounded() -> Message:
        nonlocal room
        message = await receive()
        room -= len(message.get("body", b""))
        if room >= 0:
            return message
        await problem_response(Problem(413, "The body is too large for this address."))(scope, receive, send)
        return {"type": "http.disconnect"}

    await django_application(scope, bounded, send)
