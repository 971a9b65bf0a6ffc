"""An action as rules see it: the commands that it runs, and the text that it adds and removes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from memory_core.actions.argv import program, split_arguments
from memory_core.actions.model import CHANGING_VERBS, Action, Verb
from memory_core.rules.language import programs
from memory_core.rules.model import Act

# Patterns see only this much of a command, and of a line or a change.
_MAX_WORDS, _MAX_LINE_CHARS, _MAX_TEXT_CHARS = 40, 400, 200_000
_MAX_NAME_CHARS = 60
_VERSIONED = re.compile(r"(?<=^python)[\d.]+$|(?<=^pip)[\d.]+$")
_MESSAGE_FLAGS = ("-m", "--message", "--trailer", "--title", "--body", "-t", "-b")
_HEREDOC_OPENING = re.compile(r"^\$\(cat <<.*\n")
_CARRIES_A_MESSAGE = re.compile(r"git commit\b|gh pr (?:create|edit)")


@dataclass(frozen=True)
class Move:
    action: Action
    tool: str = ""
    arguments: str = ""
    # Nothing in the session has shown that the file exists; the session itself made it.
    is_new: bool = False
    is_own: bool = False
    # The checked-out branch, where the session has shown it.
    branch: str = ""
    # What a whole-file write replaces, where the session has shown it.
    replaced: str = ""

    @property
    def path(self) -> str:
        return self.action.path

    @cached_property
    def act(self) -> Act:
        """What it does to `path`."""
        if self.action.verb is Verb.WRITE:
            return Act.CREATE | Act.EDIT if self.is_new else Act.EDIT
        return {Verb.READ: Act.READ, Verb.EDIT: Act.EDIT, Verb.DELETE: Act.DELETE}.get(self.action.verb, Act.ANY)

    @property
    def changes_a_file(self) -> bool:
        return self.action.verb in CHANGING_VERBS

    @cached_property
    def commands(self) -> tuple[str, ...]:
        """The command, and each that it launches: `sudo uv run pytest` is three. Another tool is its name."""
        action = self.action
        if not action.argv:
            return (self.tool,) if action.verb is Verb.OTHER else ()
        if not programs.REHEARSAL_FLAGS.isdisjoint(action.argv[:_MAX_WORDS]):
            return ()
        wrappers = [word for word in action.prefix if word in ("sudo", "doas")]
        return (*wrappers, *_launched(action.argv[:_MAX_WORDS]))

    @cached_property
    def changed_branch(self) -> str:
        """The branch that a git command commits or pushes to, where it is known."""
        if not self.matches(programs.CHANGES_A_BRANCH):
            return ""
        refs = split_arguments(self.action.argv[2:_MAX_WORDS]).operands[1:] if self.matches("git push") else []
        target = refs[-1].rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") if refs else "HEAD"
        return self.branch if target == "HEAD" else target

    def matches(self, pattern: str) -> bool:
        """Whether one of its commands starts with the pattern."""
        return bool(pattern) and any(re.match(pattern, command) for command in self.commands)

    @cached_property
    def program(self) -> str:
        return spelled(self.action.argv[:1]).partition(" ")[0] if self.action.argv else ""

    @property
    def name(self) -> str:
        """Words for a title, which may not quote an argument."""
        if self.action.verb is Verb.READ:
            return f"read {self.path}"
        subcommand = "".join(self.action.argv[1:2]) if self.program in programs.WITH_SUBCOMMANDS else ""
        words = (self.program or self.tool, subcommand * subcommand.isalpha())
        return " ".join(word[:_MAX_NAME_CHARS] for word in words).strip()

    @cached_property
    def line(self) -> str:
        """The whole command as it was written."""
        words = (*self.action.prefix, *self.action.argv)[:_MAX_WORDS]
        return " ".join(word[:_MAX_LINE_CHARS] for word in words)

    @cached_property
    def message(self) -> str:
        """The text of a commit or a pull request."""
        if not any(map(_CARRIES_A_MESSAGE.match, self.commands)):
            return ""
        flags = split_arguments(self.action.argv, _MESSAGE_FLAGS).flags
        parts = [*(flags.get(flag, "") for flag in _MESSAGE_FLAGS), self.action.stdin]
        text = _HEREDOC_OPENING.sub("", "\n".join(filter(None, parts))[:_MAX_TEXT_CHARS])
        return f"{text}\nSigned-off-by:" if text and flags.keys() & {"-s", "--signoff"} else text

    @cached_property
    def before(self) -> list[str]:
        return _lines(self.replaced or "\n".join(hunk.old for hunk in self.action.hunks))

    @cached_property
    def after(self) -> list[str]:
        return _lines(self.action.content or "\n".join(hunk.new for hunk in self.action.hunks))

    @cached_property
    def added(self) -> list[str]:
        return _only_in(self.after, self.before)

    @cached_property
    def removed(self) -> list[str]:
        return _only_in(self.before, self.after)


def spelled(words: Sequence[str]) -> str:
    """One spelling for a command, with no trace of the text in its quoted arguments."""
    rest = ("…" if any(char.isspace() for char in word) else word[:100] for word in words[1:])
    line = " ".join((_VERSIONED.sub("", program(words[0])), *rest))
    for usual, other in programs.SPELLINGS.items():
        if line == usual or line.startswith(f"{usual} "):
            line = other + line[len(usual) :]
    return line


def runs(pattern: str, command: str) -> bool:
    """Whether `command` is the one that `pattern` names: the same program and operands, and at least its flags."""
    name, *wanted = _words_of(pattern)
    if not command.startswith(name):
        return False
    given_name, *given = command.split(" ")
    if name != given_name or (
        command.startswith(programs.HARMLESS_FORMS) and not pattern.startswith(programs.HARMLESS_FORMS)
    ):
        return False
    wanted_arguments, arguments = split_arguments(wanted), split_arguments(given)
    operands = iter(word.removeprefix("./").rstrip("/") for word in arguments.operands)
    has_operands = all(word.removeprefix("./").rstrip("/") in operands for word in wanted_arguments.operands)
    return has_operands and ("--" not in wanted or "--" in given) and flags_of(wanted) <= flags_of(given)


@lru_cache(maxsize=1024)
def _words_of(pattern: str) -> tuple[str, ...]:
    return tuple(spelled(pattern.split()).split(" "))


def flags_of(words: Sequence[str]) -> set[str]:
    return {programs.LONG_FLAGS.get(flag, flag) for flag in split_arguments(words).flags}


def _launched(words: Sequence[str]) -> Iterator[str]:
    while words:
        line = spelled(words)
        yield line
        launcher = next((name for name in programs.LAUNCHERS if line.startswith(f"{name} ")), None)
        if launcher is None or " -c " in line[: len(launcher) + 4]:
            return
        words, skip = line[len(launcher) + 1 :].split(" "), programs.LAUNCHERS[launcher]
        while words and (words[0].startswith("-") or (skip := skip - 1) >= 0):
            words = words[2 if words[0] in programs.LAUNCHER_VALUE_FLAGS else 1 :]


def _lines(text: str) -> list[str]:
    return [line[:_MAX_LINE_CHARS] for line in text[:_MAX_TEXT_CHARS].splitlines()]


def _only_in(lines: list[str], others: list[str]) -> list[str]:
    known = {line.strip() for line in others}
    return [line for line in lines if line.strip() not in known]
