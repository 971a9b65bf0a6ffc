"""Whether a move writes what a rule bans: a literal, an identifier, a library, or a topic's pattern."""

import re
from functools import lru_cache

from memory_core.rules import code
from memory_core.rules.language import programs
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import subwords
from memory_core.rules.model import MESSAGE, Act, Deed, Sort, Thing
from memory_core.rules.moves import Move
from memory_core.rules.places import holds

_IMPORT = r"^\s*(?:(?:import|from|require|use|using|include)\b|.*require\().*"
_VERSION_OR_EXTRAS = re.compile(r"(?<=.)[@=<>~\[].*")
# Code in a rule that stands in comments, where other code is not looked for.
_REMARK = re.compile(r"#|//|@|.*disable")


def says(thing: Thing, text: str) -> bool:
    pattern = _pattern(thing)
    return pattern is not None and pattern.search(text) is not None


def writes_topic(deed: Deed, move: Move) -> bool:
    topic = TOPICS[deed.thing.value]
    if Act.DELETE in deed.act and Act.WRITE not in deed.act:
        return _gain(_pattern(deed.thing), move.added, move.removed) < 0
    if deed.act and not deed.act & (Act.WRITE | Act.COMMIT):
        return False
    if move.message:
        return (topic.prose or MESSAGE in deed.places) and says(deed.thing, move.message)
    # A secret belongs in a file for secrets, and a trailer means nothing outside a commit.
    if (
        topic.name in ("attribution", "sign-off")
        or holds(deed.thing, move.path)
        or (code.is_prose(move.path) and not topic.prose)
    ):
        return False
    return _gain(_pattern(deed.thing), move.added, move.removed) > 0


def writes_text(deed: Deed, move: Move) -> bool:
    """A literal counts anywhere. Code counts in code, and in a commit's message where the rule says so."""
    thing = deed.thing
    if thing.value in programs.LIBRARIES:
        return uses(thing.value, move)
    is_literal = thing.sort is Sort.LITERAL
    if move.message:
        return (is_literal or bool(deed.places)) and says(thing, move.message)
    if not move.changes_a_file:
        return _installs(thing.value, move)
    if is_literal or _REMARK.match(thing.value):
        return _gain(_pattern(thing), move.added, move.removed) > 0
    return _gain_in_code(_pattern(thing), move) > 0


def uses(name: str, move: Move) -> bool:
    """A plain word counts where code imports it or calls it."""
    if not move.changes_a_file:
        return _installs(name, move)
    word = re.escape(name)
    usage = re.compile(rf"{_IMPORT}(?<![\w-]){word}|(?<![\w.]){word}\w{{0,3}}(?:\(|\.\w+\()", re.IGNORECASE)
    return _gain_in_code(usage, move) > 0


def _installs(name: str, move: Move) -> bool:
    if not move.matches(TOPICS["dependencies"].changes):
        return False
    return any(subwords(_VERSION_OR_EXTRAS.sub("", word[:200])) == subwords(name) for word in move.action.argv[2:40])


def _gain(pattern: re.Pattern[str] | None, added: list[str], removed: list[str]) -> int:
    """To move or reword a line that already had it adds nothing."""
    if pattern is None:
        return 0
    return len(list(filter(pattern.search, added))) - len(list(filter(pattern.search, removed)))


def _gain_in_code(pattern: re.Pattern[str] | None, move: Move) -> int:
    return _gain(pattern, code.code_lines(move, move.added), code.code_lines(move, move.removed))


@lru_cache(maxsize=1024)
def _pattern(thing: Thing) -> re.Pattern[str] | None:
    if thing.sort is Sort.TOPIC:
        return re.compile(content) if (content := TOPICS[thing.value].content) else None
    if thing.sort not in (Sort.LITERAL, Sort.CODE) or not thing.value:
        return None
    text = thing.value[:-1] if thing.value.endswith("()") else thing.value
    start, end = r"(?<!\w)" * text[0].isalnum(), r"(?!\w)" * text[-1].isalnum()
    flags = re.ASCII | (re.IGNORECASE if thing.sort is Sort.LITERAL else re.NOFLAG)
    return re.compile(f"{start}{re.escape(text)}{end}", flags)
