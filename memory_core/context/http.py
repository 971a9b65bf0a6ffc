"""Streamable HTTP, on loopback and behind a token."""

import hmac
import socket

import uvicorn
from mcp.server import MCPServer
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from memory_core.context.repository import MAX_FILE_BYTES

HOST = "127.0.0.1"
PATH = "/mcp"


def listen(port: int) -> socket.socket:
    listener = socket.create_server((HOST, port))
    # Accepted sockets inherit it. Without it, each answer's body waits for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}{PATH}"


def serve(server: MCPServer[None], listener: socket.socket, token: str) -> None:
    """The SDK itself refuses a Host or Origin that is not loopback."""
    app = server.streamable_http_app(
        streamable_http_path=PATH, stateless_http=True, json_response=True, max_request_body_size=2 * MAX_FILE_BYTES
    )
    config = uvicorn.Config(_requiring(token, app), log_level="warning", ws="none", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    refusal = JSONResponse(
        {"error": "invalid_token", "error_description": "Send the token that `lapse mcp --http` printed as a bearer."},
        401,
        {"WWW-Authenticate": "Bearer"},
    )

    def is_authorized(scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token.encode())

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope["type"] == "lifespan" or is_authorized(scope) else refusal)(scope, receive, send)

    return guarded
