"""What an evicted entry leaves behind. Texts are redacted before they are shortened: half a secret goes unseen."""

from collections.abc import Callable

from memory_core.actions.model import Action, Hunk, Verb
from memory_core.memory.entries import Entry
from memory_core.memory.notes import Note, Section, note
from memory_core.text import one_line

Redact = Callable[[str], str]

# Shorter than the context server's versions, so that a fingerprint can never earn a CACHE_HIT for content that is gone.
VERSION_CHARS = 6
_CHANGE_CHARS = 70


def traces_of(entry: Entry, redact: Redact) -> list[Note]:
    """A fingerprint for each file that the entry read, and a record of each edit that it made."""
    reads = [note(Section.READS, fingerprint(entry, read, redact), f"{read.path}:{read.lines}") for read in entry.reads]
    return [*reads, *(note(Section.EDITS, edit_record(edit, redact)) for edit in entry.edits)]


def fingerprint(entry: Entry, read: Action, redact: Redact) -> str:
    """Path, version and where to fetch it."""
    lines = f" lines {read.lines[0]}-{read.lines[1]}" if read.lines else ""
    return redact(f"{read.path}{lines} (was #{entry.version[:VERSION_CHARS]}; fetch with {entry.block.name})")


def edit_record(edit: Action, redact: Redact) -> str:
    path = redact(edit.path)
    if edit.verb is Verb.DELETE:
        return f"Deleted {path}"
    if not edit.hunks:
        return f"{'Wrote' if edit.verb is Verb.WRITE else 'Edited'} {path}"
    more = f", and {len(edit.hunks) - 1} more" if len(edit.hunks) > 1 else ""
    return f"Edited {path}: {_change(edit.hunks[0], redact)}{more}"


def _change(hunk: Hunk, redact: Redact) -> str:
    old, new = ([line.strip() for line in redact(text).splitlines()] for text in (hunk.old, hunk.new))
    removed, added = _first_not_in(old, new), _first_not_in(new, old)
    if removed and added:
        return f"replaced `{removed}` with `{added}`"
    if removed or added:
        return f"removed `{removed}`" if removed else f"added `{added}`"
    return "changed the layout"


def _first_not_in(lines: list[str], others: list[str]) -> str:
    known = {"", *others}
    return one_line(next((line for line in lines if line not in known), ""), _CHANGE_CHARS)
