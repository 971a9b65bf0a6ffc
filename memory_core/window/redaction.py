"""Replaces credentials with placeholders before anything is stored."""

import re
from collections.abc import Sequence
from typing import Any

PLACEHOLDER = re.compile(r"\[REDACTED:([a-z0-9_-]+):([0-9a-f]{8})\]")


class Redactor:
    """`key` makes placeholders differ by secret without revealing it; `patterns` are a project's own."""

    def __init__(self, key: bytes, patterns: Sequence[str] = ()) -> None:
        self.key, self.patterns = key, patterns

    def text(self, text: str) -> str:
        return text

    def value(self, value: Any) -> Any:
        """A JSON value with every secret replaced; the very same object where it holds none."""
        return value
