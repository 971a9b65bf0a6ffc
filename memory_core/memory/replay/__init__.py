"""What if: plays a recorded session through another policy and budget. The model is not run again."""

from memory_core.memory.replay.advice import recommend
from memory_core.memory.replay.player import replay
from memory_core.memory.replay.recording import Recording, record, record_log
from memory_core.memory.replay.results import CAVEAT, Outcome, Recommendation, Replay

__all__ = ["CAVEAT", "Outcome", "Recommendation", "Recording", "Replay", "recommend", "record", "record_log", "replay"]
