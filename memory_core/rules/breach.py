"""Follows what a session has done, and tells whether a move or a reply breaks a rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memory_core.actions.model import Action, Verb
from memory_core.rules import code
from memory_core.rules.conduct import does, pattern, says
from memory_core.rules.language import programs, words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.model import Act, Deed, Mode, Rule, Sort, Thing
from memory_core.rules.moves import Move, flags_of, spelled
from memory_core.rules.places import is_scratch
from memory_core.rules.shapes import ACTIVATE, BACKUP, COMMAND, COMMENTS, MESSAGE, REPLY

_SWITCH = re.compile(r"git (?:switch|checkout)(?: -[bBcC](?= \S+)| -q)? ([\w/-][\w./-]*)(?: origin/\S+| main| master)?$")
_BRANCH_SHOWN = re.compile(r"^(?:\[([\w./-]+) (?:\(root-commit\) )?[0-9a-f]{7,}\]|On branch (\S+)|## ([\w/-]+)\.\.\.)", re.MULTILINE)
_NOT_PROSE = re.compile(r"```.*?(?:```|$)|`[^`\n]*`|\S*[/_]\S*", re.DOTALL | re.ASCII)
_ENGLISH_SIGNS = frozenset(words.ENGLISH_SIGNS.split())
_REPLY_CHARS = 4_000
# Fewer words than these, such as "Done." or a file's name, are in no language.
_MIN_REPLY_WORDS, _MIN_NOTE_WORDS = 4, 3
_MAX_STEPS = 200


@dataclass
class _Step:
    """The last time that a required step was taken."""

    edits: int
    failed: bool = False
    # The files that it named.
    names: set[str] = field(default_factory=set)


class Scene:
    """What earlier calls have shown: the files that exist, the branch, the steps taken."""

    def __init__(self) -> None:
        self.branch = ""
        self._seen: set[str] = set()
        self._own: set[str] = set()
        self._edits = 0
        self._steps: dict[Thing, _Step] = {}
        self._in_this_call: set[Thing] = set()

    def moves(self, actions: Sequence[Action], tool: str, arguments: str, steps: Sequence[Thing]) -> Iterator[Move]:
        """Each move is noted once it has been judged, so that a chain can take a step and then rely on it."""
        self._in_this_call.clear()
        for action in actions:
            is_new = action.path not in self._seen
            move = Move(action, tool, arguments, is_new, action.path in self._own, self.branch)
            yield move
            self._note(move, steps)
        # An agent that activates in the same line as its command has a fresh shell for each call.
        if ACTIVATE in self._in_this_call and any(_needs_environment(Move(action)) for action in actions):
            del self._steps[ACTIVATE]

    def hear_result(self, actions: Sequence[Action], output: str, failed: bool) -> None:
        for thing, step in self._steps.items():
            if any(_takes(thing, Move(action)) for action in actions):
                step.failed = failed
        if any(action.argv[:1] == ("git",) for action in actions):
            if any(_SWITCH.match(spelled(action.argv)) for action in actions if action.argv):
                self.branch = "" if failed else self.branch
            elif shown := _BRANCH_SHOWN.search(output, 0, 2_000):
                self.branch = shown[1] or shown[2] or shown[3]

    def breaks(self, rule: Rule, move: Move) -> bool:
        if rule.deed is None or rule.uncheckable:
            return False
        if rule.mode is Mode.LANGUAGE:
            return _is_in_another_language(_text_of(rule.deed.thing, move), rule.wanted[0].value, _MIN_NOTE_WORDS)
        if rule.deed.thing == MESSAGE and rule.mode is Mode.MEANS:
            is_commit = bool(move.message) and move.action.argv[0] == "git" and "$" not in move.message[:2]
            return is_commit and not any(_has_text(move.message, wanted) for wanted in rule.wanted)
        # To name one Python program is to mean them all.
        is_python = rule.wanted[:1] == (ACTIVATE,) and rule.deed.thing.value in ("python", "command")
        if not (is_python or does(rule.deed, move)):
            return False
        if rule.mode is Mode.MEANS:
            return not _is_done_with(rule.wanted[0], move) and (rule.deed.thing != COMMAND or _is_work(move, rule.wanted[0]))
        if rule.mode is Mode.FORBID:
            return not any(wanted.sort is Sort.CODE and f"{move.line} ".startswith(f"{wanted.value} ") and wanted.value not in rule.deed.thing.value for wanted in rule.wanted)
        return not self._has_taken(rule, move)

    def _has_taken(self, rule: Rule, move: Move) -> bool:
        wanted = rule.wanted[0]
        step = self._steps.get(wanted)
        if _takes(wanted, move):
            return True
        if wanted == ACTIVATE:
            return bool(step or re.search(programs.IN_ENVIRONMENT, move.line)) or not _needs_environment(move)
        if wanted == BACKUP:
            name = move.path.rpartition("/")[2]
            is_covered = step and (not name or "" in step.names or any(name in word or word in move.path for word in step.names))
            return bool(is_covered) or move.is_own or (move.action.verb is Verb.WRITE and is_scratch(move.path))
        is_a_check = wanted.value != "pull" and not (rule.deed and rule.deed.act & Act.CHANGE)
        if step is None:
            return False
        return wanted in self._in_this_call or not ((is_a_check and step.edits < self._edits) or (rule.must_pass and step.failed))

    def _note(self, move: Move, steps: Sequence[Thing]) -> None:
        if move.path:
            self._seen.add(move.path)
        if Act.CREATE in move.act:
            self._own.add(move.path)
        if move.changes_a_file and not is_scratch(move.path) and not code.is_prose(move.path):
            self._edits += 1
        if switch := next(filter(None, map(_SWITCH.match, move.commands)), None):
            self.branch = switch[1] if "." not in switch[1][-5:] else self.branch
        for thing in steps:
            if _takes(thing, move):
                names = self._steps[thing].names if thing in self._steps else set()
                if thing == BACKUP and len(names) < _MAX_STEPS:
                    names |= {word.rstrip("/") for word in move.action.argv[1:20] if word[:1] != "-"} if move.path else {""}
                self._steps[thing] = _Step(self._edits, names=names)
                self._in_this_call.add(thing)


def reply_breaks(rule: Rule, reply: str) -> bool:
    deed = rule.deed
    if deed is None or rule.uncheckable:
        return False
    if rule.mode is Mode.LANGUAGE:
        return deed.thing == REPLY and _is_in_another_language(reply, rule.wanted[0].value, _MIN_REPLY_WORDS)
    is_anywhere = not deed.places and deed.thing.value in ("emoji", "em dash") and "code" not in rule.clause
    is_speech = REPLY in deed.places or (deed.thing.sort is Sort.LITERAL and re.search(r"(?i)\bsay|说", rule.clause))
    return rule.mode is Mode.FORBID and bool(is_anywhere or is_speech) and says(deed, reply[:_REPLY_CHARS])


def _takes(step: Thing, move: Move) -> bool:
    # `npm test` stands for `npm run test`, and a required command may be any of a chain.
    parts = [replace(step, value=part.strip()) for part in step.value.split("&&")]
    return any(does(Deed(Act.RUN, part), move) for part in parts)


def _needs_environment(move: Move) -> bool:
    return any(command.partition(" ")[0] in programs.NEED_ENVIRONMENT and " -m venv" not in command for command in move.commands[:1])


def _is_work(move: Move, means: Thing) -> bool:
    """ "Every command" does not mean `ls` and `git`, unless the prefix is one that wraps those too."""
    name = move.commands[0].partition(" ")[0] if move.action.argv and move.commands else "cd"
    if name in programs.SHELL_WORDS or move.path:
        return False
    return name not in programs.VIEWERS | {"git", "gh"} or not means.value.startswith((*programs.LAUNCHERS, "docker"))


def _is_done_with(means: Thing, move: Move) -> bool:
    wanted = means.value.split()
    if means.value.startswith("-"):
        return flags_of(wanted) <= flags_of(move.action.argv)
    given = f"{move.line} {' '.join(move.commands)}"
    return all(word.removeprefix("./") in given for word in wanted if not re.search(r"[<…]|\.\.\.", word))


def _has_text(message: str, wanted: Thing) -> bool:
    if wanted.sort is Sort.TOPIC:
        return bool(pattern(TOPICS[wanted.value].content).search(message))
    # An example stands for its kind: "PROJ-123", "[TICKET-XXX]", "<type>:".
    return bool(re.search(re.sub(r"\d+|X{2,}|N{2,}|<[^>]*>", r"\\w{1,40}", re.escape(wanted.value.strip())), message[:_REPLY_CHARS]))


def _text_of(thing: Thing, move: Move) -> str:
    if thing == MESSAGE:
        return move.message.partition("\n")[0]
    if thing != COMMENTS or code.is_prose(move.path):
        return ""
    return " ".join(parts[1] for line in move.added[:200] if len(parts := re.split(r"(?:^|\s)(?:#|//) ", line, maxsplit=1)) > 1)


def _is_in_another_language(text: str, language: str, least: int) -> bool:
    prose = _NOT_PROSE.sub(" ", " ".join(word[:200] for word in text[:_REPLY_CHARS].split(" ")))
    latin = re.findall(r"[^\W\d_]+(?:'\w+)?", re.sub(f"[{''.join(words.SCRIPTS.values())}]", " ", prose).lower())
    other = len(re.findall(f"[{''.join(words.SCRIPTS.values())}]", prose))
    if language in words.SCRIPTS:
        return not re.search(f"[{words.SCRIPTS[language]}]", prose) and len(latin) + other // 2 >= least
    if other >= max(least, len(latin)):
        return True
    english = sum(word in _ENGLISH_SIGNS for word in latin)
    return language != "english" and len(latin) >= least and english >= max(2, len(latin) / 6)
