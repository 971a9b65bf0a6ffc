"""What a read tells of its file."""

import re
from dataclasses import replace

from memory_core.actions import Action, Hunk
from memory_core.actions.content import payload
from memory_core.context.versions import Version
from memory_core.memory import listings
from memory_core.memory.entries import Entry
from memory_core.memory.history import History

_STATED_VERSION = re.compile(r'\{[^\n]{0,600}?"version": ?"([0-9a-f]{16})')


def version_read(entry: Entry) -> str:
    """The hash that the context server gave for a read, or else that of the text."""
    if not entry.reads:
        return ""
    stated = _STATED_VERSION.match(entry.result.text)
    return stated[1] if stated else Version.of(payload(entry.result.text).encode()).digest


def with_old_text(action: Action, history: History) -> Action:
    """A write over a file that is in view is an edit of it, and its record can say what changed."""
    if action.content is None:
        return action
    last = next((entry for entry in reversed(history) if action.path in entry.paths), None)
    if not last or len(last.reads) != 1 or last.reads[0].lines or last.original:
        return action
    return replace(action, hunks=(Hunk(listings.file_in(last.result.text), action.content),))
