"""The messages that readers build, and who wrote the text in the user's role."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from memory_core import limits
from memory_core.events import Usage
from memory_core.formats.usage import usage_of
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Mark

Count = float | None
Content = str | list[Json]

_OPENING_TAG = re.compile(r"\s*<([\w-]{1,60})[ >]")


def message(role: str, content: Any, mark: Mark = Mark.NONE) -> Json:
    return {"role": role, "content": content} | ({"lapse": {"mark": mark.value}} if mark else {})


def summary(text: str, after_turn: int) -> Json:
    """Without a text it is sealed, and names its turn so that two such summaries are never the same message."""
    if text.strip():
        return message("user", text, Mark.SUMMARY)
    return message("user", f"[A summary up to turn {after_turn}, which the log does not show]", Mark.SEALED)


def by_author(parts: Iterable[tuple[Json, Mark]]) -> list[Json]:
    """One user message for each run of parts with the same mark."""
    return [message("user", [part for part, _ in run], mark) for mark, run in groupby(parts, itemgetter(1))]


def tool_call(call_id: str, name: str, arguments: Any) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": as_text(arguments)}}


def reply(content: Any, calls: list[Json], thinking: str | None = None) -> Json:
    extras = {"tool_calls": calls, "reasoning_content": thinking}
    return message("assistant", content or None) | {key: value for key, value in extras.items() if value}


def tool_result(call_id: str, content: Any, failed: bool | None = None) -> Json:
    result = {"role": "tool", "tool_call_id": call_id, "content": content or ""}
    return result if failed is None else result | {"lapse": {"failed": failed}}


def text_call(content: Any, call_id: str, name: str, arguments: Json) -> Json:
    """A reply whose call is written in its text."""
    return message("assistant", content) | {"lapse": {"call": {"id": call_id, "name": name, "arguments": arguments}}}


def text_result(content: Any, call_id: str, failed: bool | None = None) -> Json:
    outcome = {} if failed is None else {"failed": failed}
    return message("user", content) | {"lapse": {"result_of": call_id, **outcome}}


def usage(prompt: Count, output: Count = 0, cache_read: Count = 0, cache_write: Count = 0) -> Usage | None:
    """`prompt` includes the cached tokens. Agents log zero, and even less, for what they do not know."""
    counts = [int(min(max(count or 0, 0), limits.MAX_TOKENS)) for count in (prompt, output, cache_read, cache_write)]
    return usage_of(*counts) if counts[0] else None


def with_images(text: str, urls: list[Any]) -> Content:
    images: list[Json] = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"type": "text", "text": text}, *images] if images else text


def text_of(content: Any) -> str:
    """The text of a string, a part, or a list of either."""
    items = content if isinstance(content, list) else [content]
    texts = (item.get("text", item.get("content")) if isinstance(item, dict) else item for item in items)
    return "\n".join(text for text in texts if isinstance(text, str))


def split_tagged(text: str, marks: Mapping[str, Mark]) -> Iterator[tuple[str, Mark]]:
    """The elements that a harness put before the user's words, each with its tag's mark, and then those words."""
    start = 0
    while (opening := _OPENING_TAG.match(text, start)) and opening[1] in marks:
        closing = f"</{opening[1]}>"
        found = text.find(closing, opening.end())
        end = len(text) if found < 0 else found + len(closing)
        yield text[start:end], marks[opening[1]]
        start = end
    if text[start:].strip():
        yield text[start:], Mark.NONE
