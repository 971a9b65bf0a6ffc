"""How rules are stated in Chinese."""

from memory_core.rules.language.chinese.cues import CUES
from memory_core.rules.language.chinese.frames import FRAMES

__all__ = ["CUES", "FRAMES"]
