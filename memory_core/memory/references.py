"""What the messages in view say about the files that were read: which are still spoken of, and which are outdated."""

from functools import cached_property
from pathlib import PurePosixPath

from memory_core.actions.model import END, Action, Verb
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History

# A shorter name, such as `main` or `types`, is a common word unless its extension follows.
_DISTINCT_NAME_CHARS = 8
_RECENT_STEPS = 30


class References:
    def __init__(self, history: History) -> None:
        self._history = history
        self._last_steps: dict[str, int] = {}

    def last_step(self, path: str) -> int:
        """The last recent step at which a message, a call or an error named the file; 0 if none did."""
        if path not in self._last_steps:
            file = PurePosixPath(path)
            is_identifier = (len(file.stem) >= _DISTINCT_NAME_CHARS and not file.stem.isalpha()) or _is_camel(file.stem)
            name = file.stem if is_identifier else file.name
            self._last_steps[path] = next((step for step, text in self._recent if name in text), 0)
        return self._last_steps[path]

    @cached_property
    def outdated(self) -> set[int]:
        """The reads and writes whose every file a later entry in view shows again, or has deleted."""
        shown: dict[str, list[tuple[int, int]]] = {}
        outdated = set()
        for entry in reversed(self._history):
            spans = [(action.path, span) for action in (*entry.reads, *entry.edits) if (span := _span(action))]
            if spans and all(any(a <= first and last <= b for a, b in shown.get(p, ())) for p, (first, last) in spans):
                outdated.add(entry.number)
            elif not entry.is_cut:
                for path, span in spans:
                    shown.setdefault(path, []).append(span)
        return outdated

    @cached_property
    def _recent(self) -> list[tuple[int, str]]:
        history = self._history
        return [(entry.step, _words(entry)) for entry in reversed(history) if history.age(entry) <= _RECENT_STEPS]


def _is_camel(name: str) -> bool:
    return not name[1:].islower() and not name.isupper() and name.isalpha()


def _words(entry: Entry) -> str:
    if entry.role is Role.CALL:
        return f"{entry.block.text}\n{entry.result.text}" if entry.failed else entry.block.text
    return "" if entry.role is Role.SYSTEM else "\n".join(block.text for block in entry.blocks)


def _span(action: Action) -> tuple[int, int] | None:
    if action.verb is Verb.DELETE or action.content is not None:
        return 1, END
    if action.verb is not Verb.READ:
        return None
    return (1, END) if action.lines is None else action.lines if action.lines[0] > 0 else None
