"""How rules are stated in English. The first frame that yields a rule wins."""

from memory_core.rules.language.english.bans import BANS, RIDERS
from memory_core.rules.language.english.choices import CHOICES, DUTIES
from memory_core.rules.language.english.cues import CUES
from memory_core.rules.language.english.gates import GATES
from memory_core.rules.language.english.loose import LOOSE
from memory_core.rules.language.english.recastings import RECASTINGS
from memory_core.rules.language.english.rewordings import REWORDINGS
from memory_core.rules.language.english.verdicts import VERDICTS

__all__ = ["CUES", "FRAMES", "RECASTINGS", "REWORDINGS"]

FRAMES = (*GATES, *BANS, *CHOICES, *DUTIES, *LOOSE, *VERDICTS, *RIDERS)
