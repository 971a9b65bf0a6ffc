"""Fits tiktoken's counts to the provider's, as `reported = scale x counted + unlogged`."""

from collections import Counter
from collections.abc import Mapping

from memory_core.window.blocks import Source
from memory_core.window.timeline import Change

UNLOGGED = "unlogged"
SOURCES = (*map(str, Source), UNLOGGED)

# Tokenisers differ by less than this. Growth beyond it is something unseen, such as unlogged thinking.
_SCALE_RANGE = (1.0, 2.0)


class Calibration:
    """The scale is the median ratio of reported to counted growth, weighted by growth: odd turns do not move it."""

    def __init__(self) -> None:
        self._weights: Counter[float] = Counter()

    def observe(self, change: Change) -> None:
        turn, previous = change.turn, change.previous
        if not previous or change.left or turn.reported is None or previous.reported is None:
            return
        if (growth := turn.counted - previous.counted) > 0:
            low, high = _SCALE_RANGE
            self._weights[round(min(max((turn.reported - previous.reported) / growth, low), high), 2)] += growth

    @property
    def scale(self) -> float:
        remaining = self._weights.total() / 2
        for ratio, weight in sorted(self._weights.items()):
            remaining -= weight
            if remaining <= 0:
                return ratio
        return 1.0


def calibrate(counted: Mapping[str, int] | Mapping[Source, int], reported: int | None, scale: float) -> dict[str, int]:
    """Tokens for every source. They sum to `reported`, or to the plain count where there is no report."""
    shares = dict.fromkeys(SOURCES, 0) | {str(source): tokens for source, tokens in counted.items()}
    total = sum(shares.values())
    if reported is None:
        return shares
    seen = min(reported, round(total * scale))
    if total:
        shares = {source: tokens * seen // total for source, tokens in shares.items()}
        shares[max(shares, key=shares.__getitem__)] += seen - sum(shares.values())
    return shares | {UNLOGGED: reported - seen}
