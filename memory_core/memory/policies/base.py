"""What a policy is given, and what it has to do."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import ClassVar

from memory_core.errors import BadInput
from memory_core.memory.cutting import Cutting
from memory_core.memory.entries import Entry
from memory_core.memory.history import History
from memory_core.memory.records import traces_of


class Policy:
    """Chooses what leaves. It keeps no state, and the engine holds the budget, the pairs and the anchors for it."""

    name: ClassVar[str]
    # What its evictions are called in reports.
    reason: ClassVar[str]
    # How long results are cut as they arrive, unless the caller says otherwise.
    cutting: ClassVar[Cutting | None] = Cutting()
    # The share of the budget for fingerprints and edit records; 0 to leave none.
    notes_share: ClassVar[float] = 0.06

    # The share of its limits that a window is brought down to, once it is over them.
    down_to: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.down_to <= 1:
            raise BadInput("must be above 0 and at most 1", "down_to")

    def pins(self, history: History) -> Iterable[Entry]:
        """What must stay, besides the system prompt, the anchors and what the user has just said."""
        return ()

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        """The window is over its limits: evict or shorten some of `candidates`, which are in order."""
        raise NotImplementedError

    def evict(self, history: History, entry: Entry) -> None:
        history.evict([entry])
        if self.notes_share:
            history.note(traces_of(entry, history.redact), self.notes_share)

    def evict_oldest(self, history: History, candidates: Sequence[Entry], down_to: float = 1.0) -> None:
        """Evict whole messages from the front, until the window takes at most `down_to` of its limits."""
        for _, entries in groupby(candidates, lambda entry: entry.message):
            if not history.over(down_to):
                return
            for entry in entries:
                self.evict(history, entry)
