"""Runs the web server in this process."""

import gc
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from urllib.parse import quote

import uvicorn
from django.conf import settings
from django.db import connection

from dashboard import bootstrap, db
from dashboard.accounts import keys, links
from dashboard.accounts.models import ApiKey, Project
from dashboard.accounts.projects import DEFAULT_PROJECT, project_named
from memory_core import data_folder, models
from memory_core.jsonio import Json, dumps, loads
from memory_core.limits import MAX_BODY_BYTES
from memory_core.paths import client_file
from memory_core.rules import find_rules
from memory_core.window import tokens

_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(listener: socket.socket, host: str, background: Sequence[Callable[[], object]] = (), page: str = "") -> None:
    """`background` jobs start, each on a thread, once local clients can find the server."""
    url = _local_url(host, listener.getsockname()[1])
    if host not in _EVERY_ADDRESS:
        settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
    elif not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*")
    _publish_client_file(url, project_named(DEFAULT_PROJECT))
    link = links.create_link(links.operator(), settings.PUBLIC_URL or url) + (f"?next={quote(page)}" if page else "")
    connection.close()
    config = uvicorn.Config(
        "dashboard.asgi:application",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        ws_max_size=MAX_BODY_BYTES,
        ws_per_message_deflate=False,
        timeout_keep_alive=65,
        timeout_graceful_shutdown=5,
    )
    config.load()
    # Uvicorn takes these signals over, finishes the requests in hand, and then passes them on.
    bootstrap.exit_on_signals()
    print(f"Lapse is running at {settings.PUBLIC_URL or url}\nSign in: {link}", flush=True)
    if sys.stdout.isatty():
        background = [*background, lambda: webbrowser.open(link)]
    for job in (_warm_up, *background):
        threading.Thread(target=job, daemon=True).start()
    uvicorn.Server(config).run([listener])


def read_client_file() -> Json:
    return loads(client_file().read_bytes()) if client_file().exists() else {}


def _warm_up() -> None:
    """What the first snapshot needs, loaded while the server already answers."""
    tokens.encoding()
    models.context_limit("gpt-4o")
    find_rules("Fix the build. Never modify the migrations folder, and ask before you commit.")
    gc.collect()
    gc.freeze()


def _local_url(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _publish_client_file(url: str, project: Project) -> None:
    with data_folder.lock("client"), db.writing():
        key = read_client_file().get("key", "")
        if not ApiKey.objects.filter(digest=keys.digest(key), revoked=None).exists():
            key = keys.create_key(project, name="This machine")
        data_folder.replace_file(client_file(), dumps({"url": url, "key": key}), private=True)
