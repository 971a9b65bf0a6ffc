"""Input that leaves too little room for the reply."""

from collections import deque
from math import ceil

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
from memory_core.detectors.findings import Evidence, Part, Severity
from memory_core.detectors.story import name_of, plural
from memory_core.text import short_count
from memory_core.window.timeline import Change, Turn

_GROWTH_TURNS = 10
# With this little room even a window that has stopped growing may not fit its reply.
_LAST_SHARE = 0.05


class NearLimit(Condition):
    kind = "near_limit"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._sizes: deque[int] = deque(maxlen=_GROWTH_TURNS + 1)
        self._outgrown_limit = 0

    def on_window(self, change: Change) -> None:
        turn, limit = change.turn, change.turn.limit
        if change.eviction and change.eviction.reason == "summary":
            self._sizes.clear()
        self._sizes.append(turn.tokens)
        if limit and not turn.details.limit and (turn.reported or 0) > limit:
            # The provider took more than the model's usual limit, so this session has a larger one.
            self._outgrown_limit = limit
        if not limit or limit == self._outgrown_limit or limit - turn.tokens >= self.thresholds.output_reserve * limit:
            self.is_clear()
            return
        growth = (self._sizes[-1] - self._sizes[0]) / max(1, len(self._sizes) - 1)
        room = max(0, limit - turn.tokens)
        turns_left = int(room / growth) if growth > 0 else None
        is_urgent = room <= limit * _LAST_SHARE or (
            turns_left is not None and turns_left <= self.thresholds.near_limit_turns and len(self._sizes) > 2
        )
        severity = Severity.WARNING if is_urgent else Severity.INFO
        self.holds(turn, severity, lambda: self._account(turn, limit, growth, turns_left))

    def _account(self, turn: Turn, limit: int, growth: float, turns_left: int | None) -> Account:
        reserve = ceil(self.thresholds.output_reserve * limit)
        excess = turn.tokens + reserve - limit + max(0, growth) * self.thresholds.near_limit_turns
        outlook = "" if turns_left is None else f", with about {plural(turns_left, 'turn')} left"
        trend = "" if turns_left is None else f" It grows by {short_count(growth)} tokens a turn."
        caption = f"Input is {turn.tokens:,} of {limit:,} tokens, and the reply's reserve is {reserve:,}.{trend}"
        remedy = f"Free at least {short_count(excess)} tokens: compact at the next natural break"
        if largest := max(self.book.window, key=lambda stay: stay.block.tokens, default=None):
            remedy += f", or cut the largest block, {name_of(largest)} ({short_count(largest.block.tokens)} tokens)"
        title = f"The window is {turn.tokens / limit:.0%} full{outlook}"
        return Account(title, [Evidence(Part.NOTE, turn.number, caption)], f"{remedy}.")
