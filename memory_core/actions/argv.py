"""A command's words: its wrappers, flags and operands."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

# Programs that run the rest of the line: their flags that take a value, and how many operands are their own.
_WRAPPERS: dict[str, tuple[tuple[str, ...], int]] = {
    "sudo": (("-u", "--user", "-g", "--group", "-C", "-D", "-h", "-p"), 0),
    "doas": (("-u",), 0),
    "env": (("-u", "--unset", "-C", "--chdir"), 0),
    "time": (("-f", "-o"), 0),
    "nohup": ((), 0),
    "exec": ((), 0),
    "command": ((), 0),
    "nice": (("-n",), 0),
    "stdbuf": ((), 0),
    "timeout": (("-k", "--kill-after", "-s", "--signal"), 1),
    "xargs": (("-I", "-n", "-P", "-L", "-d", "-s", "-a"), 0),
}
# Launchers stay in `argv`, since a rule may ask for one, but what they launch decides what a command does.
_LAUNCHER = re.compile(
    r"(?:(?:uv|poetry|pipenv|pdm|hatch|conda|pipx) run|(?:bundle|pnpm|npm|mise|yarn) (?:exec|dlx)|npx|bunx|uvx"
    r"|python[\d.]* -m) (?:-\S* )*"
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_GIT_VALUE_FLAGS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")


class Arguments(NamedTuple):
    """`flags` holds each short flag by itself, and "" for a flag without a value."""

    flags: dict[str, str]
    operands: list[str]
    # How many operands stood before `--`; None without one.
    before_dashes: int | None

    def has(self, *names: str) -> bool:
        return any(name in self.flags for name in names)

    def value(self, *names: str) -> str | None:
        return next((self.flags[name] for name in names if name in self.flags), None)


def program(word: str) -> str:
    return word.rpartition("/")[2].removesuffix(".exe")


def split_arguments(words: Sequence[str], takes_value: Collection[str] = ()) -> Arguments:
    """The values of a flag that is given several times are joined as lines."""
    flags: dict[str, str] = {}
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            return Arguments(flags, [*operands, *rest], len(operands))
        if word.startswith("--"):
            name, equals, value = word.partition("=")
        elif word.startswith("-") and len(word) > 1:
            at = next((at for at in range(1, len(word)) if f"-{word[at]}" in takes_value), len(word) - 1)
            flags.update((f"-{letter}", "") for letter in word[1:at])
            name, equals, value = f"-{word[at]}", word[at + 1 :], word[at + 1 :]
        else:
            operands.append(word)
            continue
        if name in takes_value and not equals:
            value = next(rest, "")
        flags[name] = f"{flags[name]}\n{value}" if flags.get(name) else value
    return Arguments(flags, operands, None)


def unwrap(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The wrappers at the front, and the command that they run."""
    at = 0
    while at < len(words) and (wrapper := _WRAPPERS.get(program(words[at]))):
        if words[at] == "command" and words[at + 1 : at + 2] in (["-v"], ["-V"]):
            break
        start = _skip_options(words, at + 1, wrapper[0]) + wrapper[1]
        if start >= len(words):
            break
        at = start
    return list(words[:at]), list(words[at:])


def without_git_options(words: Sequence[str]) -> tuple[list[str], str]:
    """`git -C web --no-pager log` is `git log`, in the folder `web`."""
    at = _skip_options(words, 1, _GIT_VALUE_FLAGS)
    if at >= len(words):
        return list(words), ""
    return ["git", *words[at:]], split_arguments(words[1:at], _GIT_VALUE_FLAGS).value("-C") or ""


def launched(argv: Sequence[str]) -> str:
    """The start of the command line, without the program's folder or launchers such as `uv run` and `npx`."""
    line = " ".join((program(argv[0]), *(word[:200] for word in argv[1:40]))) + " "
    while launcher := _LAUNCHER.match(line):
        line = line[launcher.end() :]
    return line


def _skip_options(words: Sequence[str], at: int, takes_value: Collection[str]) -> int:
    while at < len(words) and (words[at].startswith("-") or _ASSIGNMENT.match(words[at])):
        at += 2 if words[at] in takes_value else 1
    return at
