"""Notices when a file has changed on disk since the agent read it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from memory_core.context.versions import Version
from memory_core.memory.entries import Entry
from memory_core.memory.history import History

# A larger file is a log or data, of which the agent has read only a part, so it is not followed.
_MAX_BYTES = 4_000_000


class _Seen(NamedTuple):
    stamp: tuple[int, int, int]
    version: str


class Freshness:
    """A change that the agent made itself leaves its read in view, since the edit that follows shows the difference."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._on_disk: dict[str, _Seen] = {}
        # For each read, the versions of its files that the window accounts for.
        self._expected: dict[int, dict[str, str]] = {}

    def note(self, entry: Entry, history: History) -> None:
        """A result has arrived."""
        for edit in entry.edits:
            for versions in self._expected.values():
                if edit.path in versions:
                    versions[edit.path] = self._version(edit.path)
        if versions := {read.path: self._version(read.path) for read in entry.reads}:
            self._expected[entry.number] = versions
            shown = history.get(entry.number) or entry
            history.put(replace(shown, version=versions[entry.reads[0].path] or entry.version))

    def expire(self, history: History) -> bool:
        """Blank each read whose file has changed behind the agent's back, and say whether there was one."""
        expired = False
        for number, versions in list(self._expected.items()):
            entry = history.get(number)
            if not entry or not entry.reads:
                del self._expected[number]
            elif not entry.anchored and (changed := [p for p, v in versions.items() if self._version(p) != v]):
                notice = f"[Stale result cleared: {', '.join(changed)} changed after this read. Read it again]"
                history.put(entry.with_result(notice, blank=True))
                expired = True
        return expired

    def _version(self, path: str) -> str:
        """Empty where there is no such file."""
        file = self._root / path
        try:
            status = file.stat()
            stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            if path not in self._on_disk or self._on_disk[path].stamp != stamp:
                self._on_disk[path] = _Seen(stamp, _digest(file, status.st_size))
        except (OSError, ValueError):
            return ""
        return self._on_disk[path].version


def _digest(file: Path, size: int) -> str:
    return Version.of(file.read_bytes()).digest if file.is_file() and size <= _MAX_BYTES else ""
