"""A miss is a successful edit of lines that the agent had seen, and that were not all in the window at its turn."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from memory_core.actions import Action
from memory_core.actions.results import took_effect
from memory_core.errors import BadInput
from memory_core.jsonio import loads
from memory_core.window.blocks import Block, Kind
from memory_core.window.calls import arguments_of
from memory_core.window.timeline import Call, Stay

# A line such as `}` or `else:` says nothing about whether its file is in view.
_TRIVIAL = re.compile(r".{0,7}|\W*")


class Edit(NamedTuple):
    path: str
    # The lines that it replaced or matched, apart from trivial ones.
    lines: tuple[str, ...]


def edits_of(call: Call) -> Iterator[Edit]:
    """One for each file in which the call changed lines."""
    if call.inherited or call.result is None:
        return
    for action in call.actions:
        lines = _needed_lines(action)
        if lines and took_effect(action, call.actions, call.failed, call.output or ""):
            yield Edit(action.path, lines)


def _needed_lines(action: Action) -> tuple[str, ...]:
    lines = (line.strip() for hunk in action.hunks for line in hunk.old.split("\n"))
    return tuple(dict.fromkeys(line for line in lines if not _TRIVIAL.fullmatch(line)))


def shown_text(block: Block, actions: Sequence[Action] = ()) -> str:
    """A block's text with its escapes undone, so that a line is found in it whatever the tool's format."""
    if block.kind is Kind.CALL:
        written = [text for a in actions for text in (a.content or "", *(t for h in a.hunks for t in (h.old, h.new)))]
        return "\n".join([*_strings(arguments_of(block)), *written])
    if block.kind is Kind.RESULT and block.text.startswith(("{", "[")):
        try:
            return "\n".join([block.text, *_strings(loads(block.text.encode()))])
        except BadInput:
            pass
    return block.text


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item


class Sight:
    """All that the agent has seen, in order."""

    def __init__(self) -> None:
        self._stays: list[Stay] = []
        self._texts: dict[int, str] = {}
        self._latest: dict[tuple[str, int], int] = {}

    def __len__(self) -> int:
        return len(self._stays)

    def add(self, stay: Stay) -> None:
        self._stays.append(stay)
        self._texts[stay.block.key] = shown_text(stay.block, stay.call.actions if stay.call else ())

    def text(self, block: Block) -> str:
        return self._texts.get(block.key, block.text)

    def to_reload(self, edit: Edit, window: Iterable[Block], seen: int) -> tuple[int, list[Stay]]:
        """How many lines are missing, of those in the first `seen` blocks, and the latest blocks that hold them."""
        shown = "\n".join(map(self.text, window))
        holders = {line: self._holder(line, seen) for line in edit.lines if line not in shown}
        missing = {line: place for line, place in holders.items() if place >= 0}
        count, stays = len(missing), []
        while missing:
            # The block that is needed for the line seen longest ago often holds the others too.
            stays.append(self._stays[min(missing.values())])
            text = self.text(stays[-1].block)
            missing = {line: place for line, place in missing.items() if line not in text}
        return count, stays

    def _holder(self, line: str, seen: int) -> int:
        if (line, seen) not in self._latest:
            places = range(seen - 1, -1, -1)
            self._latest[line, seen] = next((p for p in places if line in self._texts[self._stays[p].block.key]), -1)
        return self._latest[line, seen]
