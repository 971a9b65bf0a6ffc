"""Each file that the agent has read, as a fact."""

import re
from collections import defaultdict
from typing import NamedTuple

from memory_core.actions.content import file_text
from memory_core.actions.labels import describe_span
from memory_core.actions.model import CHANGING_VERBS, Action, reads_in
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.detectors.outcomes import changes_made
from memory_core.text import one_line
from memory_core.window.blocks import Source
from memory_core.window.timeline import Call, Change, Stay

_DEFINITION = re.compile(
    r"\n(?:(?:export|default|public|final|abstract|pub|async) )*"
    r"(?:def|class|function|func|fn|interface|type|struct|enum|trait) (?:\([^)\n]{0,80}\) )?(\w{1,60})"
)
_OUTLINE_CHARS = 12_000
_OUTLINE_NAMES = 6


class View(NamedTuple):
    """A result in the window that shows a file, as it was when the `order`th result arrived."""

    read: Action
    order: int


class ReadLog(Detector):
    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self.views: dict[str, dict[Stay, View]] = defaultdict(dict)
        # Counts results, so that reads and edits can be put in order.
        self.order = 0
        self.last_change = 0
        self.changed_at: dict[str, int] = {}

    def fact_of(self, path: str) -> Fact | None:
        return self.book.facts.get(self.book.make_id(FactKind.READ, path))

    def on_result(self, call: Call) -> None:
        self.order += 1
        for action in changes_made(call):
            if action.verb in CHANGING_VERBS:
                self.changed_at[action.path] = self.last_change = self.order
                self._lift(action.path, call.turn.number + 1)
        if call.result and call.result.source is Source.FILE:
            self._show(call.result, call)

    def on_window(self, change: Change) -> None:
        for stay in change.entered:
            if stay.source is Source.FILE and stay.call and not stay.left:
                self._show(stay, stay.call)
        is_rewind = change.eviction is not None and change.eviction.is_rewind
        for stay in change.left:
            for read in reads_in(stay.call.actions) if stay.source is Source.FILE and stay.call else ():
                self._hide(stay, read.path, change.turn.number, is_rewind)

    def _lift(self, path: str, turn: int) -> None:
        if (fact := self.fact_of(path)) and fact.status is Status.LOST:
            fact.move(Status.LIFTED, turn)
            self.book.put_fact(fact)

    def _show(self, stay: Stay, call: Call) -> None:
        reads = reads_in(call.actions)
        for read in reads:
            if stay in self.views[read.path]:
                continue
            self.views[read.path][stay] = View(read, self.order)
            label = one_line(read.path)
            fact_id = self.book.make_id(FactKind.READ, read.path)
            fact = self.book.facts.get(fact_id) or Fact(
                id=fact_id, kind=FactKind.READ, label=label, text="", turn=call.turn.number
            )
            outline = _outline(stay.block.text) if len(reads) == 1 else ""
            fact.text = f"{label}{describe_span(read.lines)}{outline}"
            fact.block, fact.tokens = stay.block.id, stay.block.tokens // len(reads)
            fact.move(Status.IN_VIEW, stay.since.number)
            self.book.put_fact(fact)

    def _hide(self, stay: Stay, path: str, turn: int, is_rewind: bool) -> None:
        view = self.views[path].pop(stay, None)
        if self.views[path]:
            return
        del self.views[path]
        if view and (fact := self.fact_of(path)):
            is_outdated = self.changed_at.get(path, 0) > view.order
            fact.move(Status.LIFTED if is_rewind or is_outdated else Status.LOST, turn)
            self.book.put_fact(fact)


def _outline(result: str) -> str:
    names = list(dict.fromkeys(_DEFINITION.findall(f"\n{file_text(result[:_OUTLINE_CHARS])}")))
    more = " and more" if len(names) > _OUTLINE_NAMES else ""
    return f", which defines {', '.join(names[:_OUTLINE_NAMES])}{more}" if names else ""
