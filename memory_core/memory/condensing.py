"""Frees tokens without giving up any line of a file as it is now."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from memory_core.actions import Effect
from memory_core.memory import listings
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.records import traces_of
from memory_core.window.blocks import Kind
from memory_core.window.calls import arguments_of

RESTATED = "[Long arguments left out. The new lines:]"

# Arguments that say how to run a call, and nothing about what its result shows.
_INCIDENTAL = re.compile(r"description|justification|timeout\w*|max_output\w*|yield_time\w*")
_SHORT_EDIT_TOKENS = 100
_SHORT_ARGUMENT_CHARS = 200


def condense(history: History, candidates: Container[int], notes_share: float) -> None:
    for entry in [entry for entry in history if entry.number in candidates and not entry.tidied]:
        if _is_long_edit(entry):
            history.note(traces_of(entry, history.redact), notes_share)
            history.put(_restated(entry))
        elif entry.shows_source and not entry.failed:
            history.put(_tidied(entry))
    _drop_outdated_lines(history, candidates)
    _drop_repeated_prompts(history)


def _is_long_edit(entry: Entry) -> bool:
    """A call that did anything else besides stays as it is, or its result would make no sense."""
    only_edits = all(action in entry.edits or action.effect is Effect.NONE for action in entry.actions)
    return entry.block.tokens > _SHORT_EDIT_TOKENS and only_edits and bool(entry.written)


def _restated(entry: Entry) -> Entry:
    """Only what the edit wrote, without what it replaced.

    Its arguments go with no placeholder, which a model might copy into a file.
    """
    arguments = arguments_of(entry.block).items()
    short = {name: value for name, value in arguments if len(str(value)) <= _SHORT_ARGUMENT_CHARS}
    answer = listings.without_repeats(listings.tidied(entry.result.text), listings.telling_lines(entry.written))
    shorter = entry.with_arguments(short).with_result(f"{answer.strip()}\n{RESTATED}\n{entry.written}")
    return replace(shorter, tidied=True, restated=True)


def _tidied(entry: Entry) -> Entry:
    arguments = arguments_of(entry.block)
    telling = {name: value for name, value in arguments.items() if not _INCIDENTAL.fullmatch(name)}
    if all(action.argv and action.folder == "." for action in entry.actions):
        telling.pop("workdir", None)
    shorter = _shortened(entry, listings.tidied(entry.result.text))
    return replace(shorter if telling == arguments else shorter.with_arguments(telling), tidied=True)


def _shortened(entry: Entry, text: str) -> Entry:
    return entry.with_result(text) if len(text) < len(entry.result.text) else entry


def _drop_outdated_lines(history: History, candidates: Container[int]) -> None:
    """Take out of listings the passages that later entries show again or replace.

    What is left says if its file has been edited since, because the edit may leave first.
    """
    # Under "" are the lines of searches and scripts, which may be any file's.
    later: dict[str, set[str]] = defaultdict(set)
    edited: set[str] = set()
    for entry in [entry for entry in reversed(history) if entry.shows_source or entry.edits]:
        paths = entry.paths or ("",)
        if entry.number in candidates and entry.shows_source:
            outdated = set().union(*(later[path] & entry.lines_shown for path in entry.paths or later))
            entry = _shortened(entry, listings.without_repeats(entry.result.text, outdated))
            if not edited.isdisjoint(paths) and not entry.result.text.startswith(listings.EDITED_SINCE):
                entry = entry.with_result(listings.EDITED_SINCE + entry.result.text)
            history.put(entry)
        for path in paths:
            later[path].update(entry.lines_shown, entry.lines_replaced)
        edited.update(edit.path for edit in entry.edits)


def _drop_repeated_prompts(history: History) -> None:
    """Some harnesses send a system message again. The last copy stays, since it overrides what came before it."""
    prompts = [entry for entry in history if entry.role is Role.SYSTEM and entry.block.kind is Kind.TEXT]
    last = {entry.block.key: entry for entry in prompts}
    history.evict(entry for entry in prompts if entry is not last[entry.block.key] and not entry.anchored)
