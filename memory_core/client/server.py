"""Finding a Lapse server, and making one request of it."""

import gzip
import os
import ssl
import time
import urllib.request
from dataclasses import dataclass, field
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from memory_core.errors import BadInput
from memory_core.jsonio import decode
from memory_core.paths import client_file
from memory_core.text import one_line

DEFAULT_URL = "http://127.0.0.1:8740"
TIMEOUT_SECONDS = 60.0
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Unavailable(Exception):
    """Nothing can be sent for now. The message says why, for a person to read."""

    def __init__(self, message: str, retry_after: float = 0.0, is_busy: bool = False) -> None:
        super().__init__(message)
        self.retry_after, self.is_busy = retry_after, is_busy


class Answer(NamedTuple):
    status: int
    body: bytes

    @property
    def detail(self) -> str:
        try:
            return one_line(decode(self.body, _Problem).detail, 400)
        except BadInput:
            return f"HTTP status {self.status}"


class _Problem(msgspec.Struct):
    detail: str


class _Address(msgspec.Struct):
    url: str = ""
    key: str = ""


@dataclass(frozen=True)
class Server:
    """What is left empty comes from `local`, which is read each time: the server may start later, or move."""

    url: str = ""
    key: str = field(default="", repr=False)
    local: Path | None = None

    @classmethod
    def find(cls, url: str | None = None, key: str | None = None) -> "Server":
        """The arguments, then LAPSE_URL and LAPSE_KEY, then the server that runs on this machine."""
        set_url, set_key = (os.environ.get(name, "").strip() for name in ("LAPSE_URL", "LAPSE_KEY"))
        if url and set_url and _canonical(url) != _canonical(set_url):
            set_key = ""
        return cls(url or set_url, key or set_key, client_file())

    def request(self, path: str, body: bytes | None = None, timeout: float = TIMEOUT_SECONDS) -> Answer:
        """GET, or POST where there is a body. Raises Unavailable unless the answer is about this very request."""
        url, key = self.address()
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/x-ndjson", "User-Agent": "lapse"}
        try:
            is_near = urlsplit(url).hostname in _LOOPBACK
            if body and not is_near:
                body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
            request = urllib.request.Request(f"{url}/api/v1/{path}", body, headers)
            with _opener(is_near, request.type).open(request, timeout=timeout) as response:
                answer = Answer(response.status, response.read())
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise Unavailable(
                f"no Lapse server answers at {url} ({getattr(cause, 'strerror', None) or cause}). "
                "Start one with `lapse serve`, or set LAPSE_URL and LAPSE_KEY."
            ) from None
        if answer.status in (408, 429) or answer.status > 500:
            raise Unavailable(f"the server at {url} is busy: {answer.detail}", _retry_after(response.headers), True)
        if answer.status in (401, 403):
            raise Unavailable(f"the server at {url} refused the key: {answer.detail}")
        if 300 <= answer.status < 400:
            raise Unavailable(f"{url} redirects to {response.headers['Location']}. Set LAPSE_URL to the final address.")
        return answer

    def address(self) -> tuple[str, str]:
        """The URL and the key. The local server's key goes to the local server alone."""
        url, key = self.url.rstrip("/"), self.key
        local = _Address() if url and key else self._read_local()
        if local.url and (not url or _canonical(url) == _canonical(local.url)):
            url, key = local.url, key or local.key
        if not url and not key:
            raise Unavailable(
                "no Lapse server has run here. Start one with `lapse serve`, or set LAPSE_URL and LAPSE_KEY."
            )
        url = url or DEFAULT_URL
        if not url.startswith(("http://", "https://")):
            raise Unavailable(f"the server's URL must start with http:// or https://, unlike {url!r}.")
        if not key or not (key.isascii() and key.isprintable()):
            raise Unavailable(f"there is no usable key for {url}. Set LAPSE_KEY to one from `lapse key create`.")
        return url, key

    def _read_local(self) -> _Address:
        try:
            return decode(self.local.read_bytes(), _Address) if self.local else _Address()
        except (OSError, BadInput):
            return _Address()


def _canonical(url: str) -> str:
    return url.rstrip("/").replace("://localhost:", "://127.0.0.1:", 1)


@cache
def _opener(is_near: bool, scheme: str) -> urllib.request.OpenerDirector:
    """It follows no redirect, which would pass the key on, and sends nothing for this machine through a proxy."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if is_near else None))
    opener.add_handler(urllib.request.HTTPHandler())
    if scheme == "https":
        opener.add_handler(urllib.request.HTTPSHandler(context=ssl.create_default_context()))
    opener.add_handler(urllib.request.UnknownHandler())
    return opener


def _retry_after(headers: Message) -> float:
    told = headers.get("Retry-After", "0").strip()
    try:
        return float(told) if told.isdigit() else parsedate_to_datetime(told).timestamp() - time.time()
    except ValueError:
        return 0.0
