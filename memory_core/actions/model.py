"""What a tool call did, whichever agent made it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    READ = "read"
    EDIT = "edit"
    WRITE = "write"
    DELETE = "delete"
    SHELL = "shell"
    OTHER = "other"


class Effect(StrEnum):
    """What it means to do an action a second time."""

    # It brings content that should stay the same: a file, a search, a page.
    FETCH = "fetch"
    # A test, a build or any other program, whose output follows from the files.
    RUN = "run"
    # It looks at state that moves by itself, or waits for it.
    POLL = "poll"
    # It changes the working folder or the machine.
    CHANGE = "change"
    # It leaves one more thing in the world each time: an issue, a message, a payment.
    SIDE_EFFECT = "side_effect"
    # Bookkeeping, such as `cd` or a to-do list.
    NONE = "none"


CHANGING_VERBS = frozenset({Verb.EDIT, Verb.WRITE, Verb.DELETE})


@dataclass(frozen=True, slots=True)
class Hunk:
    """`old` was replaced by `new`. Either may hold unchanged lines of context."""

    old: str
    new: str
    # Every occurrence was replaced, not only the first.
    everywhere: bool = False
    # The whole lines that hold `old` were replaced, as by `sed '/old/d'`.
    whole_lines: bool = False


@dataclass(frozen=True, slots=True)
class Action:
    """One step of a call: a chain of shell commands or a patch of several files has many."""

    verb: Verb
    # Relative to the working folder where it lies inside it, else absolute; always with forward slashes.
    path: str = ""
    # READ: the first and last line, from 1; None for the whole file. They count from the end where negative.
    # EDIT: the lines that the hunk replaced, where the call gives numbers and no old text.
    lines: tuple[int, int] | None = None
    # EDIT: empty where the call does not show what changed.
    hunks: tuple[Hunk, ...] = ()
    # WRITE: the new content, where the call shows it.
    content: str | None = None
    # From a shell, whatever the verb: the command's words, without wrappers such as `sudo` or `env A=b`.
    argv: tuple[str, ...] = ()
    # The words that were taken off the front of `argv`.
    prefix: tuple[str, ...] = ()
    # What was fed to the command by a heredoc or here-string.
    stdin: str = ""
    effect: Effect = Effect.RUN
    # Where a command ran, spelled like `path`; "." is the working folder.
    folder: str = "."
    # WRITE: the file that was copied or moved to `path`. SHELL: the file that `<` fed to it, as it was spelled.
    origin: str = ""
    # The revision that git put `path` back to, which may be a folder; INDEX for what was staged.
    restores: str = ""
    # OTHER: the tool, which is not the call's own where a script called it.
    tool: str = ""


INDEX = ":"
# The last line of a read that goes on to the end of the file.
END = 1 << 40


def telling_in(actions: Iterable[Action]) -> list[Action]:
    """Without the bookkeeping."""
    return [action for action in actions if action.effect is not Effect.NONE]


def reads_in(actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if action.verb is Verb.READ]
