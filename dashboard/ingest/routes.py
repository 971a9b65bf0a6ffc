"""The ways in, which are served ahead of Django."""

from starlette.routing import request_response, websocket_session
from starlette.types import ASGIApp

from dashboard.ingest import otlp, rest, websocket

# Each takes POST only.
HTTP: dict[str, ASGIApp] = {
    "/api/v1/snapshots": request_response(rest.snapshots),
    "/api/v1/evictions": request_response(rest.evictions),
    "/api/v1/batch": request_response(rest.batch),
    "/v1/traces": request_response(otlp.traces),
    "/v1/logs": request_response(otlp.logs),
}
WEBSOCKETS: dict[str, ASGIApp] = {"/ws/v1/ingest": websocket_session(websocket.ingest)}
