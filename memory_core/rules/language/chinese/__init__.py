"""How rules are stated in Chinese."""

from memory_core.rules.language.chinese.cues import CUES
from memory_core.rules.language.chinese.frames import FRAMES
from memory_core.rules.language.chinese.rewordings import REWORDINGS

__all__ = ["CUES", "FRAMES", "REWORDINGS"]
