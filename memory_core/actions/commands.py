"""A shell script to actions: each command that runs, where it runs, and what it does to files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from memory_core.actions import effects, shell, swe_agent
from memory_core.actions.argv import program, split_arguments, unwrap, without_git_options
from memory_core.actions.escapes import unescape
from memory_core.actions.model import END, Action, Effect, Verb
from memory_core.actions.paths import Workspace, is_absolute, join
from memory_core.actions.programs import PROGRAMS, Invocation, line_range
from memory_core.actions.shell import Command
from memory_core.jsonio import Json

_SHELLS = frozenset({"bash", "sh", "zsh", "dash", "pwsh", "powershell"})
_SCRIPT_FLAG = re.compile(r"-[a-z]*c|-Command")
_MAX_NESTED_SHELLS = 4

Editor = Callable[[Json], list[Action]]


class ShellReader:
    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        self._workspace, self._editor = workspace, editor

    def read(self, script: str, workdir: str = "") -> list[Action]:
        workspace = self._workspace
        folder = join(workspace.here, workdir)
        workspace.suggest_root(folder)
        commands = shell.parse(script)
        actions = list(self._run(commands, folder, 0))
        # Only some agents keep a shell between calls, but a `cd` by itself is of no use to the others.
        if commands and commands[0].words[:1] == ["cd"] and not commands[0].scope and not workdir:
            target = _destination(commands[0].words, folder)
            if len(commands) == 1 or (is_absolute(target) and not is_absolute(workspace.here)):
                workspace.here = target
        return actions

    def _run(self, commands: list[Command], folder: str, nesting: int) -> Iterator[Action]:
        folders: dict[tuple[int, ...], str] = {(): folder}
        for command in commands:
            scope = command.scope
            here = next(folders[scope[:size]] for size in range(len(scope), -1, -1) if scope[:size] in folders)
            wrappers, words = unwrap(command.words)
            prefix = (*command.assignments, *wrappers)
            if words[:1] in (["cd"], ["pushd"]):
                folders[scope] = _destination(words, here)
                self._workspace.suggest_root(folders[scope])
            script = _inner_script(words, command)
            if script is not None and nesting < _MAX_NESTED_SHELLS:
                inner = self._run(shell.parse(script), here, nesting + 1)
                yield from (replace(action, prefix=prefix + action.prefix) for action in inner)
            else:
                yield from self._actions(command, words, prefix, here)

    def _actions(self, command: Command, words: list[str], prefix: tuple[str, ...], here: str) -> list[Action]:
        name = program(words[0]) if words else ""
        if name == "git":
            words, inside = without_git_options(words)
            here = join(here, inside)
        stdin = command.stdin or (command.piped_from and _printed(command.piped_from)) or ""
        run = Invocation(words[1:], stdin, partial(self._workspace.name, folder=here))
        if name == swe_agent.EDITOR:
            actions = self._editor(swe_agent.editor_arguments(run.words))
        else:
            actions = PROGRAMS[name](run) if name in PROGRAMS else []
        if name == "cat" and command.input_file:
            actions += run.reads([command.input_file])
        actions = [_as_shown(action, command) if action.verb is Verb.READ else action for action in actions]
        printed = _printed(command) if command.outputs else None
        written = [action for path, appends in command.outputs for action in run.output_to(path, printed, appends)]
        if words and not actions and not (written and printed is not None):
            actions = [Action(Verb.SHELL, effect=_effect(words, command), origin=command.input_file)]
        folder = run.name(".")
        return [
            replace(action, argv=tuple(words), prefix=prefix, stdin=stdin, folder=folder)
            for action in (*actions, *written)
        ]


def _destination(words: list[str], here: str) -> str:
    return join(here, "".join(split_arguments(words[1:]).operands[:1]) or "~")


def _inner_script(words: list[str], command: Command) -> str | None:
    if words[:1] == ["eval"]:
        return " ".join(words[1:])
    if not words or program(words[0]) not in _SHELLS:
        return None
    flag = next((at for at, word in enumerate(words[:-1]) if _SCRIPT_FLAG.fullmatch(word)), None)
    if flag is not None:
        return words[flag + 1]
    return command.stdin if command.stdin and not split_arguments(words[1:]).operands else None


def _effect(words: list[str], command: Command) -> Effect:
    effect = effects.of_command(words)
    is_filter = command.piped_from or command.captured or command.outputs
    return Effect.NONE if effect is Effect.FETCH and is_filter else effect


def _printed(command: Command) -> str | None:
    """A command's output, where the call itself shows it."""
    name, words = "".join(command.words[:1]), command.words[1:]
    if name == "cat" and command.stdin and not words:
        return command.stdin
    if name == "echo":
        flags = words[0] if words and words[0] in ("-e", "-n", "-ne", "-en") else ""
        text = " ".join(words[bool(flags) :])
        return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")
    if name == "printf" and words:
        template = unescape(words[0])
        if len(words) == 1:
            return template
        return "".join(template.replace("%s", word) for word in words[1:]) if template in ("%s", "%s\n") else None
    return None


def _as_shown(read: Action, command: Command) -> Action:
    """What is left of a read at the end of its pipeline."""
    lines = read.lines
    while command.piped_to and not command.outputs:
        command = command.piped_to
        name = program("".join(command.words[:1]))
        if name in ("cat", "nl"):
            continue
        part = line_range(name, command.words[1:])[0] if name in ("head", "tail", "sed") else None
        if part is None:
            return Action(Verb.SHELL, effect=Effect.FETCH)
        lines = _within(lines or (1, END), part)
    if command.outputs or command.captured:
        return Action(Verb.SHELL, effect=Effect.NONE)
    return replace(read, lines=lines)


def _within(outer: tuple[int, int], part: tuple[int, int]) -> tuple[int, int]:
    first, last = outer
    if part[0] > 0:
        return first + part[0] - 1, min(last, first + part[1] - 1)
    return part if last == END else (max(first, last + part[0] + 1), last)
