"""A model's reply and its token usage, in any provider's form."""

from typing import Any, NamedTuple

from memory_core.events import Clearing, Usage
from memory_core.jsonio import RawJson, dumps


class Reply(NamedTuple):
    messages: list[RawJson]
    id: str = ""
    model: str = ""
    usage: Usage | None = None
    clearing: Clearing | None = None


def read_reply(response: Any, context_management: Any = None) -> Reply:
    return Reply([dumps(response)] if response else [])


def read_usage(usage: Any) -> Usage | None:
    return Usage(usage.get("prompt_tokens")) if usage else None
