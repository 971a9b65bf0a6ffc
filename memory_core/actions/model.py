"""What a tool call did, whichever agent made it."""

from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    READ = "read"
    EDIT = "edit"
    WRITE = "write"
    DELETE = "delete"
    SHELL = "shell"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Hunk:
    """`old` was replaced by `new`. Either may hold unchanged lines of context."""

    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Action:
    """One step of a call: a chain of shell commands or a patch of several files has many."""

    verb: Verb
    # Relative to the working folder where it lies inside it, else absolute; always with forward slashes.
    path: str = ""
    # READ: the first and last line, from 1; None for the whole file.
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
