"""One block's full text, with its edits as diffs."""

import difflib
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from dashboard.agent_sessions.models import Session, Stay
from dashboard.agent_sessions.reading import PlacedBlock
from dashboard.search.excerpts import Piece, highlight, needles_of
from memory_core.actions import Hunk, Interpreter
from memory_core.jsonio import dumps
from memory_core.window.blocks import Kind, Mark
from memory_core.window.calls import arguments_of

# A browser lays out this much at once. The rest is a download.
MAX_SHOWN_CHARS = 300_000
MAX_DIFF_LINES = 5_000
# Matching lines takes quadratic time, so a longer hunk is shown as all removed and then all added.
_MAX_MATCHED_LINES = 1_000
_SHOWN_STAYS = 20


class Line(NamedTuple):
    sign: str
    text: str


class Diff(NamedTuple):
    heading: str
    lines: list[Line]


class BlockView:
    def __init__(self, session: Session, placed: PlacedBlock, query: str) -> None:
        self._session, self.placed, self._needles = session, placed, needles_of(query)
        self._block = placed.block
        self.is_cut = len(self._block.text) > MAX_SHOWN_CHARS
        self.is_sealed = self._block.mark is Mark.SEALED

    @cached_property
    def stays(self) -> list[Stay]:
        return list(self._session.stays.filter(key=self._block.key)[:_SHOWN_STAYS])

    @property
    def fields(self) -> list[tuple[str, list[Piece]]]:
        """A call's arguments one by one, so that code reads as code. Any other text is one field with no name."""
        if self._block.kind is not Kind.CALL or self.is_cut:
            return [("", highlight(self._block.text[:MAX_SHOWN_CHARS], self._needles))]
        return [
            (name, highlight(value if isinstance(value, str) else dumps(value).decode(), self._needles))
            for name, value in arguments_of(self._block).items()
        ]

    @cached_property
    def diffs(self) -> list[Diff]:
        if self._block.kind is not Kind.CALL or self.is_cut:
            return []
        diffs = []
        for action in Interpreter(self._session.project.tools).actions(self._block.name, arguments_of(self._block)):
            hunks = action.hunks or ([Hunk("", action.content)] if action.content else [])
            if lines := list(islice((line for hunk in hunks for line in _lines(hunk)), MAX_DIFF_LINES)):
                diffs.append(Diff(f"{action.verb} {action.path}", lines[1:]))
        return diffs


def _lines(hunk: Hunk) -> Iterator[Line]:
    """Opens with a separator."""
    old, new = hunk.old.splitlines(), hunk.new.splitlines()
    steps = [("replace", 0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= _MAX_MATCHED_LINES:
        steps = list(difflib.SequenceMatcher(None, old, new).get_opcodes())
    yield Line("⋯", "")
    for step, old_start, old_end, new_start, new_end in steps:
        yield from (Line(" " if step == "equal" else "-", text) for text in old[old_start:old_end])
        if step != "equal":
            yield from (Line("+", text) for text in new[new_start:new_end])
