"""What every ingest endpoint does before it parses: check the key, and read the body within limits.

These endpoints are plain ASGI. Django's handler would give each request a thread and a connection of its own, and
would spool a large body to disk before its secrets were redacted.
"""

import asyncio
import gzip
import io
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.conf import settings
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response

from dashboard import problems
from dashboard.accounts import keys
from dashboard.accounts.models import ApiKey, Project, Scope
from dashboard.ingest import rejections
from dashboard.ingest.writer import LARGE_BYTES, off_loop
from dashboard.problems import Problem
from memory_core.jsonio import Json, dumps
from memory_core.limits import MAX_BATCH_EVENTS, MAX_BODY_BYTES

# What all requests together may hold in memory, and how many there may be. Past either, senders are told to wait.
MAX_BYTES_IN_FLIGHT = 3 * MAX_BODY_BYTES
MAX_REQUESTS_IN_FLIGHT = 1_000
# Large requests leave this much to the others.
RESERVED_BYTES = MAX_BODY_BYTES // 2
# An upload that brings less than this many bytes in this time has stalled, and must give its share back.
STALL_BYTES, STALL_SECONDS = 64 * 1024, 20.0
KEY_LOOKUP_SECONDS = 12
_INFLATE_STEP = 1 << 20


class Share:
    """One request's part of the memory that all may hold. Used on the event loop only."""

    total_bytes = 0
    requests = 0

    def __init__(self) -> None:
        self.bytes = 0

    def __enter__(self) -> "Share":
        if Share.requests >= MAX_REQUESTS_IN_FLIGHT:
            raise _busy()
        Share.requests += 1
        return self

    def __exit__(self, *_: object) -> None:
        Share.requests -= 1
        Share.total_bytes -= self.bytes

    def take(self, size: int) -> None:
        reserved = RESERVED_BYTES if self.bytes + size > LARGE_BYTES else 0
        if Share.total_bytes + size + reserved > MAX_BYTES_IN_FLIGHT:
            raise _busy()
        Share.total_bytes += size
        self.bytes += size


async def authorize(connection: HTTPConnection) -> Project:
    header = connection.headers.get("authorization", "")
    key = keys.recent_key(header) or await _find_key(header)
    return keys.require_scope(key, Scope.INGEST).project


async def _find_key(header: str) -> ApiKey:
    """Each key is looked up every second, so this is also where a database that hangs is noticed."""
    try:
        return await asyncio.wait_for(off_loop(lambda: keys.find_key(header)), KEY_LOOKUP_SECONDS)
    except TimeoutError:
        raise Problem(503, "The database does not answer in time. Nothing was acknowledged: try again.") from None


@asynccontextmanager
async def body_of(request: Request) -> AsyncIterator[bytes]:
    """The inflated body, which counts against the memory limit until the block ends."""
    encoding = request.headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "x-gzip"):
        raise Problem(415, "Send the body plain or gzipped.", "Content-Encoding")
    _check_size(int(request.headers.get("content-length", 0)))
    with Share() as share:
        body = await _receive(request, share)
        yield body if encoding == "identity" else await _inflate(body, share)


async def note_refusal(connection: HTTPConnection, project: Project | None, problem: Problem) -> None:
    """A delta without its base is part of the protocol, and overload is no fault of the sender's set-up."""
    if problem.status not in (429, 503) and problem.code != "unknown_base":
        owner, path = project or problem.project_id, connection.scope["path"]
        await off_loop(lambda: rejections.note(owner, path, problem.status, problem.detail))


def problem_response(problem: Problem, extra: Json | None = None) -> Response:
    return Response(dumps(problem.document() | (extra or {})), problem.status, problem.headers(), problems.CONTENT_TYPE)


def base_url(connection: HTTPConnection) -> str:
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return str(settings.PUBLIC_URL or f"{scheme}://{connection.headers.get('host', 'localhost')}")


async def _receive(request: Request, share: Share) -> bytes:
    pieces, due = [], STALL_BYTES
    try:
        async with asyncio.timeout(STALL_SECONDS) as patience:
            async for piece in request.stream():
                _check_size(share.bytes + len(piece))
                share.take(len(piece))
                pieces.append(piece)
                if share.bytes >= due:
                    due = share.bytes + STALL_BYTES
                    patience.reschedule(asyncio.get_running_loop().time() + STALL_SECONDS)
    except TimeoutError:
        raise Problem(408, "The body stopped arriving.") from None
    except ClientDisconnect:
        raise Problem(400, "The connection closed before the body ended.") from None
    return b"".join(pieces)


class _GzippedBody(io.BytesIO):
    """Empty members and padding inflate to nothing, but each costs the gzip module a few reads."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > 10 * MAX_BATCH_EVENTS:
            raise Problem(413, "The body has too many gzip members. Compress it as one.", "Content-Encoding")
        return super().read(size)


async def _inflate(body: bytes, share: Share) -> bytes:
    inflated, stream = io.BytesIO(), gzip.GzipFile(fileobj=_GzippedBody(body))
    while True:
        try:
            piece = await off_loop(lambda: stream.read(_INFLATE_STEP))
        except (OSError, EOFError, zlib.error) as error:
            raise Problem(400, f"The body is not valid gzip ({type(error).__name__}).", "Content-Encoding") from None
        _check_size(inflated.tell() + len(piece))
        share.take(len(piece))
        inflated.write(piece)
        if len(piece) < _INFLATE_STEP:
            return inflated.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Problem(413, f"The body is larger than {MAX_BODY_BYTES >> 20} MiB.")


def _busy() -> Problem:
    return Problem(429, "The server is taking in all that it can. Try again shortly.")
