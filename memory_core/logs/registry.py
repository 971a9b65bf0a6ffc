"""The log formats. The first to recognise a record reads the file, so the loosest come last."""

from memory_core.logs.claude_code import ClaudeCode
from memory_core.logs.codex import Codex
from memory_core.logs.reader import Reader

READERS: tuple[type[Reader], ...] = (
    ClaudeCode,
    Codex,
)
