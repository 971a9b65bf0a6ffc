"""A session's running totals, for lists and comparisons."""

import re

from memory_core import models
from memory_core.actions.effects import is_check
from memory_core.detectors.base import Casebook, Detector
from memory_core.text import one_line
from memory_core.window.timeline import Call, Change, Stay, Turn

SPARKLINE_POINTS = 64
_OPENING_CHARS = 100
_TAGGED = re.compile(r"<([\w-]+)[^>]*>.*?</\1>", re.DOTALL)


def cost_of(turn: Turn) -> float | None:
    usage = turn.details.usage
    return models.cost(turn.details.model, usage) if usage and turn.details.model else None


class Totals(Detector):
    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self.opening = ""
        self.limit: int | None = None
        self.evicted_tokens = 0
        self.compactions = 0
        self.failed_checks = 0
        self.user_interventions = 0
        # The highest turn of each stretch. Stretches double in length as the session grows.
        self.sparkline: list[int] = []
        self._stretch, self._turns = 1, 0
        self._user_has_spoken = False

    def on_text(self, stay: Stay) -> None:
        if stay.is_from_user and not self.opening:
            start = stay.block.text[:2_000]
            lines = (_TAGGED.sub("", start).strip() or start).strip().splitlines()
            self.opening = one_line(lines[0].lstrip("# ") if lines else "", _OPENING_CHARS)

    def on_result(self, call: Call) -> None:
        self.failed_checks += call.failed and any(map(is_check, call.actions))

    def on_window(self, change: Change) -> None:
        self.limit = change.turn.limit or self.limit
        if eviction := change.eviction:
            self.evicted_tokens += eviction.tokens
            self.compactions += eviction.reason == "summary"
        spoke = any(stay.is_from_user for stay in change.entered)
        # A compaction may bring the user's earlier words back.
        self.user_interventions += self._user_has_spoken and spoke and not (eviction and eviction.summaries)
        self._user_has_spoken |= spoke
        self._plot(change.turn.tokens)

    def _plot(self, tokens: int) -> None:
        if self._turns == SPARKLINE_POINTS * self._stretch:
            self.sparkline = list(map(max, self.sparkline[::2], self.sparkline[1::2]))
            self._stretch *= 2
        if self._turns % self._stretch == 0:
            self.sparkline.append(0)
        self.sparkline[-1] = max(self.sparkline[-1], tokens)
        self._turns += 1
