"""What the scripted agent can tell from its window. It has no other memory."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_core.jsonio import Json, loads
from memory_core.memory.listings import EDITED_SINCE

READ_TOOLS = ("read_file", "get_file_content")
WRITE_TOOLS = ("write_file", "edit_file", "update_file")


class Exchange(NamedTuple):
    tool: str
    arguments: Json
    result: str


class File(NamedTuple):
    path: str
    text: str
    version: str


class View:
    def __init__(self, messages: Sequence[Json]) -> None:
        self.said = [message["content"] for message in messages if message["role"] == "user"]
        results = {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}
        self.exchanges = [
            Exchange(call["function"]["name"], loads(call["function"]["arguments"].encode()), results[call["id"]])
            for message in messages
            for call in message.get("tool_calls", ())
        ]

    def was_told(self, words: str) -> bool:
        return any(words in text for text in self.said)

    def has_changed(self, path: str) -> bool:
        """Its own edit is in view, or a record of it is."""
        in_view = any(e.tool in WRITE_TOOLS and e.arguments["path"] == path for e in self.exchanges)
        return in_view or self.was_told(f"Edited {path}") or self.was_told(f"Wrote {path}")

    def file(self, path: str) -> File | None:
        """The file as it is now, where a whole read with no later change is in view."""
        last = next((e for e in reversed(self.exchanges) if e.arguments.get("path") == path), None)
        if not last or last.tool not in READ_TOOLS or "[Cut from " in last.result or EDITED_SINCE in last.result:
            return None
        if last.tool == "read_file":
            return File(path, last.result, "")
        answer = loads(last.result.encode())
        return File(path, answer["content"], answer["version"])

    def has_read(self, path: str) -> bool:
        return any(e.tool in READ_TOOLS and e.arguments["path"] == path for e in self.exchanges)

    def asked_for(self) -> list[str]:
        """The controllers that the user's latest request names."""
        requests = (re.findall(r"\b(\w+)Controller\b(?!\.java)", text) for text in reversed(self.said))
        return next(filter(None, requests), [])

    def test_log(self) -> str | None:
        """The latest test run, unless something has been changed since."""
        last = next((e for e in reversed(self.exchanges) if e.tool in ("run_command", *WRITE_TOOLS)), None)
        return last.result if last and last.tool == "run_command" else None

    def last_change(self) -> str:
        return next((e.arguments["path"] for e in reversed(self.exchanges) if e.tool in WRITE_TOOLS), "")
