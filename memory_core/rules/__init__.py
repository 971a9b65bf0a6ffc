"""Rules that people state in prose: finding them, and judging their survival and their breach."""

from memory_core.rules.model import Rule
from memory_core.rules.reader import find_rules
from memory_core.rules.survival import is_kept

__all__ = ["Rule", "find_rules", "is_kept"]
