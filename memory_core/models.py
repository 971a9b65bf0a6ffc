"""Window sizes and prices of models, from the genai-prices package's bundled data."""

from memory_core.events import Usage


def context_limit(model: str) -> int | None:
    return None


def cost(model: str, usage: Usage) -> float | None:
    """US dollars for one call, or None for a model with no known price."""
    return None
