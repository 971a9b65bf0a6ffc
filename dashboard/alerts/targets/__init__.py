"""Where a notification can go. Each kind is a module with `check(url) -> label` and `send(url, payload, secret)`."""

from importlib import import_module
from types import ModuleType

from dashboard.alerts.targets.base import DeliveryError
from memory_core.errors import BadInput
from memory_core.jsonio import Json


def check(url: str) -> str:
    """Returns a label that holds no credentials, or raises BadInput."""
    return str(_kind(url).check(url))


def send(url: str, payload: Json, secret: str) -> None:
    try:
        _kind(url).send(url, payload, secret)
    except DeliveryError:
        raise
    except BadInput as error:
        raise DeliveryError(str(error), permanent=True) from None
    except Exception as error:
        # A library's own message may quote the URL.
        raise DeliveryError(f"Sending failed ({type(error).__name__}).") from None


def _kind(url: str) -> ModuleType:
    """Imported on first use, as Apprise is slow to load."""
    scheme, _, rest = url.lower().partition(":")
    if scheme in ("http", "https"):
        return import_module(f"{__name__}.webhook")
    if scheme == "mailto" and not rest.startswith("//"):
        return import_module(f"{__name__}.mail")
    services = import_module(f"{__name__}.services")
    allowed = (*services.HOSTED, *services.SELF_HOSTED)
    if scheme not in allowed:
        raise BadInput(f"the scheme must be one of http, https, {', '.join(allowed)}")
    return services
