"""The Spring service that the simulated agent works on, written to a real folder."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from string import Template
from typing import NamedTuple

SOURCES = "src/main/java/com/shop"
API_RESPONSE = f"{SOURCES}/api/ApiResponse.java"
ERROR_CODE = f"{SOURCES}/api/ErrorCode.java"
JACKSON_CONFIG = f"{SOURCES}/config/JacksonConfig.java"
MIGRATIONS = "db/migration"


class Resource(NamedTuple):
    name: str
    # How many endpoints it has besides listing and creating.
    endpoints: int


AREAS = {
    "account": (Resource("User", 13), Resource("Address", 5), Resource("Session", 7), Resource("Profile", 9)),
    "catalog": (Resource("Product", 16), Resource("Category", 4), Resource("Review", 8), Resource("Supplier", 6)),
    "logistics": (Resource("Warehouse", 7), Resource("Stock", 12), Resource("Carrier", 4), Resource("Shipment", 14)),
    "checkout": (Resource("Cart", 9), Resource("Coupon", 4), Resource("Order", 18)),
    "billing": (Resource("Payment", 15), Resource("Refund", 6), Resource("Invoice", 12)),
}
RESOURCES = tuple(resource for area in AREAS.values() for resource in area)
_VERBS = (
    "refresh archive restore lock unlock approve reject duplicate verify suspend resume flag merge split export"
    " reopen close recalculate"
)
_OWN_FIELDS = {"Order": "    private long totalCents;\n", "Invoice": "    private Instant paidAt;\n"}
_TABLE = (
    "CREATE TABLE shop_{} (id BIGINT PRIMARY KEY, version BIGINT, owner TEXT, status TEXT, created_at TIMESTAMP);\n"
)


def controller_path(name: str) -> str:
    return f"{SOURCES}/controller/{name}Controller.java"


def service_path(name: str) -> str:
    return f"{SOURCES}/service/{name}Service.java"


def model_path(name: str) -> str:
    return f"{SOURCES}/model/{name}.java"


def operations(resource: Resource) -> list[str]:
    return _VERBS.split()[: resource.endpoints]


def create(root: Path) -> None:
    for path, text in _files():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


def _files() -> Iterator[tuple[str, str]]:
    codes = "".join(f'    {r.name.upper()}_NOT_FOUND(404, "No such {r.name.lower()}"),\n' for r in RESOURCES)
    yield API_RESPONSE, _java("ApiResponse")
    yield ERROR_CODE, _java("ErrorCode", members=codes)
    yield JACKSON_CONFIG, _java("JacksonConfig")
    for number, resource in enumerate(RESOURCES, 1):
        name, verbs = resource.name, operations(resource)
        yield controller_path(name), _java("Controller", name, "".join(_java("Endpoint", name, verb=v) for v in verbs))
        yield service_path(name), _java("Service", name, "".join(_java("Operation", name, verb=v) for v in verbs))
        yield model_path(name), _java("Model", name, _OWN_FIELDS.get(name, ""))
        yield f"{MIGRATIONS}/V{number}__create_{name.lower()}.sql", _TABLE.format(name.lower())


def _java(template: str, name: str = "", members: str = "", verb: str = "") -> str:
    text = (resources.files(__package__) / "java" / f"{template}.java.txt").read_text(encoding="utf-8")
    return Template(text).substitute(Name=name, name=name.lower(), members=members, verb=verb)
