"""A span, span event or log record, whichever encoding it came in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memory_core.jsonio import Json


@dataclass(slots=True)
class Record:
    """Ids are hex, and times are nanoseconds since 1970. An event or log record starts and ends at once."""

    name: str
    attributes: Json
    start: int = 0
    end: int = 0
    trace: str = ""
    span: str = ""
    parent: str = ""
    # The name of the instrumentation that wrote it.
    scope: str = ""
    resource: Json | None = None
    # The sender's limits cut off some attributes or events.
    dropped_attributes: bool = False
    dropped_events: bool = False
    events: Sequence["Record"] = ()
    body: Any = None
    is_log: bool = False

    def text(self, *names: str) -> str:
        """The first of these attributes that is a string or a number."""
        values = (self.attributes.get(name) for name in names)
        return next((str(value) for value in values if isinstance(value, str | int) and value != ""), "")
