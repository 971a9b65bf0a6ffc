"""Follows what a session has done, and tells whether a move breaks a rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from memory_core.actions.content import file_text
from memory_core.actions.model import Action, Verb
from memory_core.actions.paths import join
from memory_core.events import Forbid
from memory_core.rules import code
from memory_core.rules.conduct import does
from memory_core.rules.language import programs
from memory_core.rules.model import ACTIVATE, BACKUP, COMMAND, COMMENTS, MESSAGE, Act, Deed, Mode, Rule, Sort, Thing
from memory_core.rules.moves import Move, flags_of, runs
from memory_core.rules.places import is_scratch, matches_globs
from memory_core.rules.replies import is_in_another_language
from memory_core.rules.wording import says

_SWITCH = re.compile(r"git (?:switch|checkout)(?: -[bBcCq])? (\w[\w./-]*)(?: origin/\S+| main| master)?$")
_BRANCH_SHOWN = re.compile(
    r"^(?:\[([\w./-]+) (?:\(root-commit\) )?[0-9a-f]{7,}\]|On branch (\S+)|## ([\w/-]+)\.\.\.)", re.M
)
_PLACEHOLDER = re.compile(r"\d+|X{2,}|N{2,}|<[^>]*>")
_CACHES = re.compile(r"cache|\.pyc\b|node_modules")
_MIN_NOTE_WORDS = 3
_MAX_BACKUPS, _MAX_FOLDERS, _MAX_FILES, _OUTPUT_CHARS = 200, 30, 32, 2_000


@dataclass
class _Step:
    """The last time that a required step was taken."""

    edits: int
    failed: bool = False
    # A backup's files; "" for one of everything.
    files: set[str] = field(default_factory=set)


class Scene:
    """What earlier calls have shown: the files that exist, the branch, the steps taken."""

    def __init__(self) -> None:
        self.branch = ""
        self._seen: set[str] = set()
        self._own: set[str] = set()
        self._edits = 0
        # The latest files that were read or written whole.
        self._shown: LRUCache[str, str] = LRUCache(_MAX_FILES)
        self._steps: dict[Thing, _Step] = {}
        self._in_this_call: set[Thing] = set()

    def moves(self, actions: Sequence[Action], tool: str, arguments: str, steps: Sequence[Thing]) -> Iterator[Move]:
        """Each move is noted once it has been judged, so that a chain can take a step and then rely on it."""
        self._in_this_call.clear()
        for action in map(_with_sweeps, actions):
            is_new, is_own = action.path not in self._seen, action.path in self._own
            replaced = file_text(self._shown.get(action.path, "")) if action.content is not None else ""
            move = Move(action, tool, arguments, is_new, is_own, self.branch, replaced)
            yield move
            self._note(move, steps)
        # An agent that activates in the same line as its command has a fresh shell for each call.
        if ACTIVATE in self._in_this_call and any(_needs_environment(Move(action)) for action in actions):
            del self._steps[ACTIVATE]

    def hear_result(self, actions: Sequence[Action], output: str, failed: bool) -> None:
        for thing, step in self._steps.items():
            if any(_takes(thing, Move(action)) for action in actions):
                step.failed = failed
        if len(actions) == 1 and actions[0].verb is Verb.READ and actions[0].lines is None and not failed:
            self._shown[actions[0].path] = output
        git = [Move(action) for action in actions if action.argv[:1] == ("git",)]
        if any(map(_switches_to, git)):
            self.branch = "" if failed else self.branch
        elif git and (shown := _BRANCH_SHOWN.search(output, 0, _OUTPUT_CHARS)):
            self.branch = shown[1] or shown[2] or shown[3]

    def breaks(self, rule: Rule, move: Move) -> bool:
        deed = rule.deed
        if deed is None or rule.uncheckable:
            return False
        if rule.mode is Mode.FORBID:
            return does(deed, move) and not any(_is_the_wanted_way(wanted, deed, move) for wanted in rule.wanted)
        wanted = rule.wanted[0]
        if rule.mode is Mode.LANGUAGE:
            note = _note_in(deed.thing, move)
            return bool(note) and is_in_another_language(note, wanted.value, _MIN_NOTE_WORDS)
        if rule.mode is Mode.STEP:
            # To name one Python program is to mean them all.
            is_due = (wanted == ACTIVATE and deed.thing.value in ("python", "command")) or does(deed, move)
            return is_due and not self._has_taken(rule, deed, move)
        if deed.thing == MESSAGE:
            is_commit = move.message and move.action.argv[0] == "git" and not move.message.startswith("$")
            return bool(is_commit) and not any(_has_text(move.message, text) for text in rule.wanted)
        kin = programs.ECOSYSTEMS.get(deed.thing.value, ()) if wanted.value.startswith(programs.WRAPPERS) else ()
        is_kin = move.program in kin or (deed.thing.value, move.program) == ("python", "pytest")
        is_due = (does(deed, move) or is_kin) and (deed.thing != COMMAND or _is_work(move, wanted))
        return is_due and not _is_done_with(wanted, move)

    def _has_taken(self, rule: Rule, deed: Deed, move: Move) -> bool:
        wanted = rule.wanted[0]
        step = self._steps.get(wanted)
        if _takes(wanted, move):
            return True
        if wanted == ACTIVATE:
            return bool(step or re.search(programs.IN_ENVIRONMENT, move.line)) or not _needs_environment(move)
        if wanted == BACKUP:
            return move.is_own or is_scratch(move.path) or bool(step and _is_backed_up(move.path, step.files))
        if step is None:
            return False
        # A check before a commit or a push says nothing of the edits after it.
        is_stale = step.edits < self._edits and deed.thing.sort is Sort.TOPIC and Act.RUN in deed.act
        return wanted in self._in_this_call or not (is_stale or (rule.must_pass and step.failed))

    def _note(self, move: Move, steps: Sequence[Thing]) -> None:
        self._seen.add(move.path)
        if move.action.content is not None:
            self._shown[move.path] = move.action.content
        elif move.changes_a_file:
            self._shown.pop(move.path, None)
        if Act.CREATE in move.act:
            self._own.add(move.path)
        if move.changes_a_file and not is_scratch(move.path) and not code.is_prose(move.path):
            self._edits += 1
        self.branch = _switches_to(move) or self.branch
        for thing in steps:
            if _takes(thing, move):
                files = self._steps[thing].files if thing in self._steps else set()
                if thing == BACKUP and len(files) < _MAX_BACKUPS:
                    files.add((move.action.origin or move.path) if move.action.argv[0] in ("cp", "sed") else "")
                self._steps[thing] = _Step(self._edits, files=files)
                self._in_this_call.add(thing)


def is_forbidden(forbid: Forbid, move: Move, name_of: Callable[[str], str]) -> bool:
    """A declared constraint. Its paths are as in a .gitignore, and `name_of` spells one as actions do."""
    if any(runs(banned, command) for banned in forbid.commands if banned.strip() for command in move.commands):
        return True
    if not move.changes_a_file or not forbid.paths:
        return False
    globs = tuple(f"/{name_of(glob).lstrip('/')}" if glob.startswith(("/", "./")) else glob for glob in forbid.paths)
    if move.action.verb is Verb.DELETE and any(glob.lstrip("/").startswith(f"{move.path}/") for glob in globs):
        return True
    # With the working folder unknown, a pattern may begin at any folder of the path.
    parts = move.path.split("/")[-_MAX_FOLDERS:]
    return any(matches_globs(globs, "/".join(parts[at:])) for at in range(1 if parts[0] else len(parts)))


def _with_sweeps(action: Action) -> Action:
    """`find data -delete` deletes in `data`, though which files is unknown."""
    words = action.argv
    if words[:1] != ("find",) or {"-delete", "rm"}.isdisjoint(words) or _CACHES.search(" ".join(words[:40])):
        return action
    return replace(action, verb=Verb.DELETE, path=join(action.folder, words[1]))


def _switches_to(move: Move) -> str:
    switch = _SWITCH.match(move.commands[0]) if move.action.argv[:1] == ("git",) and move.commands else None
    return switch[1] if switch and not move.path else ""


def _takes(step: Thing, move: Move) -> bool:
    parts = [replace(step, value=part.strip()) for part in step.value.split("&&")]
    return bool(move.action.argv) and any(does(Deed(Act.RUN, part), move) for part in parts)


def _is_backed_up(path: str, files: set[str]) -> bool:
    return not path or any(not file or f"{path}/".startswith(f"{file}/") for file in files)


def _needs_environment(move: Move) -> bool:
    return move.program in programs.NEED_ENVIRONMENT and " -m venv" not in move.line


def _is_the_wanted_way(wanted: Thing, banned: Deed, move: Move) -> bool:
    """`uv run pytest` launches pytest, and `python3` is spelled `python`; either may be what the rule asks for."""
    is_wanted = wanted.sort is Sort.CODE and f"{' '.join(move.action.argv[:8])} ".startswith(f"{wanted.value} ")
    return is_wanted and wanted.value not in banned.thing.value.split(" -")[0]


def _is_work(move: Move, means: Thing) -> bool:
    """ "Every command" does not mean `ls` and `git`, unless the prefix is one that wraps those too."""
    if not move.program or move.program in programs.SHELL_WORDS:
        return False
    return move.program not in programs.VIEWERS | {"git", "gh"} or not means.value.startswith(programs.WRAPPERS)


def _is_done_with(means: Thing, move: Move) -> bool:
    wanted = means.value.split()
    if means.value.startswith("-"):
        return flags_of(wanted) <= flags_of(move.action.argv)
    given = " ".join((move.line, *move.commands))
    return all(word.removeprefix("./") in given for word in wanted if not re.search(r"[<…]|\.\.\.", word))


def _has_text(message: str, wanted: Thing) -> bool:
    if wanted.sort is Sort.TOPIC:
        return says(wanted, message)
    # An example stands for its kind: "PROJ-123", "[TICKET-XXX]", "<type>:".
    return all(part in message for part in _PLACEHOLDER.split(wanted.value.strip()))


def _note_in(thing: Thing, move: Move) -> str:
    """The subject of a commit, or the comments that a change adds."""
    if thing == MESSAGE:
        return move.message.partition("\n")[0]
    return " ".join(code.comments(move)) if thing == COMMENTS else ""
