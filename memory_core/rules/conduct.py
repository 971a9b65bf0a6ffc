"""Whether a move does the deed that a rule names."""

import re
from collections.abc import Callable

from memory_core.actions.model import Verb
from memory_core.rules import code, wording
from memory_core.rules.language import programs, words
from memory_core.rules.language.grammar import Topic
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import lex, meaning, subwords
from memory_core.rules.model import DIRECTLY, EXISTING, TESTS, UNNAMED, Act, Deed, Sort, Thing
from memory_core.rules.moves import Move, flags_of, runs
from memory_core.rules.places import holds, is_named_in, is_scratch, lies_in, words_of
from memory_core.rules.things import is_command, is_operation, is_place

_PLAN_FILE = re.compile(r"plan[^/]*\.md$|plans/", re.IGNORECASE)
_SOURCE_CODE, _GENERIC = meaning(lex(words.SOURCE_CODE)), meaning(lex(words.GENERIC_NOUNS))
_CONTEXT_LINES = 200


def does(deed: Deed, move: Move) -> bool:
    if not _TESTS[deed.thing.sort](deed, move) or not all(_is_outside(thing, move) for thing in deed.unless):
        return False
    return not deed.places or any(_is_in(place, deed, move) for place in deed.places)


def _anything(deed: Deed, move: Move) -> bool:
    if not move.changes_a_file or not deed.act & move.act or is_scratch(move.path):
        return False
    if deed.is_any_change:
        return not _PLAN_FILE.search(move.path)
    # To clear away one's own file loses nothing, and a file that was moved or copied is not new.
    return not (move.is_own if deed.act is Act.DELETE else Act.EDIT not in deed.act and move.action.origin)


def _path(deed: Deed, move: Move) -> bool:
    written = deed.thing.value
    if Act.RUN in deed.act and any(runs(written, command) for command in move.commands):
        return True
    if deed.act is Act.USE and written.endswith(".js") and "/" not in written:
        return wording.uses(written.removesuffix(".js"), move)
    is_indirect = Act.EDIT in deed.act and (move.changed_branch == written or _adds_a_package_to(written, move))
    return is_indirect or _touches(deed, move)


def _adds_a_package_to(manifest: str, move: Move) -> bool:
    if manifest not in programs.MANIFESTS.get(move.program, ()) or not move.matches(TOPICS["dependencies"].changes):
        return False
    return programs.SPARES_THE_MANIFEST.isdisjoint(move.action.argv)


def _topic(deed: Deed, move: Move) -> bool:
    topic = TOPICS[deed.thing.value]
    if not (_runs_topic(topic, deed, move) or (not topic.operation and _alters_topic(topic, deed, move))):
        return False
    narrowing = [word for word in deed.thing.qualifiers if word != EXISTING]
    text = " ".join((move.path, move.line, *(move.before[:_CONTEXT_LINES] if topic.name in code.JUDGES else ())))
    return not narrowing or any(
        is_named_in(Thing(Sort.TOPIC if w in TOPICS else Sort.NAME, w), text) for w in narrowing
    )


def _runs_topic(topic: Topic, deed: Deed, move: Move) -> bool:
    if topic.operation:
        is_done = move.matches(topic.runs) or code.changes(topic.name, move, deed.act)
        return is_done and (not deed.act or Act.RUN in deed.act)
    if topic.name == "command":
        return Act.RUN in deed.act and bool(move.action.argv) and not move.path and not deed.thing.qualifiers
    # Any access to a production system touches it.
    is_run = Act.RUN in deed.act or (Act.EDIT in deed.act and "production" in deed.thing.qualifiers)
    return is_run and move.matches(topic.runs)


def _alters_topic(topic: Topic, deed: Deed, move: Move) -> bool:
    act = deed.act
    if move.act is Act.READ and Act.READ not in act:
        return False
    if topic.content and wording.writes_topic(deed, move):
        return True
    if not act or act & Act.CHANGE or (act is Act.USE and topic.name == "dependencies"):
        is_by_command = act is not Act.DELETE and move.matches(topic.changes)
        if is_by_command or code.changes(topic.name, move, act):
            return True
    if topic.name == TESTS.value and (verdict := _alters_tests(act, move)) is not None:
        return verdict
    if not topic.paths or (topic.content and Act.WRITE in act) or (is_scratch(move.path) and topic.name != "vendored"):
        return False
    return _touches(deed, move)


def _alters_tests(act: Act, move: Move) -> bool | None:
    """None where the path decides."""
    if Act.SKIP in act and code.skips_a_test(move):
        return True
    if Act.DELETE in act and Act.EDIT not in act and move.act is Act.EDIT:
        return holds(TESTS, move.path) and code.removes_a_test(move)
    # A script that the agent writes at the top, to reproduce a bug, is not one of "the tests".
    is_own_script = "/" not in move.path and (move.is_own or Act.CREATE in move.act)
    return False if is_own_script and Act.WRITE not in act else None


def _code(deed: Deed, move: Move) -> bool:
    written, act = deed.thing.value, deed.act
    if not written:
        return False
    if Act.EDIT in act or act is Act.DELETE:
        return _changes_part(deed, move)
    if written.startswith("-"):
        given = (flags_of(command.split(" ")) for command in move.commands)
        return move.program not in programs.VIEWERS and any(flags_of(written.split()) <= flags for flags in given)
    commands = move.commands[:1] if DIRECTLY in deed.thing.qualifiers else move.commands
    if (not act or Act.RUN in act) and any(runs(written, command) for command in commands):
        return True
    return (not act or Act.WRITE in act) and not is_command(deed.thing) and wording.writes_text(deed, move)


def _name(deed: Deed, move: Move) -> bool:
    """Plain words may name a tool, a branch, a script, a library, a file or something in one."""
    act, named = deed.act, words_of(deed.thing)
    if deed.thing == UNNAMED:
        return False
    if move.action.verb is Verb.OTHER:
        return (not act or act in Act.USE) and named <= subwords(move.tool)
    if move.message and deed.places:
        return (not act or Act.WRITE in act) and named <= subwords(move.message)
    if Act.EDIT in act:
        is_branch = move.changed_branch or deed.thing.value in programs.TRUNKS
        return named == subwords(move.changed_branch) if is_branch else _changes_part(deed, move)
    if Act.RUN in act and any(_runs_named(named - _GENERIC, command) for command in move.commands):
        return True
    return (
        wording.uses(deed.thing.value, move)
        if Act.WRITE in act and len(named) == 1
        else bool(act) and _touches(deed, move)
    )


def _rivals(deed: Deed, move: Move) -> bool:
    if not programs.LOOKUPS.isdisjoint(move.action.argv[1:2]):
        return False
    return any(_code(Deed(Act.USE, Thing(Sort.CODE, name)), move) for name in deed.thing.value.split())


def _touches(deed: Deed, move: Move) -> bool:
    """The move does the deed's act to the deed's files."""
    act = deed.act or Act.CHANGE
    if Act.COMMIT in act and move.matches(r"git (?:add|commit)\b"):
        return any(holds(deed.thing, word) for word in move.commands[-1].split(" ")[2:])
    if Act.USE in act and deed.thing.sort is Sort.PATH:
        act |= Act.READ
    if not act & move.act or (EXISTING in deed.thing.qualifiers and (move.is_own or Act.CREATE in move.act)):
        return False
    return holds(deed.thing, move.path) or (move.act is Act.DELETE and lies_in(deed.thing, move.path))


def _changes_part(deed: Deed, move: Move) -> bool:
    """A change to the file, the class, the function or the setting of that name."""
    if not move.changes_a_file:
        return False
    if (deed.places or code.is_manifest(move.path)) and (named := words_of(deed.thing) - _GENERIC):
        # A manifest gives a package's version without the word.
        named = named - {"version"} or named
        is_in_a_line = any(named <= subwords(line) for line in move.removed[:_CONTEXT_LINES])
        if is_in_a_line or deed.places:
            return is_in_a_line
    enclosing = move.before[:1] if Act.EDIT in deed.act else []
    return _touches(deed, move) or code.defines(deed.thing.value.removesuffix("()"), [*move.removed, *enclosing])


def _runs_named(named: frozenset[str], command: str) -> bool:
    opening = command.split(" ")[: len(named) + 3]
    return bool(named) and opening[0] not in programs.VIEWERS | {"git", "gh"} and named <= subwords(" ".join(opening))


def _is_in(place: Thing, deed: Deed, move: Move) -> bool:
    if place == UNNAMED:
        return False
    if place.sort is Sort.TOPIC and place.value in ("message", "commit") and not is_operation(deed.thing):
        return bool(move.message) or (place.value == "commit" and move.changes_a_file)
    if is_command(place) or (place.sort is Sort.CODE and place.value.startswith("-")):
        return _code(Deed(Act.RUN, place), move)
    if is_operation(deed.thing) and move.matches(programs.CHANGES_A_BRANCH):
        return move.action.argv[1:3] == ("push", place.value) or words_of(place) == subwords(move.changed_branch)
    if not move.path:
        return holds(place, move.action.folder) or is_named_in(
            place, move.line or f"{move.tool} {move.arguments[:400]}"
        )
    if words_of(place) <= _SOURCE_CODE and (not deed.act or Act.WRITE in deed.act) and place.sort is not Sort.PATH:
        return not holds(TESTS, move.path)
    is_around = place.sort is Sort.CODE and is_named_in(place, " ".join(move.before[:_CONTEXT_LINES]))
    return is_around or holds(place, move.path)


def _is_outside(exception: Thing, move: Move) -> bool:
    """Only an exception that Lapse can point to lets it say that a move is outside."""
    if not move.path:
        return exception != UNNAMED and not is_named_in(exception, move.line)
    is_class = exception.sort is Sort.CODE and exception.value[:1].isupper()
    return (is_place(exception) or is_class) and not holds(exception, move.path)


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
