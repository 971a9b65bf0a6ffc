from typing import Any

import msgspec

ROUTE = "route"


class Symbol(msgspec.Struct, omit_defaults=True, gc=False):
    """A definition (`Orders.cancel`) or a route (`GET /orders/{id}`)."""

    name: str
    kind: str
    signature: str
    path: str
    line: int
    doc: str = ""
    # What an OpenAPI document says of it.
    spec: dict[str, Any] = {}

    @property
    def is_public(self) -> bool:
        return not self.short_name.startswith(("_", "#"))

    @property
    def short_name(self) -> str:
        return self.name if self.kind == ROUTE else self.name.rpartition(".")[2]
