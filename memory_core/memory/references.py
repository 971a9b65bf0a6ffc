"""Which files the recent messages speak of."""

from pathlib import PurePosixPath

from memory_core.memory import listings
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History

_RECENT_STEPS = 30


class References:
    def __init__(self, history: History) -> None:
        recent = (e for e in reversed(history) if history.age(e) <= _RECENT_STEPS and e.role is not Role.SYSTEM)
        self._recent = [(entry.step, _words(entry)) for entry in recent]
        self._last_steps: dict[str, int] = {}

    def last_step(self, path: str) -> int:
        """The last recent step at which a message, a call or an error named the file; 0 if none did."""
        if path not in self._last_steps:
            file = PurePosixPath(path)
            # `OrderService` stands for its file; `main` or `types` does so only with its extension.
            name = file.stem if listings.identifiers(file.stem) else file.name
            self._last_steps[path] = next((step for step, text in self._recent if name in text), 0)
        return self._last_steps[path]


def _words(entry: Entry) -> str:
    shown = entry.blocks if entry.failed else [piece.block for piece in entry.said]
    return "\n".join(block.text for block in shown)
