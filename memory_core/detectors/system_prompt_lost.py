"""A window has no system prompt, and the one before had."""

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.story import excerpt, how_it_left
from memory_core.text import short_count
from memory_core.window.blocks import Source
from memory_core.window.timeline import Change


class SystemPromptLost(LastingDetector):
    kind = "system_prompt_lost"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._lasting: Finding | None = None

    def on_window(self, change: Change) -> None:
        if change.by_source.get(Source.SYSTEM):
            self._lasting = None
        elif self._lasting:
            self.prolong(self._lasting, change.turn)
        elif (eviction := change.eviction) and not eviction.is_rewind:
            prompt = [stay for stay in eviction.stays if stay.source is Source.SYSTEM and stay.since is not change.turn]
            if not prompt:
                return
            first, tokens = prompt[0], sum(stay.block.tokens for stay in prompt)
            knew = Evidence(
                Part.KNEW, first.since.number, "The system prompt said", excerpt(first.block.text), first.block.id
            )
            self._lasting = self.report(
                change.turn,
                "",
                Severity.CRITICAL,
                "The system prompt left the window",
                [knew, how_it_left(eviction)],
                "Keep the system prompt out of trimming (in LangChain: `trim_messages(include_system=True)`). "
                f"It costs {short_count(tokens)} tokens a turn.",
                eviction,
            )
