"""What the user has asked lately, and what the agent has just said."""

from collections import deque
from typing import NamedTuple

from memory_core.detectors.base import Casebook, Detector
from memory_core.window.blocks import Block
from memory_core.window.timeline import Stay, Turn

_REMEMBERED = 30
_EDGE_CHARS = 3_000
# A longer message that comes again word for word was put back by the harness.
_RETYPED_CHARS = 80


class Said(NamedTuple):
    turn: int
    text: str


class Requests(Detector):
    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self.count = 0
        self.replies: deque[Said] = deque(maxlen=3)
        self._recent: deque[Said] = deque(maxlen=_REMEMBERED)
        self._long_ones: set[int] = set()

    @property
    def latest(self) -> str:
        return self._recent[-1].text if self._recent else ""

    def since(self, count: int) -> list[Said]:
        """The requests that came after there had been `count`."""
        return list(self._recent)[count - self.count :] if count < self.count else []

    def on_text(self, stay: Stay) -> None:
        block = stay.block
        if not stay.is_from_user or block.key in self._long_ones:
            return
        if len(block.text) > _RETYPED_CHARS:
            self._long_ones.add(block.key)
        self._recent.append(Said(stay.since.number, _edges(block.text)))
        self.count += 1

    def on_reply(self, block: Block, turn: Turn) -> None:
        self.replies.append(Said(turn.number, _edges(block.text)))


def _edges(text: str) -> str:
    return text if len(text) <= 2 * _EDGE_CHARS else f"{text[:_EDGE_CHARS]}\n{text[-_EDGE_CHARS:]}"
