"""What an evicted entry leaves behind. Texts are redacted before they are shortened: half a secret goes unseen."""

from collections.abc import Callable

from memory_core.actions import Action, Effect, Hunk
from memory_core.actions.model import END
from memory_core.detectors.edits.swaps import swaps_between
from memory_core.detectors.edits.wording import bare_record
from memory_core.memory.entries import Entry
from memory_core.memory.notes import Note, Section, note
from memory_core.text import one_line

Redact = Callable[[str], str]

# Shorter than the context server's versions, so that a fingerprint can never earn a CACHE_HIT for content that is gone.
VERSION_CHARS = 6
_CHANGE_CHARS = 70


def traces_of(entry: Entry, redact: Redact) -> list[Note]:
    """A fingerprint for each file that the entry read, and a record of each edit and each outside effect."""
    reads = [note(Section.READS, fingerprint(entry, read, redact), subject=read.path) for read in entry.reads]
    deeds = [(edit_record(edit, redact), redact(bare_record(edit))) for edit in entry.edits]
    if not entry.failed and any(action.effect is Effect.SIDE_EFFECT for action in entry.actions):
        deeds.append((f"Ran {entry.block.name} {one_line(redact(entry.block.text), 2 * _CHANGE_CHARS)}", ""))
    return [*reads, *(note(Section.EDITS, deed, order=entry.number, brief=brief) for deed, brief in deeds)]


def fingerprint(entry: Entry, read: Action, redact: Redact) -> str:
    """Path, version and where to fetch it."""
    first, last = read.lines or (0, 0)
    lines = f" lines {first}-{'' if last == END else last}" if first > 0 else ""
    return one_line(redact(f"{read.path}{lines} (was #{entry.version[:VERSION_CHARS]}; {entry.block.name})"), 300)


def edit_record(edit: Action, redact: Redact) -> str:
    changes = [change for hunk in edit.hunks for change in _changes(hunk, redact)]
    if not changes:
        return redact(bare_record(edit))
    first = next((change for change in changes if "`import " not in change), changes[0])
    more = f" (+{len(changes) - 1} more)" if len(changes) > 1 else ""
    return f"Edited {one_line(redact(edit.path), 300)}: {first}{more}"


def _changes(hunk: Hunk, redact: Redact) -> list[str]:
    swaps = swaps_between(redact(hunk.old), redact(hunk.new))
    pairs = [(one_line(swap.old, _CHANGE_CHARS), one_line(swap.new, _CHANGE_CHARS)) for swap in swaps]
    return [
        f"replaced `{old}` with `{new}`" if old and new else f"added `{new}`" if new else f"removed `{old}`"
        for old, new in pairs
    ]
