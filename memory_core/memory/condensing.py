"""Frees tokens without giving up any line of a file as it is now."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from memory_core.actions import Hunk, Verb
from memory_core.memory import listings
from memory_core.memory.entries import Entry
from memory_core.memory.history import History

UPDATED = "[Your later edits to these lines have been applied]\n"


def condense(history: History, candidates: Container[int]) -> None:
    for entry in [e for e in history if e.number in candidates and not e.tidied and e.shows_source and not e.failed]:
        history.put(replace(_shortened(entry, listings.tidied(entry.result.text)), tidied=True))
    _fold_edits(history, candidates)
    _drop_repeats(history, candidates)


def _shortened(entry: Entry, text: str) -> Entry:
    return entry.with_result(text) if len(text) < len(entry.result.text) else entry


def _drop_repeats(history: History, candidates: Container[int]) -> None:
    """Take out of listings the passages that later entries show again."""
    # Under "" are the lines of searches and scripts, which may be any file's.
    shown_later: dict[str, set[str]] = defaultdict(set)
    for entry in [entry for entry in reversed(history) if entry.shows_source and not entry.edits]:
        paths = entry.paths or ("",)
        if entry.number in candidates:
            others = paths if entry.paths else shown_later
            repeated = set().union(*(shown_later[path] & entry.lines_shown for path in others))
            entry = _shortened(entry, listings.without_repeats(entry.result.text, repeated))
            history.put(entry)
        for path in paths:
            shown_later[path] |= entry.lines_shown


def _fold_edits(history: History, candidates: Container[int]) -> None:
    """Apply edits to the earlier reads of their files. A read is then true again, and the edit adds no line to it."""
    reads: dict[str, list[int]] = defaultdict(list)
    for entry in [entry for entry in history if entry.number in candidates]:
        if entry.edits and entry.folded is None:
            edits = [edit for edit in entry.edits if edit.verb is Verb.EDIT and edit.hunks]
            applied = [_apply(history, hunk, reads[edit.path]) for edit in edits for hunk in edit.hunks]
            history.put(replace(entry, folded=all(applied) and len(edits) == len(entry.edits)))
        elif len(entry.reads) == 1 and not entry.edits:
            reads[entry.reads[0].path].append(entry.number)


def _apply(history: History, hunk: Hunk, reads: list[int]) -> bool:
    """Only where the place is certain: a read shows it once, and has the whole file or several of its lines."""
    is_applied = False
    for read in filter(None, map(history.get, reads)):
        text = read.result.text.removeprefix(UPDATED)
        is_telling = len(listings.telling_lines(hunk.old)) > (1 if read.reads[0].lines else 0)
        if is_telling and not hunk.whole_lines and not text.startswith("{") and text.count(hunk.old) == 1:
            history.put(read.with_result(UPDATED + text.replace(hunk.old, hunk.new)))
            is_applied = True
    return is_applied
