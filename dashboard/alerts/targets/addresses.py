"""Keeps deliveries away from the server's own network."""

import ipaddress
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from django.conf import settings

from dashboard.alerts.targets.base import DeliveryError

REFUSAL = (
    "The address is private, loopback or link-local. The operator can allow these with LAPSE_ALLOW_PRIVATE_TARGETS=1."
)

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible, translated and NAT64.
_HOLDING_IPV4 = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "::/96", "::ffff:0:0:0/96", "64:ff9b::/96")))
_NOT_PUBLIC = tuple(map(ipaddress.ip_network, ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10")))
_refused: ContextVar[list[str] | None] = ContextVar("refused", default=None)


def is_public(address: str) -> bool:
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, ipaddress.IPv6Address):
        holds_ipv4 = any(ip in network for network in _HOLDING_IPV4)
        ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if holds_ipv4 else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _NOT_PUBLIC)


def is_refused(host: str) -> bool:
    """An early answer for whoever sets a target up. A name that does not resolve now is judged when it does."""
    if settings.ALLOW_PRIVATE_TARGETS:
        return False
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        return False
    return not all(is_public(str(address[0])) for *_, address in found)


@contextmanager
def public_only() -> Iterator[None]:
    """Judges each connection as it is made, by any library, so a name cannot resolve differently after a check."""
    if settings.ALLOW_PRIVATE_TARGETS:
        yield
        return
    _install_hook()
    refused: list[str] = []
    token = _refused.set(refused)
    try:
        yield
    except Exception:
        if refused:
            raise DeliveryError(REFUSAL, permanent=True) from None
        raise
    finally:
        _refused.reset(token)


@cache
def _install_hook() -> None:
    sys.addaudithook(_judge_connection)


def _judge_connection(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (refused := _refused.get()) is not None:
        address = arguments[1]
        if not isinstance(address, tuple) or not is_public(address[0]):
            refused.append(str(address))
            raise PermissionError(REFUSAL)
