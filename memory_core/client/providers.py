"""Watches the model calls of an `openai` or `anthropic` client.

Both libraries pass every call, whichever helper made it, through three methods of the client. There the request is
already bytes, so the agent pays for no copy, and headers are never looked at.
"""

import contextlib
import inspect
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from typing import Any

from memory_core.client.calls import Call

_HOOKS = ("request", "_build_request", "_process_response")
_MODEL_PATHS = ("/chat/completions", "/responses", "/v1/messages")

_current: ContextVar[Call | None] = ContextVar("lapse_call", default=None)


def watch_client(client: Any, begin: Callable[[], Call | None]) -> Any:
    """Changes the client's class, so that its copies are watched too. One that is watched already is copied first."""
    if not all(hasattr(client, name) for name in _HOOKS):
        raise TypeError(f"expected a client of `openai` or `anthropic`, got {type(client).__name__}")
    original = type(client)
    if hasattr(client, "_lapse_original"):
        client, original = client.copy(), client._lapse_original
    client.__class__ = _watched_class(original, begin)
    return client


def _watched_class(original: Any, begin: Callable[[], Call | None]) -> type:
    def request(self: Any, cast_to: Any, options: Any, *arguments: Any, **named: Any) -> Any:
        with _calling(options, begin):
            return original.request(self, cast_to, options, *arguments, **named)

    async def async_request(self: Any, cast_to: Any, options: Any, *arguments: Any, **named: Any) -> Any:
        with _calling(options, begin):
            return await original.request(self, cast_to, options, *arguments, **named)

    def build_request(self: Any, *arguments: Any, **named: Any) -> Any:
        built = original._build_request(self, *arguments, **named)
        if call := _current.get():
            # A body that is streamed from a file has no content to read.
            with contextlib.suppress(RuntimeError):
                call.request = built.content
        return built

    def process_response(self: Any, *arguments: Any, **named: Any) -> Any:
        if call := _current.get():
            _listen(named.get("response"), call)
        return original._process_response(self, *arguments, **named)

    is_async = inspect.iscoroutinefunction(original._process_response)
    hooks = zip(_HOOKS, (async_request if is_async else request, build_request, process_response), strict=True)
    # The name goes into the User-Agent header.
    return type(original.__name__, (original,), dict(hooks, _lapse_original=original, __module__=original.__module__))


@contextlib.contextmanager
def _calling(options: Any, begin: Callable[[], Call | None]) -> Iterator[None]:
    """Spans the library's own retries, which are one call."""
    is_model_call = options.method.lower() == "post" and options.url.partition("?")[0].endswith(_MODEL_PATHS)
    call = begin() if is_model_call else None
    token = _current.set(call)
    try:
        yield
    except BaseException:
        if call:
            call.finish()
        raise
    finally:
        _current.reset(token)


def _listen(response: Any, call: Call) -> None:
    """The call ends when its HTTP response is closed or collected. Nothing here keeps the response alive."""
    if getattr(response, "is_closed", True):
        with contextlib.suppress(RuntimeError, AttributeError):
            call.chunks.append(response.content)
        call.finish()
        return
    kind, alive = type(response), weakref.ref(response)

    def iter_bytes(chunk_size: int | None = None) -> Iterator[bytes]:
        for chunk in kind.iter_bytes(alive(), chunk_size):
            call.chunks.append(chunk)
            yield chunk

    async def aiter_bytes(chunk_size: int | None = None) -> AsyncIterator[bytes]:
        async with contextlib.aclosing(kind.aiter_bytes(alive(), chunk_size)) as chunks:
            async for chunk in chunks:
                call.chunks.append(chunk)
                yield chunk

    def close() -> None:
        call.finish()
        kind.close(alive())

    async def aclose() -> None:
        call.finish()
        await kind.aclose(alive())

    vars(response).update(iter_bytes=iter_bytes, aiter_bytes=aiter_bytes, close=close, aclose=aclose)
    weakref.finalize(response, call.finish)
