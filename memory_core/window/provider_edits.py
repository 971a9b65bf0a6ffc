"""The window that the model saw, where the provider compacts or clears the request on its own side."""

from dataclasses import replace
from itertools import takewhile

from memory_core.events import Clearing
from memory_core.window.blocks import Block, Kind, Mark, Message, Slot
from memory_core.window.tokens import count_block

_CLEARED = {Kind.RESULT: "[tool result cleared by the provider]", Kind.CALL: "{}"}


class ProviderEdits:
    """An edited message keeps the digest and `stored_id` of the one that was sent."""

    def __init__(self) -> None:
        self._previous: set[Message] = set()
        self._compactions: set[Message] = set()
        self._edited: dict[tuple[Message, tuple[int, ...]], Message] = {}

    def apply(self, window: list[Message], clearing: Clearing | None) -> list[Message]:
        """The same object comes back for an unchanged message from turn to turn."""
        present = set(window)
        self._compactions &= present
        self._compactions.update(new for new in present - self._previous if self._supersedes(new, present))
        self._previous = present
        if self._compactions:
            window = self._from_last_compaction(window)
        return self._cleared(window, clearing) if clearing else window

    def _supersedes(self, message: Message, present: set[Message]) -> bool:
        """A sealed summary that is added to an untouched history stands for it.

        Where the sender rebuilt the window around the summary, what it kept is in view.
        """
        if any(block.supersedes for block in message.blocks):
            return True
        if not any(block.mark is Mark.SEALED for block in message.blocks):
            return False
        history = [earlier for earlier in self._previous if not _is_standing(earlier)]
        return len(history) > 1 and present.issuperset(history)

    def _from_last_compaction(self, window: list[Message]) -> list[Message]:
        last = next(index for index in reversed(range(len(window))) if window[index] in self._compactions)
        return [*takewhile(_is_standing, window[:last]), *window[last:]]

    def _cleared(self, window: list[Message], clearing: Clearing) -> list[Message]:
        places = _places_cleared(window, clearing)
        wanted = {index: (window[index], tuple(sorted(blocks))) for index, blocks in places.items()}
        self._edited = {key: self._edited.get(key) or _blanked(*key) for key in wanted.values()}
        return [self._edited[wanted[index]] if index in wanted else message for index, message in enumerate(window)]


def _is_standing(message: Message) -> bool:
    return message.slot is not Slot.MESSAGE or all(block.role == "system" for block in message.blocks)


def _places_cleared(window: list[Message], clearing: Clearing) -> dict[int, list[int]]:
    """For each message that loses something, the places of those blocks. A result's images go with it."""
    places: dict[int, list[int]] = {}
    calls: dict[str, tuple[int, int, str]] = {}
    remaining = clearing.results
    for index, message in enumerate(window):
        if not remaining:
            break
        clearing_result = False
        for place, block in enumerate(message.blocks):
            if block.kind is Kind.CALL:
                calls[block.call_id] = index, place, block.name
            elif block.kind is Kind.RESULT:
                call = calls.pop(block.call_id, None)
                clearing_result = remaining > 0 and not (call and call[2] in clearing.exclude_tools)
                remaining -= clearing_result
                if clearing_result and call and clearing.inputs:
                    places.setdefault(call[0], []).append(call[1])
            if clearing_result and block.role == "tool":
                places.setdefault(index, []).append(place)
    return places


def _blanked(message: Message, places: tuple[int, ...]) -> Message:
    cleared = set(places)
    blocks = [
        _stand_in(block) if place in cleared else block
        for place, block in enumerate(message.blocks)
        if place not in cleared or block.kind in _CLEARED
    ]
    return replace(message, blocks=tuple(blocks))


def _stand_in(block: Block) -> Block:
    blank = Block(block.kind, block.role, _CLEARED[block.kind], block.call_id, block.name, block.failed)
    blank.tokens = count_block(blank)
    return blank
