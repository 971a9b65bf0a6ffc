"""What the programs that read and change files do with their arguments."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from memory_core.actions import scripts, sed
from memory_core.actions.argv import Arguments, split_arguments
from memory_core.actions.model import END, INDEX, Action, Effect, Hunk, Verb
from memory_core.actions.patches import read_patch
from memory_core.actions.paths import is_absolute

_FILE_NAME = re.compile(r"\.[A-Za-z][\w-]*$|(?:^|/)(?:Makefile|Dockerfile|LICENSE|Gemfile)$")
_AWK_RANGE = re.compile(r"NR[>=]=([0-9]{1,9})(?:&&NR<=|,NR==)([0-9]{1,9})(?:\{print(?:\$0)?\})?")
_REVISION = re.compile(r"(?:HEAD|@|main|master|develop|[0-9a-f]{7,40}|(?:origin|upstream)/[\w/-]+)(?:[~^]\d*)*")


@dataclass(frozen=True, slots=True)
class Invocation:
    words: list[str]
    stdin: str
    # Gives a path its name in the session.
    name: Callable[[str], str]

    def change(self, verb: Verb, path: str, hunks: tuple[Hunk, ...] = (), content: str | None = None) -> Action:
        return Action(verb, self.name(path), hunks=hunks, content=content, effect=Effect.CHANGE)

    def reads(self, paths: list[str], lines: tuple[int, int] | None = None) -> list[Action]:
        return [Action(Verb.READ, self.name(path), lines, effect=Effect.FETCH) for path in paths if path != "-"]

    def output_to(self, path: str, text: str | None, appends: bool) -> list[Action]:
        if path.startswith("/dev/"):
            return []
        if appends:
            return [self.change(Verb.EDIT, path, (Hunk("", text.removesuffix("\n")),) if text else ())]
        return [self.change(Verb.WRITE, path, content=text)]


def line_range(name: str, words: list[str]) -> tuple[tuple[int, int] | None, list[str]]:
    """The lines that `head`, `tail` or `sed -n` shows, and the files that it is given."""
    if name == "sed":
        arguments, script, files = _sed_arguments(words)
        ranges = sed.printed_lines(script) if arguments.has("-n", "--quiet", "--silent") else []
        return ((min(ranges)[0], max(last for _, last in ranges)) if ranges else None), files
    spelled = [f"-n{word[1:]}" if word[1:].isdigit() and word[0] == "-" else word for word in words]
    arguments = split_arguments(spelled, ("-n", "--lines", "-c", "--bytes"))
    count = arguments.value("-n", "--lines") or "10"
    if arguments.has("-c", "--bytes", "-f", "-F", "--follow") or not re.fullmatch(r"\+?[0-9]{1,9}", count):
        return None, arguments.operands
    if name == "head":
        return (1, int(count)), arguments.operands
    return ((int(count), END) if count.startswith("+") else (-int(count), -1)), arguments.operands


def _cat(run: Invocation) -> list[Action]:
    return run.reads(split_arguments(run.words).operands)


def _nl(run: Invocation) -> list[Action]:
    return run.reads(split_arguments(run.words, ("-b", "-n", "-s", "-v", "-w")).operands)


def _part(name: str) -> Callable[[Invocation], list[Action]]:
    def read(run: Invocation) -> list[Action]:
        lines, files = line_range(name, run.words)
        return run.reads(files, lines) if lines else []

    return read


def _sed_arguments(words: list[str]) -> tuple[Arguments, str, list[str]]:
    # `-i` may carry a backup suffix, which BSD sed takes as a word of its own.
    spelled = [re.sub(r"^(-[a-zA-Z]*?i)[.~].*", r"\1", word) for word in words if word not in ("", ".bak")]
    arguments = split_arguments(spelled, ("-e", "--expression", "-f", "--file"))
    script = arguments.value("-e", "--expression", "-f", "--file")
    if script is None:
        return arguments, "".join(arguments.operands[:1]), arguments.operands[1:]
    return arguments, script, arguments.operands


def _sed(run: Invocation, is_perl: bool = False) -> list[Action]:
    arguments, script, files = _sed_arguments(run.words)
    if not arguments.has("-i", "--in-place"):
        return [] if is_perl else _part("sed")(run)
    steps = sed.changes(script, is_perl or arguments.has("-E", "-r", "--regexp-extended"))
    lines = steps[0][1] if len(steps) == 1 else None
    hunks = tuple(hunk for hunk, numbers in steps if numbers == lines)
    return [Action(Verb.EDIT, run.name(path), lines, hunks, effect=Effect.CHANGE) for path in files]


def _awk(run: Invocation) -> list[Action]:
    found = _AWK_RANGE.fullmatch("".join(run.words[:1]).replace(" ", ""))
    return run.reads(run.words[1:], (int(found[1]), int(found[2]))) if found else []


def _tee(run: Invocation) -> list[Action]:
    arguments = split_arguments(run.words)
    appends = arguments.has("-a", "--append")
    return [action for path in arguments.operands for action in run.output_to(path, run.stdin or None, appends)]


def _remove(run: Invocation) -> list[Action]:
    return [run.change(Verb.DELETE, path) for path in split_arguments(run.words).operands]


def _touch(run: Invocation) -> list[Action]:
    return [run.change(Verb.EDIT, path) for path in split_arguments(run.words, ("-d", "-r", "-t", "-s")).operands]


def _copy(run: Invocation, moves: bool = False) -> list[Action]:
    arguments = split_arguments(run.words, ("-t", "--target-directory"))
    folder = arguments.value("-t", "--target-directory")
    *sources, target = [*arguments.operands, *([f"{folder}/"] if folder else [])] or [""]
    into_folder = len(sources) > 1 or target.endswith(("/", "."))
    actions = []
    for source in sources:
        path = f"{target}/{posixpath.basename(source)}" if into_folder else target
        actions.append(Action(Verb.WRITE, run.name(path), origin=run.name(source), effect=Effect.CHANGE))
        actions += [run.change(Verb.DELETE, source)] if moves else []
    return actions


def _patch(run: Invocation) -> list[Action]:
    arguments = split_arguments([word for word in run.words if "\n" not in word], ("-p", "-i", "-d"))
    if arguments.has("--check", "--dry-run", "--stat", "--cached"):
        return []
    text = run.stdin or next((word for word in run.words if "\n" in word), "")
    return read_patch(text, run.name, reverse=arguments.has("-R", "--reverse"))


def _script(run: Invocation) -> list[Action]:
    files = scripts.written_files(run.stdin or split_arguments(run.words, ("-c", "-e")).value("-c", "-e") or "")
    if files is None:
        return []
    return [run.change(Verb.EDIT, *file) for file in files.items()] or [Action(Verb.SHELL, effect=Effect.CHANGE)]


def _git(run: Invocation) -> list[Action]:
    subcommand, rest = "".join(run.words[:1]), Invocation(run.words[1:], run.stdin, run.name)
    if subcommand in ("rm", "mv", "apply"):
        return [] if "--cached" in rest.words else PROGRAMS["patch" if subcommand == "apply" else subcommand](rest)
    arguments = split_arguments(rest.words, ("-s", "--source", "-b", "-B"))
    revision, paths = _restored(subcommand, arguments)
    return [
        Action(verb, run.name(path) if path else _top(run.name(".")), restores=revision, effect=Effect.CHANGE)
        for path in paths
        for verb in [Verb.EDIT if _FILE_NAME.search(path) else Verb.SHELL]
    ]


def _top(folder: str) -> str:
    """The repository that a command in `folder` acts on: the agent's own, unless the folder is another checkout."""
    return folder if is_absolute(folder) or folder.startswith("..") or "worktree" in folder else "."


def _restored(subcommand: str, arguments: Arguments) -> tuple[str, list[str]]:
    """The revision that files are put back to, and the files; "" stands for the whole repository."""
    operands = [operand.removeprefix(":/") for operand in arguments.operands]
    if subcommand == "reset" and arguments.has("--hard"):
        return "".join(operands[:1]) or "HEAD", [""]
    if subcommand == "restore":
        staged = arguments.has("-S", "--staged")
        if not staged or arguments.has("-W", "--worktree"):
            return arguments.value("-s", "--source") or ("HEAD" if staged else INDEX), operands
    if subcommand == "checkout" and not arguments.has("-b", "-B", "--ours", "--theirs", "--orphan", "-p"):
        first_is_revision = bool(operands) and _REVISION.fullmatch(operands[0]) is not None
        if arguments.before_dashes or (arguments.before_dashes is None and first_is_revision):
            return operands[0], operands[1:] or ([""] if arguments.has("-f", "--force") else [])
        return (INDEX, operands) if operands else ("HEAD", [""] if arguments.has("-f", "--force") else [])
    return "", []


PROGRAMS: dict[str, Callable[[Invocation], list[Action]]] = {
    **dict.fromkeys(("cat", "bat", "less", "more", "Get-Content"), _cat),
    **dict.fromkeys(("rm", "unlink", "Remove-Item"), _remove),
    **dict.fromkeys(("touch", "truncate"), _touch),
    **dict.fromkeys(("apply_patch", "applypatch", "patch"), _patch),
    **dict.fromkeys(("python", "python3", "node"), _script),
    **dict.fromkeys(("sed", "gsed"), _sed),
    "perl": lambda run: _sed(run, is_perl=True),
    "awk": _awk,
    "nl": _nl,
    "head": _part("head"),
    "tail": _part("tail"),
    "tee": _tee,
    "cp": _copy,
    "mv": lambda run: _copy(run, moves=True),
    "git": _git,
}
