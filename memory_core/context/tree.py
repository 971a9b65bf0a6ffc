"""Which files belong in the index, and which of them have changed."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern
from watchfiles import Change

from memory_core.context.repository import Repository, is_git_name
from memory_core.context.watcher import Watcher

# Left out unless a .gitignore asks for them back.
_USUALLY_IGNORED = ("node_modules/", "__pycache__/", ".venv/", ".hg/", ".svn/", ".DS_Store")

# Each folder's prefix with its patterns, the innermost first.
_Rules = tuple[tuple[str, GitIgnoreSpec], ...]


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int


class Tree:
    """Paths are relative, with forward slashes. Links are not followed."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._root = repository, repository.root
        self.files: dict[str, Stamp] = {}
        self._folders: dict[str, _Rules] = {}
        self._watcher: Watcher | None = None

    def refresh(self, thorough: bool = False) -> set[str]:
        """The files that were added, changed or removed since the last call. `thorough` also looks at each."""
        events = self._watcher.changes() if self._watcher else None
        named = {(change, Path(path)) for change, path in events or ()}
        heard = {(change, self._repository.name(path)) for change, path in named if path.is_relative_to(self._root)}
        changed = {path for _, path in heard if self._restamp(path)}
        if events is None or any(self._alters_folders(*event) for event in heard):
            return changed | self._watch_afresh()
        return changed | self._scan() if thorough else changed

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _watch_afresh(self) -> set[str]:
        changed = self._scan()
        self.close()
        self._watcher = Watcher(self._root / folder for folder in self._folders)
        # Whatever changed between the scan and the start of the watch.
        return changed | self._scan()

    def _alters_folders(self, change: Change, path: str) -> bool:
        if path.rpartition("/")[2] == ".gitignore":
            return True
        if change is Change.modified:
            return False
        return path == "." or f"{path}/" in self._folders or ((self._root / path).is_dir() and self._admits(f"{path}/"))

    def _restamp(self, path: str) -> bool:
        was_known = self.files.pop(path, None) is not None
        with suppress(OSError):
            status = (self._root / path).lstat()
            if stat.S_ISREG(status.st_mode) and self._admits(path):
                self.files[path] = _stamp(status)
        return was_known or path in self.files

    def _admits(self, path: str) -> bool:
        """A folder's path ends with a slash."""
        parent, slash, name = path.removesuffix("/").rpartition("/")
        rules = self._folders.get(parent + slash)
        # A name that is not valid Unicode could not be sent.
        if rules is None or is_git_name(name) or name.encode(errors="ignore").decode() != name:
            return False
        verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in rules)
        return not next((verdict for verdict in verdicts if verdict is not None), False)

    def _scan(self) -> set[str]:
        before, self.files = self.files, {}
        watched, self._folders = self._folders, {}
        standing = (("", _spec([*_USUALLY_IGNORED, *_patterns(self._root / ".git" / "info" / "exclude")])),)
        pending: list[tuple[str, _Rules]] = [("", standing)]
        while pending:
            folder, rules = pending.pop()
            own = _patterns(self._root / folder / ".gitignore")
            self._folders[folder] = rules = ((folder, _spec(own)), *rules) if own else rules
            pending += [(subfolder, rules) for subfolder in self._list(folder)]
        if self._folders.keys() != watched.keys():
            self.close()
        return {path for path, _ in before.items() ^ self.files.items()}

    def _list(self, folder: str) -> list[str]:
        """Notes a folder's files, and returns its subfolders."""
        subfolders = []
        with suppress(OSError), os.scandir(self._root / folder) as entries:
            for entry in entries:
                path = folder + entry.name
                with suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        if self._admits(f"{path}/") and not self._repository.is_private(Path(entry)):
                            subfolders.append(f"{path}/")
                    elif entry.is_file(follow_symlinks=False) and self._admits(path):
                        self.files[path] = _stamp(entry.stat(follow_symlinks=False))
        return subfolders


def _stamp(status: os.stat_result) -> Stamp:
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def _patterns(file: Path) -> list[str]:
    try:
        is_plain = stat.S_ISREG(file.lstat().st_mode)
        return file.read_text(encoding="utf-8-sig", errors="replace").splitlines() if is_plain else []
    except OSError:
        return []


def _spec(lines: list[str]) -> GitIgnoreSpec:
    """Like git, pass over a line that is no pattern."""
    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with suppress(ValueError):
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns, backend="simple")
