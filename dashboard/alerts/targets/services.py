"""Chats, pagers and mail servers, through Apprise."""

from typing import Any
from urllib.parse import unquote

import apprise

from dashboard.alerts import wording
from dashboard.alerts.targets import addresses
from dashboard.alerts.targets.base import TIMEOUT_SECONDS, DeliveryError
from memory_core.errors import BadInput
from memory_core.jsonio import Json

# Each of these sends a message over the network, and does nothing else.
HOSTED = (
    "slack",
    "discord",
    "workflow",
    "workflows",
    "tgram",
    "pagerduty",
    "feishu",
    "lark",
    "dingtalk",
    "wecombot",
    "gchat",
)
SELF_HOSTED = ("ntfy", "ntfys", "mailto", "mailtos", "mmost", "mmosts", "gotify", "gotifys", "json", "jsons")
# These would read a file of the server's, or fetch from a second address.
_REFUSED_OPTIONS = ("template", "pgp", "wkd", "attach")
_TYPES = {
    "critical": apprise.NotifyType.FAILURE,
    "warning": apprise.NotifyType.WARNING,
    "info": apprise.NotifyType.INFO,
}


def check(url: str) -> str:
    scheme, service = url.partition(":")[0].lower(), _service(url)
    if scheme in SELF_HOSTED and getattr(service, "mode", "") != "cloud":
        host = getattr(service, "smtp_host", "") or service.host
        if host and addresses.is_refused(host.strip("[]")):
            raise BadInput(addresses.REFUSAL)
    return f"{scheme}://…"


def send(url: str, payload: Json, secret: str) -> None:
    service, sender = _service(url), apprise.Apprise()
    service.redirects, service.retry, service.optional = False, 0, False
    service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT_SECONDS / 2
    sender.add(service)
    kind = _TYPES[wording.gravest(payload)]
    with addresses.public_only():
        if not sender.notify(wording.body(payload), wording.subject(payload), kind, apprise.NotifyFormat.TEXT):
            raise DeliveryError(f"{service.service_name} could not be reached, or refused the message.")


def _service(url: str) -> Any:
    options = apprise.plugins.url_to_dict(url) or {}
    if refused := [name for name in options.get("qsd", ()) if unquote(name).lower().startswith(_REFUSED_OPTIONS)]:
        raise BadInput(f"the option `{refused[0][:20]}` is not allowed")
    # Without async mode it sends on this thread, where `public_only` sees it connect.
    asset = apprise.AppriseAsset(
        app_id="Lapse", app_desc="Lapse", async_mode=False, http_redirects=False, service_timeout=0
    )
    service = apprise.Apprise.instantiate(url, asset=asset)
    if not service:
        raise BadInput("Apprise cannot use this URL: compare it with the service's form in Apprise's documentation")
    return service
