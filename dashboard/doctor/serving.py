"""The server as its clients and users reach it."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import httpx
from django.conf import settings

from dashboard.doctor.results import Result, fault, note, ok
from memory_core.client.server import Server, Unavailable
from memory_core.paths import client_file

TIMEOUT_SECONDS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ANSWERS = {
    400: ("does not accept this host name", "Set LAPSE_PUBLIC_URL, or add the name to LAPSE_ALLOWED_HOSTS."),
    401: ("does not accept the key", "Set LAPSE_KEY to a new one from `lapse key create`, or restart `lapse serve`."),
    503: ("cannot reach its database", "Read the server's log."),
}


def check() -> Iterator[Result]:
    yield _server()
    if settings.PUBLIC_URL:
        yield from _public_url(settings.PUBLIC_URL)
    if wrong := [host for host in settings.ALLOWED_HOSTS if "/" in host or ":" in host.rpartition("]")[2]]:
        yield fault(
            "Hosts", f"{wrong[0]} can never match", "List bare names in LAPSE_ALLOWED_HOSTS: no scheme or port."
        )
    if "*" in settings.ALLOWED_HOSTS:
        yield note("Hosts", "any host name is accepted", "List your own names in LAPSE_ALLOWED_HOSTS.")


def _server() -> Result:
    """The one that clients on this machine would use, with their key."""
    server = Server.find()
    if not (server.url or server.key or client_file().exists()):
        return note("Server", "none has run here", "Start `lapse serve`, or set LAPSE_URL and LAPSE_KEY.")
    try:
        url, key = server.address()
    except Unavailable as error:
        return fault("Server", "clients cannot find it", str(error))
    return _ask("Server", url, "/api/v1/sessions?limit=1", key, "Start `lapse serve`, or correct LAPSE_URL.")


def _public_url(url: str) -> Iterator[Result]:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        mend = "Set LAPSE_PUBLIC_URL to a scheme and a host with no path, such as https://lapse.example.com."
        yield fault("Public URL", f"{url} is not a site's address", mend)
        return
    if parts.scheme == "http" and parts.hostname not in _LOOPBACK:
        yield note("Public URL", "keys and passwords travel unencrypted", "Put a TLS proxy in front, and use https.")
    yield _ask("Public URL", url, "/sign-in", "", "Check its DNS name, its certificate and the proxy.")


def _ask(subject: str, url: str, path: str, key: str, mend: str) -> Result:
    try:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # The environment may name a proxy, which cannot reach loopback, and certificates, which https needs.
        is_remote = url.startswith("https:") or urlsplit(url).hostname not in _LOOPBACK
        status = httpx.get(url + path, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=is_remote).status_code
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        return fault(subject, f"{url} does not answer ({type(error).__name__})", mend)
    # 403 is for a valid key that may only send.
    if status == 200 or (key and status == 403):
        return ok(subject, f"{url} answers" + (", and accepts the key" if key else ""))
    detail, mend = _ANSWERS.get(status, (f"answers {status}", mend))
    return fault(subject, f"{url} {detail}", mend)
