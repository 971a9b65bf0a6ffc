"""What a log format implements."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, ClassVar

from memory_core.errors import BadInput
from memory_core.events import Event
from memory_core.jsonio import RawJson, decode
from memory_core.text import clip, one_line

MAX_SKIP_REASONS = 20


@dataclass(frozen=True)
class Origin:
    """Where a log came from. An upload has a file name and no path."""

    name: str
    path: Path | None = None

    @property
    def stem(self) -> str:
        name = PurePath(self.name.encode(errors="replace").decode()).name
        return name.removesuffix(".jsonl").removesuffix(".json").removesuffix(".traj")


class Reader:
    """Turns one file's records into events. A record is a line, an item of an array, or a whole document."""

    agent: ClassVar[str]
    # The file is in this format once a record decodes as one of these types.
    signatures: ClassVar[tuple[Any, ...]]

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.skipped: Counter[str] = Counter()

    @classmethod
    def recognizes(cls, record: RawJson) -> bool:
        return any(_fits(record, signature) for signature in cls.signatures)

    def read(self, record: RawJson) -> Iterable[Event]:
        """Raises BadInput for a record that cannot be used."""
        raise NotImplementedError

    def flush(self) -> Iterable[Event]:
        """What is held back when the file ends. If the file grows, `read` is called again afterwards."""
        return ()

    def skip_type(self, name: str) -> None:
        self.skip(f"unknown type {clip(name, 40)!r}")

    def skip_malformed(self, error: BadInput) -> None:
        self.skip(f"malformed ({one_line(str(error), 100)})")

    def skip(self, reason: str) -> None:
        self.skipped[reason if reason in self.skipped or len(self.skipped) < MAX_SKIP_REASONS else "other"] += 1


def _fits(record: RawJson, shape: Any) -> bool:
    try:
        decode(record, shape)
    except BadInput:
        return False
    return True
