"""Token usage, as each provider reports it."""

from typing import Any

from memory_core.errors import BadInput
from memory_core.events import Usage
from memory_core.formats.content import json_type
from memory_core.jsonio import Json
from memory_core.limits import MAX_TOKENS

# The names of each figure, in order of preference. A dot leads into an object.
_INPUT = ("prompt_tokens", "promptTokenCount", "prompt_token_count", "input_tokens", "input")
_OUTPUT = ("completion_tokens", "candidatesTokenCount", "candidates_token_count", "output_tokens", "output")
_THOUGHTS = ("thoughtsTokenCount", "thoughts_token_count")
_CACHE_READ = (
    "cache_read_input_tokens",
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "input_token_details.cache_read",
    "cachedContentTokenCount",
    "cached_content_token_count",
    "prompt_cache_hit_tokens",
    "cached_input_tokens",
    "cache_read",
)
_CACHE_WRITE = (
    "cache_creation_input_tokens",
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "input_token_details.cache_creation",
    "cache_write",
)
_ANTHROPIC = ("cache_read_input_tokens", "cache_creation_input_tokens")


def read_usage(usage: Any, field: str = "usage") -> Usage | None:
    if usage is None:
        return None
    if not isinstance(usage, dict):
        raise BadInput(f"expected an object, got {json_type(usage)}", field)
    sized = _last_sampling(usage)
    prompt, read, write = (_figure(sized, names, field) for names in (_INPUT, _CACHE_READ, _CACHE_WRITE))
    if sized.get("prompt_tokens") is None and "input_tokens" in sized and any(name in sized for name in _ANTHROPIC):
        prompt += read + write
    return usage_of(prompt, _figure(usage, _OUTPUT, field) + _figure(usage, _THOUGHTS, field), read, write)


def usage_of(prompt: int, output: int, read: int, write: int) -> Usage | None:
    """From a prompt figure that should include the cached tokens. Some proxies for Anthropic leave them out."""
    if prompt < read + write:
        prompt += write if prompt >= read else read + write
    # No request is empty: zero is how a stream or a proxy says that it does not know.
    return Usage(min(prompt, MAX_TOKENS) or None, min(output, MAX_TOKENS), read, write) if prompt or output else None


def _last_sampling(usage: Json) -> Json:
    """Where the provider ran the model several times for one request, the last run sizes the window."""
    iterations = usage.get("iterations")
    runs = [run for run in iterations if isinstance(run, dict)] if isinstance(iterations, list) else []
    return next((run for run in reversed(runs) if run.get("type") in ("message", "fallback_message")), usage)


def _figure(usage: Json, names: tuple[str, ...], field: str) -> int:
    for name in names:
        outer, _, inner = name.partition(".")
        value = usage.get(outer)
        if inner:
            value = value.get(inner) if isinstance(value, dict) else None
        if value is None:
            continue
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_TOKENS or value % 1:
            raise BadInput(f"expected a whole number from 0 to {MAX_TOKENS:,}", f"{field}.{name}")
        if value:
            return int(value)
    return 0
