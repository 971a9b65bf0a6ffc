"""JSON over HTTP, signed as Standard Webhooks describes."""

import asyncio
import base64
import contextvars
import hmac
import time

import httpx

from dashboard.alerts.models import SECRET_PREFIX
from dashboard.alerts.targets import addresses
from dashboard.alerts.targets.base import TIMEOUT_SECONDS, DeliveryError
from memory_core.errors import BadInput
from memory_core.jsonio import Json, dumps

_GONE = 410
_TLS = httpx.create_ssl_context()


def check(url: str) -> str:
    try:
        parsed = httpx.URL(url)
        host = parsed.host
    except (httpx.InvalidURL, ValueError):
        raise BadInput("not a valid URL") from None
    if not host or not 0 < (parsed.port or 1) < 65_536:
        raise BadInput("the URL needs a host, and a port from 1 to 65535")
    if addresses.is_refused(host):
        raise BadInput(addresses.REFUSAL)
    return f"{parsed.scheme}://{parsed.netloc.decode()}/…"


def send(url: str, payload: Json, secret: str) -> None:
    body, timestamp = dumps(payload), str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{payload['id']}.{timestamp}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Lapse",
        "webhook-id": payload["id"],
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    # asyncio gives one deadline for the whole exchange. Its own loop, unlike uvloop, lets `public_only` see it connect.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner, addresses.public_only():
        status = runner.run(_post(url, body, headers), context=contextvars.copy_context())
    if status >= 300:
        note = " Redirects are not followed." if status < 400 else ""
        raise DeliveryError(f"The target answered {status}.{note}", permanent=status == _GONE)


async def _post(url: str, body: bytes, headers: dict[str, str]) -> int:
    try:
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            httpx.AsyncClient(verify=_TLS, timeout=None) as client,
            client.stream("POST", url, content=body, headers=headers) as reply,
        ):
            return reply.status_code
    except TimeoutError:
        raise DeliveryError(f"No answer within {TIMEOUT_SECONDS} seconds.") from None
    except httpx.HTTPError as error:
        raise DeliveryError(f"The target could not be reached ({type(error).__name__}).") from None
