"""A version names what its holder has seen: a file's content, and which lines of it."""

import hashlib
import re
from typing import NamedTuple

from memory_core.errors import BadInput

_VERSION = re.compile(r"([0-9a-f]{16})(?::(\d{1,9})-(\d{1,9}))?")


class Lines(NamedTuple):
    """From 1, both ends included."""

    first: int
    last: int

    @classmethod
    def within(cls, total: int, first: int | None, last: int | None) -> "Lines":
        first = 1 if first is None else first
        if first < 1 or first > max(total, 1):
            raise BadInput(f"the file has {total} lines, counted from 1", "start_line")
        if last is not None and last < first:
            raise BadInput("it is before start_line", "end_line")
        return cls(first, total if last is None else min(last, total))


class Version(NamedTuple):
    digest: str
    # None for the whole file.
    lines: Lines | None = None

    @classmethod
    def of(cls, data: bytes, lines: Lines | None = None) -> "Version":
        return cls(hashlib.sha256(data).hexdigest()[:16], lines)

    @classmethod
    def parse(cls, text: str | None) -> "Version":
        """Anything but a whole version, such as the few characters in a fingerprint, matches no content."""
        found = _VERSION.fullmatch(text or "")
        if not found:
            return cls("")
        return cls(found[1], Lines(int(found[2]), int(found[3])) if found[2] else None)

    def covers(self, other: "Version") -> bool:
        if self.digest != other.digest or self.lines is None:
            return self.digest == other.digest
        return other.lines is not None and self.lines.first <= other.lines.first and other.lines.last <= self.lines.last

    def __str__(self) -> str:
        return f"{self.digest}:{self.lines.first}-{self.lines.last}" if self.lines else self.digest
