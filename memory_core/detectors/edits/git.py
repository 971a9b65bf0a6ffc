"""Where git holds each edit, which decides what a checkout or a reset discards."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from memory_core.actions.argv import split_arguments
from memory_core.actions.content import payload
from memory_core.actions.model import INDEX, Action, Verb
from memory_core.actions.paths import is_under, join
from memory_core.detectors.edits.model import Edit

_MAX_UNCOMMITTED = 500
_ANCESTOR = re.compile(r"(?:HEAD|@)(?:~(\d{0,4})|(\^+))")
_COMMIT_VALUE_FLAGS = ("-m", "--message", "-F", "--file", "-C", "-c", "--author", "--date", "--trailer", "--fixup")


class Repository:
    def __init__(self, is_tracked: Callable[[str], bool]) -> None:
        self._is_tracked = is_tracked
        self._known: set[str] = set()
        self._working: list[Edit] = []
        self._staged: list[Edit] = []
        self._stashes: list[list[Edit]] = []
        self._commits: list[list[Edit]] = []
        self._pushed = 0

    def add(self, edit: Edit) -> None:
        self._working.append(edit)
        del self._working[:-_MAX_UNCOMMITTED]

    def settle(self) -> None:
        """Nothing is left to commit, so someone has done it out of sight."""
        self._working, self._staged = [], []

    def discard(self, action: Action) -> list[Edit]:
        """The edits that a checkout, a restore or a hard reset throws away."""
        revision = action.restores
        self._note_branch(action)
        groups = [self._working] if revision == INDEX else [self._working, self._staged]
        kept = len(self._commits) - self._commits_after(revision)
        groups += self._commits[kept:]
        if action.argv[1:2] == ("reset",):
            del self._commits[kept:]

        def is_hit(edit: Edit) -> bool:
            return edit.path == action.path or (_selects(action.path, edit.path) and self._tracks(edit))

        return [edit for group in groups for edit in _take(group, is_hit)]

    def run(self, action: Action) -> None:
        subcommand = "".join(action.argv[1:2])
        self._note_branch(action)
        arguments = split_arguments(action.argv[2:], _COMMIT_VALUE_FLAGS)
        paths = [join(action.folder, operand) for operand in arguments.operands]

        def is_named(edit: Edit) -> bool:
            return any(_selects(path, edit.path) or path.endswith(f"/{edit.path}") for path in paths)

        if subcommand == "add":
            added = _take(self._working, lambda edit: not paths or is_named(edit))
            self._known.update(edit.path for edit in added)
            self._staged = (self._staged + added)[-_MAX_UNCOMMITTED:]
        elif subcommand == "commit":
            # A commit with nothing known to be staged was staged out of sight.
            takes_all = arguments.has("-a", "--all") or not (self._staged or paths)
            edits = self._staged + _take(self._working, lambda edit: takes_all or is_named(edit))
            self._commits.append((self._commits.pop() if arguments.has("--amend") and self._commits else []) + edits)
            self._staged = []
        elif subcommand == "push":
            self._pushed = len(self._commits)
        elif subcommand == "stash":
            self._stash("".join(arguments.operands[:1]))
        elif (subcommand == "reset" or arguments.has("--staged")) and not action.restores:
            self._working += _take(self._staged, lambda edit: paths in ([], ["HEAD"]) or is_named(edit))

    def _note_branch(self, action: Action) -> None:
        """The commits so far stay behind on the branch that is left."""
        if action.argv[1:2] in (("checkout",), ("switch",)) and action.verb is Verb.SHELL and action.path != ".":
            self._commits, self._pushed = [], 0

    def _stash(self, how: str) -> None:
        if how in ("pop", "apply"):
            self._working += self._stashes.pop() if self._stashes else []
        elif how not in ("list", "show", "drop", "clear"):
            self._stashes.append(self._working + self._staged)
            self._working, self._staged = [], []

    def _tracks(self, edit: Edit) -> bool:
        return edit.path in self._known or self._is_tracked(edit.path)

    def _commits_after(self, revision: str) -> int:
        """How many of the session's commits the revision is known to lack."""
        if ancestor := _ANCESTOR.fullmatch(revision):
            return min(len(self._commits), len(ancestor[2]) if ancestor[2] else int(ancestor[1] or 1))
        return max(0, len(self._commits) - self._pushed) if revision.startswith("origin/") else 0


def is_clean(actions: Sequence[Action], output: str | None) -> bool:
    """Whether a call is a `git status` of the whole repository that finds nothing to commit."""
    argv = actions[-1].argv
    if (
        argv[:2] != ("git", "status")
        or output is None
        or split_arguments(argv[2:]).operands
        or actions[-1].folder != "."
    ):
        return False
    text = payload(output).strip()
    return "nothing to commit" in text or (text.startswith("## ") and "\n" not in text)


def _selects(pathspec: str, path: str) -> bool:
    return is_under(path, pathspec) or ("*" in pathspec and fnmatchcase(path, pathspec))


def _take(edits: list[Edit], is_wanted: Callable[[Edit], bool]) -> list[Edit]:
    taken = [edit for edit in edits if is_wanted(edit)]
    edits[:] = [edit for edit in edits if not is_wanted(edit)]
    return taken
