"""Window sizes and prices of models, from the genai-prices package's bundled data."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from statistics import median_low
from typing import TYPE_CHECKING

from memory_core.events import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

# Claude Code's name for a model that is run with its long window.
_LONG_WINDOW = "[1m]"
_ROUTE = re.compile(r"^(?:.*[/:](?=[a-z]{1,20}[-\d]))?(?:(?:[a-z]+\.)?anthropic\.)?")


@lru_cache(maxsize=1024)
def context_limit(model: str) -> int | None:
    """The maker's figure, or else the middle one of those that the model's hosts give."""
    if model.lower().endswith(_LONG_WINDOW):
        return 1_000_000
    if (own := _listing(model)) is None:
        return None
    if own.context_window:
        return own.context_window
    windows = [listing.context_window for listing in _listings(model) if listing.context_window]
    return median_low(windows) if windows else None


def cost(model: str, usage: Usage) -> float | None:
    """US dollars for one call at today's list price, or None for a model with no known price."""
    if (listing := _listing(model)) is None:
        return None
    from genai_prices import Usage as PricedUsage

    priced = PricedUsage(
        input_tokens=max(usage.input or 0, usage.cache_read + usage.cache_write),
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    return float(listing.get_prices(datetime.now(UTC)).calc_price(priced)["total_price"])


@lru_cache(maxsize=1024)
def _listing(model: str) -> "ModelInfo | None":
    return next(_listings(model), None) if model else None


def _listings(model: str) -> Iterator["ModelInfo"]:
    """The maker's listing comes first. The data takes a while to load, so that waits until a model is named."""
    from genai_prices.data import providers

    full = model.lower().removesuffix(_LONG_WINDOW)
    bare = _ROUTE.sub("", full, count=1)
    makers = [provider for provider in providers if provider.model_match and provider.model_match.is_match(bare)]
    for provider in (*makers[:1], *providers):
        names = dict.fromkeys((bare, full, *(f"{maker.id}/{bare}" for maker in makers[:1])))
        if listing := next(filter(None, map(provider.find_model, names)), None):
            yield listing
