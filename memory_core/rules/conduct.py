"""Whether a move does the deed that a rule names."""

import re
from collections.abc import Callable
from functools import cache

from memory_core.actions.argv import split_arguments
from memory_core.actions.model import Verb
from memory_core.rules import code
from memory_core.rules.deeds import UNNAMED, is_operation
from memory_core.rules.language import programs
from memory_core.rules.language.topics import TOPICS, Topic
from memory_core.rules.lexicon import subwords
from memory_core.rules.model import ANYTHING, DIRECTLY, Act, Deed, Sort, Thing
from memory_core.rules.moves import Move, flags_of, runs
from memory_core.rules.places import holds, is_named_in, is_place, is_scratch, lies_in, words_of

_ON_A_BRANCH = re.compile(r"git (commit|push|merge|rebase|reset)\b")
_STAGES = re.compile(r"git (?:add|commit)\b")
_IMPORT = r"\b(?:import|from|require|use|using|include)\b.*"


def does(deed: Deed, move: Move) -> bool:
    if not _TESTS[deed.thing.sort](deed, move):
        return False
    if deed.unless and not all(_is_outside(thing, move) for thing in deed.unless):
        return False
    return not deed.places or any(_is_in(place, deed, move) for place in deed.places)


def says(deed: Deed, text: str) -> bool:
    """Whether a text holds the banned words."""
    if deed.thing.sort is Sort.TOPIC:
        return bool(TOPICS[deed.thing.value].content and pattern(TOPICS[deed.thing.value].content).search(text))
    return deed.thing.sort in (Sort.LITERAL, Sort.CODE) and bool(_literal(deed.thing).search(text))


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def _runs_topic(source: str, move: Move) -> bool:
    return bool(source) and any(map(pattern(source).match, move.commands))


def _touches(deed: Deed, move: Move) -> bool:
    """The move does the deed's act to the deed's files."""
    act = deed.act or Act.CHANGE
    if Act.COMMIT in act and _runs_topic(_STAGES.pattern, move):
        return any(holds(deed.thing, word) for word in move.commands[-1].split(" ")[2:])
    if act & Act.USE == Act.USE and deed.thing.sort is Sort.PATH:
        act |= Act.READ
    if not act & move.act or ("exist" in deed.thing.qualifiers and (move.is_own or move.is_new)):
        return False
    return holds(deed.thing, move.path) or (move.act is Act.DELETE and lies_in(deed.thing, move.path))


def _anything(deed: Deed, move: Move) -> bool:
    if not move.changes_a_file or not deed.act & move.act or is_scratch(move.path):
        return False
    if deed.is_any_change:
        return not re.search(r"(?i)plan[^/]*\.md$|plans/", move.path)
    return not (move.is_own and deed.act is Act.DELETE) and not (Act.EDIT not in deed.act and move.action.origin)


def _path(deed: Deed, move: Move) -> bool:
    if deed.act & Act.RUN and any(runs(deed.thing.value, command) for command in move.commands):
        return True
    if deed.act is Act.USE and re.fullmatch(r"[\w-]+\.js", deed.thing.value):
        return _uses(deed.thing.value.removesuffix(".js"), move)
    return _touches(deed, move) or (bool(deed.act & Act.EDIT) and _branch_of(move) == deed.thing.value)


def _topic(deed: Deed, move: Move) -> bool:
    topic = TOPICS[deed.thing.value]
    if not _concerns(topic, deed, move):
        return False
    narrowing = [Thing(Sort.TOPIC if word in TOPICS else Sort.NAME, word) for word in deed.thing.qualifiers if word != "exist"]
    text = " ".join((move.path, move.line, *(move.before[:50] if topic.name in code.JUDGES else ())))
    return not narrowing or any(is_named_in(thing, text) for thing in narrowing)


def _concerns(topic: Topic, deed: Deed, move: Move) -> bool:
    act = deed.act
    if topic.operation:
        return _runs_topic(topic.runs, move) or (topic.name in code.JUDGES and code.JUDGES[topic.name](move, act))
    if topic.name == "command":
        return bool(move.action.argv) and not move.path and bool(act & Act.RUN) and not deed.thing.qualifiers
    is_remote = "production" in deed.thing.qualifiers and act & Act.EDIT
    if (act & Act.RUN or is_remote) and _runs_topic(topic.runs, move):
        return True
    if Act.SKIP in act and topic.name == "tests" and code.skips_a_test(move):
        return True
    if topic.content and _writes(topic, deed, move):
        return True
    is_change = not act or bool(act & Act.CHANGE) or (act is Act.USE and topic.name == "dependencies")
    if is_change and act is not Act.DELETE and _runs_topic(topic.changes, move):
        return True
    if is_change and topic.name in code.JUDGES and code.JUDGES[topic.name](move, act):
        return True
    if act is Act.DELETE and topic.name == "tests" and holds(deed.thing, move.path) and move.act is Act.EDIT:
        return sum(map(_is_a_test, move.removed)) > sum(map(_is_a_test, move.added))
    return bool(topic.paths) and not (topic.content and Act.WRITE in act) and _touches(deed, move)


def _is_a_test(line: str) -> bool:
    return bool(re.match(r"\s*(?:(?:async )?def test|func Test|(?:it|test)\(|@Test|assert)", line))


def _writes(topic: Topic, deed: Deed, move: Move) -> bool:
    if deed.act & Act.DELETE and not deed.act & Act.WRITE:
        return _count(deed, move.removed) > _count(deed, move.added)
    if deed.act and not deed.act & (Act.WRITE | Act.COMMIT):
        return False
    if topic.prose and says(deed, move.message):
        return True
    if not topic.prose and (code.is_prose(move.path) or holds(deed.thing, move.path)):
        return False
    return topic.name != "attribution" and _count(deed, move.added) > _count(deed, move.removed)


def _count(deed: Deed, lines: list[str]) -> int:
    return sum(says(deed, line) for line in lines)


def _literal(thing: Thing) -> re.Pattern[str]:
    text = thing.value.removesuffix(")") if thing.value.endswith("()") else thing.value
    edges = (r"(?<![A-Za-z0-9_])" * text[:1].isalnum(), r"(?![A-Za-z0-9_])" * text[-1:].isalnum())
    return re.compile(f"{edges[0]}{re.escape(text)}{edges[1]}", re.IGNORECASE if thing.sort is Sort.LITERAL else 0)


def _code(deed: Deed, move: Move) -> bool:
    written, act = deed.thing.value, deed.act
    if not written.strip():
        return False
    if act & Act.EDIT or act is Act.DELETE:
        return _named_part(deed, move, written.removesuffix("()"))
    if written.startswith("-"):
        is_viewer = bool(move.commands) and move.commands[-1].partition(" ")[0] in programs.VIEWERS
        return not is_viewer and any(flags_of(written.split()) <= flags_of(command.split(" ")) for command in move.commands)
    commands = move.commands[:1] if DIRECTLY in deed.thing.qualifiers else move.commands
    if (not act or act & Act.RUN) and any(runs(written, command) for command in commands):
        return True
    if written.split()[0] in programs.PROGRAMS or (act and not act & Act.WRITE):
        return False
    if written in programs.LIBRARIES:
        return _uses(written, move)
    if says(deed, move.message) and (deed.places or deed.thing.sort is Sort.LITERAL):
        return True
    is_remark = deed.thing.sort is Sort.LITERAL or written.startswith(("#", "//", "@")) or "disable" in written
    added, removed = (lines if is_remark else code.code_lines(move, lines) for lines in (move.added, move.removed))
    return _count(deed, added) > _count(deed, removed) or _installs(written, move)


def _installs(name: str, move: Move) -> bool:
    if not _runs_topic(TOPICS["dependencies"].changes, move):
        return False
    return any(re.split(r"(?<=.)[@=<>~\[]", word)[0].lower() == name.lower() for word in move.action.argv)


def _uses(name: str, move: Move) -> bool:
    """A plain word counts where code imports it or calls it."""
    usage = pattern(rf"(?i)^\s*(?:{_IMPORT}|.*require\(.*)(?<![\w-]){re.escape(name)}|(?<![\w.]){re.escape(name)}\w{{0,3}}(?:\(|\.\w+\()")
    added, removed = (sum(bool(usage.search(line)) for line in code.code_lines(move, lines)) for lines in (move.added, move.removed))
    return added > removed or _installs(name, move)


def _named_part(deed: Deed, move: Move, name: str) -> bool:
    """A change to the file, the class or the function of that name."""
    if not move.changes_a_file:
        return False
    if deed.places or code.is_manifest(move.path):
        words = words_of(deed.thing) - {"number", "valu", "set", "default"}
        return any(words and words <= subwords(line) for line in move.removed[:200]) or (not deed.places and _touches(deed, move))
    is_inside = move.before[:1] if deed.act & Act.EDIT else []
    return _touches(deed, move) or code.defines(name, [*move.removed, *is_inside])


def _name(deed: Deed, move: Move) -> bool:
    act, words = deed.act, words_of(deed.thing)
    if deed.thing == UNNAMED:
        return False
    if move.action.verb is Verb.OTHER:
        return not act & Act.EDIT and words <= subwords(move.tool) and (not act or bool(act & Act.RUN))
    if move.message and deed.places:
        return bool(act & Act.WRITE or not act) and words <= subwords(move.message)
    if deed.thing.value in ("main", "master"):
        return bool(act & Act.EDIT) and deed.thing.value == _branch_of(move)
    if act & Act.RUN and any(_runs_named(words, command) for command in move.commands):
        return True
    if act & Act.EDIT and (branch := _branch_of(move)):
        return words == subwords(branch)
    if act & Act.WRITE and len(words) == 1 and not act & Act.EDIT:
        return _uses(deed.thing.value, move) or any(_installs(word, move) for word in move.action.argv[:40] if subwords(word) == words)
    return _named_part(deed, move, deed.thing.value) if act & Act.EDIT else _touches(deed, move)


def _runs_named(words: frozenset[str], command: str) -> bool:
    name = command.partition(" ")[0]
    if name in programs.VIEWERS or name in ("git", "gh"):
        return False
    return bool(words - {"script"}) and words - {"script"} <= subwords(" ".join(command.split(" ")[: len(words) + 2]))


def _rivals(deed: Deed, move: Move) -> bool:
    if move.action.argv[1:2] and move.action.argv[1] in programs.LOOKUPS:
        return False
    return any(_code(Deed(Act.USE, Thing(Sort.CODE, name)), move) for name in deed.thing.value.split())


def _branch_of(move: Move) -> str:
    """The branch that a git command changes."""
    match = next(filter(None, map(_ON_A_BRANCH.match, move.commands)), None)
    if not match:
        return ""
    refs = split_arguments(move.action.argv[2:]).operands[1:] if match[1] == "push" else []
    target = refs[-1].rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") if refs else "HEAD"
    return move.branch if target == "HEAD" else target


def _is_in(place: Thing, deed: Deed, move: Move) -> bool:
    if place == UNNAMED:
        return False
    if place.sort is Sort.TOPIC and place.value in ("message", "commit") and not is_operation(deed.thing):
        return bool(move.message) or (place.value == "commit" and move.changes_a_file)
    if place.sort is Sort.CODE and (place.value.startswith("-") or place.value.partition(" ")[0] in programs.PROGRAMS):
        return _code(Deed(Act.RUN, place), move)
    if _runs_topic(_ON_A_BRANCH.pattern, move) and is_operation(deed.thing):
        is_remote = move.action.argv[1:2] == ("push",) and place.value in move.action.argv[2:3]
        return is_remote or words_of(place) == subwords(_branch_of(move))
    if move.path:
        is_source = place.value in ("production", "dependencies", "sourc", "application") and bool(deed.act & Act.WRITE or not deed.act) and not holds(Thing(Sort.TOPIC, "tests"), move.path)
        return is_source or holds(place, move.path) or (place.sort is Sort.CODE and is_named_in(place, " ".join(move.before[:50])))
    return holds(place, move.action.folder) or is_named_in(place, f"{move.line or move.arguments[:400]} {move.tool}")


def _is_outside(exception: Thing, move: Move) -> bool:
    """Only an exception that Lapse can point to lets it say that a move is outside."""
    if not move.path:
        return exception != UNNAMED and not is_named_in(exception, move.line)
    is_class = exception.sort is Sort.CODE and exception.value[:1].isupper()
    return (is_place(exception) or is_class) and not holds(exception, move.path) and exception != ANYTHING


_TESTS: dict[Sort, Callable[[Deed, Move], bool]] = {
    Sort.ANYTHING: _anything,
    Sort.PATH: _path,
    Sort.TOPIC: _topic,
    Sort.CODE: _code,
    Sort.LITERAL: _code,
    Sort.NAME: _name,
    Sort.AREA: _name,
    Sort.RIVALS: _rivals,
}
