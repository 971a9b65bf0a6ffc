"""The window shows a file as it was, and no longer shows the edit that changed it."""

from collections import defaultdict

from memory_core.actions.content import file_text
from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.edits import wording
from memory_core.detectors.edits.log import EditLog
from memory_core.detectors.edits.model import Edit, Spot
from memory_core.detectors.fetches.reads import ReadLog, View
from memory_core.detectors.findings import Evidence, Finding, Part, Severity, Status
from memory_core.detectors.story import Loss, excerpt
from memory_core.text import short_count
from memory_core.window.timeline import Change, Stay, Turn
from memory_core.window.tokens import count_text

_MAX_SPOTS = 20


class StaleRead(LastingDetector):
    """One finding for each file, which lasts until the old copy leaves or the file is seen as it is."""

    kind = "stale_read"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._reads, self._edits = book.shared(ReadLog), book.shared(EditLog)
        self._stale: dict[str, dict[Edit, Stay]] = defaultdict(dict)
        self._findings: dict[str, Finding] = {}

    def on_window(self, change: Change) -> None:
        for edit in self._edits.moved:
            if edit.status is Status.LOST and (copy := self._old_copy(edit)):
                self._stale[edit.path][edit] = copy
        for path, copies in list(self._stale.items()):
            self._stale[path] = copies = {edit: copy for edit, copy in copies.items() if self._misleads(edit, copy)}
            if not copies:
                del self._stale[path]
                self._findings.pop(path, None)
            elif path in self._findings:
                self.prolong(self._findings[path], change.turn)
            elif loss := (edit := next(iter(copies))).loss:
                self._findings[path] = self._raise(change.turn, edit, copies[edit], loss)

    def _views(self, edit: Edit) -> dict[Stay, View]:
        return self._reads.views.get(edit.path, {})

    def _old_copy(self, edit: Edit) -> Stay | None:
        earlier = (
            stay for stay, view in self._views(edit).items() if view.order < edit.order and _shows(stay, view, edit)
        )
        return next(earlier, None)

    def _misleads(self, edit: Edit, copy: Stay) -> bool:
        views = self._views(edit)
        if edit.status is not Status.LOST or copy not in views:
            return False
        newer = [(stay, view) for stay, view in views.items() if view.order > edit.order]
        if any(_covers(view, views[copy]) or _shows_made(stay, edit) for stay, view in newer):
            return False
        later_edits = self._edits.files[edit.path].edits
        return not any(later.in_view and later.is_rewrite and later.order > edit.order for later in later_edits)

    def _raise(self, turn: Turn, edit: Edit, copy: Stay, loss: Loss) -> Finding:
        fact, block = edit.fact, copy.block
        changed = wording.diff(edit.spots) or edit.evidence.excerpt
        evidence = [
            Evidence(Part.KNEW, fact.turn, edit.evidence.caption, changed, edit.evidence.block),
            loss.evidence,
            Evidence(Part.NOTE, copy.since.number, "This older copy is still in view", excerpt(block.text), block.id),
        ]
        remedy = (
            f"Drop a read when its file changes (this frees {short_count(block.tokens)} tokens), or keep a record "
            f"of the edit beside it ({count_text(fact.text)} tokens).{loss.advice}"
        )
        title = f"The window shows {fact.label} as it was before a forgotten edit"
        details = {"tokens": block.tokens, "path": edit.path, "fact": fact.id}
        return self.report(turn, edit.path, Severity.WARNING, title, evidence, remedy, loss.cause, **details)


def _shows(stay: Stay, view: View, edit: Edit) -> bool:
    """Whether a read shows the place that the edit changed."""
    if view.read.lines is None:
        return True
    text = _plain(stay)
    return any(_old_line(spot) in text for spot in edit.spots[:_MAX_SPOTS] if _old_line(spot))


def _old_line(spot: Spot) -> str:
    return spot.was or next((line for line in spot.place.above if line not in spot.run.added), "")


def _shows_made(stay: Stay, edit: Edit) -> bool:
    return any(spot.now and spot.now in _plain(stay) for spot in edit.spots[:1])


def _covers(newer: View, older: View) -> bool:
    new, old = newer.read.lines, older.read.lines
    return new is None or (old is not None and new[0] <= old[0] and old[1] <= new[1])


def _plain(stay: Stay) -> str:
    return " ".join(file_text(stay.block.text).split())
