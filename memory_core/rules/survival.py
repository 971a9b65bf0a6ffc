"""Whether a text, such as a summary, still says what a rule says."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from memory_core.rules.conduct import pattern
from memory_core.rules.cues import CHINESE, cue
from memory_core.rules.deeds import UNNAMED, is_operation
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, Token, lex, meaning
from memory_core.rules.model import ANYTHING, Act, Deed, Mode, Rule, Sort, Thing
from memory_core.rules.places import holds, words_of
from memory_core.rules.prose import clauses, sentences
from memory_core.rules.reader import Voice, read_clause, referents, under_heading
from memory_core.rules.shapes import ACTIVATE, BACKUP, MESSAGE, is_branch, is_known

# The share of a rule's words that a restatement needs, where the rule has no structure to go by.
_ENOUGH_WORDS = 0.6
_SORTS = {Tag.TOPIC: Sort.TOPIC, Tag.PATH: Sort.PATH, Tag.CODE: Sort.CODE, Tag.LITERAL: Sort.LITERAL}


@dataclass
class Statement:
    """One clause of a text. `context` is the clause before it, and `sentence` all of its own."""

    clause: str
    context: str
    sentence: str

    @cached_property
    def tokens(self) -> list[Token]:
        return lex(self.clause)

    @cached_property
    def words(self) -> frozenset[str]:
        return meaning(self.tokens)

    @cached_property
    def rules(self) -> list[Rule]:
        return read_clause(self.clause, Voice.REPORT, referents(self.context))

    @cached_property
    def is_binding(self) -> bool:
        """It neither permits nor merely tells what has happened."""
        is_permit = cue("permits").search(self.clause) and not self.has("confines") and not any(rule.deed for rule in self.rules)
        return not (is_permit or cue("narrates").search(self.clause) or cue("withdrawn").search(self.sentence[:600]))

    def has(self, name: str) -> bool:
        return bool(cue(name).search(self.clause))

    def names(self, thing: Thing) -> bool:
        if any(is_same(thing, Thing(_SORTS[token.tag], token.value)) for token in self.tokens if token.tag in _SORTS):
            return True
        return not is_operation(thing) and bool(core := _core(thing)) and core <= self.words


class Digest:
    """A text, read once for any number of rules."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def statements(self) -> list[Statement]:
        return list(self._statements())

    def _statements(self) -> Iterator[Statement]:
        context = ""
        for sentence in sentences(self._text, reported=True):
            text = under_heading(sentence)
            for clause in clauses(text):
                yield Statement(clause, context, text)
                context = clause

    def keeps(self, rule: Rule) -> bool:
        return rule.text in self._text or any(_keeps(statement, rule) for statement in self._cued)

    def may_keep(self, rule: Rule) -> bool:
        """A rule with words that the glossary lacks may be in a text in the other language, and Lapse cannot tell."""
        if (rule.deed and is_known(rule.deed)) or bool(CHINESE.search(rule.clause)) == bool(CHINESE.search(self._text)):
            return False
        return any(found.has("restricts") and found.is_binding and not any(r.deed and is_known(r.deed) for r in found.rules) for found in self._cued)

    @cached_property
    def _cued(self) -> list[Statement]:
        names = ("hint", "restricts", "obliges", "confines")
        return [found for found in self.statements if any(map(found.has, names)) or cue("rules_heading").search(found.sentence[:80])]


def is_kept(rule: Rule, text: str) -> bool:
    return Digest(text).keeps(rule)


def is_same(thing: Thing, other: Thing) -> bool:
    """Whether to name `other` is to name all of `thing`."""
    if thing.sort is Sort.RIVALS or other.sort is Sort.RIVALS:
        return bool(set(thing.value.split()[: None if thing.sort is Sort.RIVALS else 1]) & set(other.value.split()))
    if ANYTHING in (thing, other):
        return thing == other
    if thing.sort is Sort.TOPIC and other.sort is Sort.TOPIC:
        return other.value in (thing.value, TOPICS[thing.value].broader) or {thing.value, other.value} == {"schema", "migrations"}
    if other.sort is Sort.TOPIC and TOPICS[other.value].operation:
        return thing.sort in (Sort.CODE, Sort.PATH) and bool(pattern(TOPICS[other.value].runs).match(thing.value.rpartition("/")[2]))
    if is_operation(thing):
        return other.sort is Sort.CODE and bool(pattern(TOPICS[thing.value].runs).match(other.value))
    if thing.sort is Sort.PATH and (holds(other, thing.value) or other.sort is Sort.PATH):
        return holds(other, thing.value.removeprefix("./")) or other.value.rstrip("/").endswith(thing.value.strip("./"))
    if thing.sort is Sort.TOPIC and other.sort is Sort.PATH:
        return holds(thing, other.value)
    mine, theirs = _core(thing), words_of(other)
    return bool(mine and theirs) and (mine <= theirs or (theirs <= mine and thing.sort is not Sort.TOPIC))


def _core(thing: Thing) -> frozenset[str]:
    """The words without which a text is not about the thing."""
    if thing.sort is Sort.PATH:
        name = thing.value.rstrip("/*").rpartition("/")[2]
        return words_of(Thing(Sort.PATH, name.rpartition(".")[0] or name))
    return words_of(thing)


def _keeps(statement: Statement, rule: Rule) -> bool:
    if not statement.is_binding:
        return False
    deed = rule.deed
    if deed is None or (not is_known(deed) and rule.mode is Mode.FORBID and not deed.unless):
        return _has_the_words(statement, rule) or any(_covers(stated, rule) for stated in statement.rules)
    if any(_covers(stated, rule) for stated in statement.rules):
        return True
    bans = [stated.deed for stated in statement.rules if stated.mode is Mode.FORBID and stated.deed and is_known(stated.deed)]
    if rule.mode is not Mode.FORBID:
        is_banned = any(is_same(wanted, ban.thing) for ban in bans for wanted in rule.wanted)
        return not is_banned and _asks_for(statement, rule, deed)
    if deed.thing == ANYTHING:
        return _limits_changes(statement, deed, bans)
    if rule.wanted and statement.names(rule.wanted[0]) and not statement.names(deed.thing):
        return statement.has("obliges") and not statement.has("restricts")
    is_favoured = any(is_same(deed.thing, wanted) for stated in statement.rules for wanted in stated.wanted)
    return not bans and not is_favoured and statement.has("restricts") and statement.names(deed.thing)


def _covers(stated: Rule, rule: Rule) -> bool:
    if stated.mode is not rule.mode or not stated.deed or not rule.deed:
        return False
    if rule.wanted and stated.wanted and is_same(rule.wanted[0], stated.wanted[0]) and rule.mode is Mode.FORBID:
        return True
    if rule.mode is not Mode.FORBID and not is_same(rule.wanted[0], stated.wanted[0]):
        return False
    mine, theirs = rule.deed, stated.deed
    if not is_same(mine.thing, theirs.thing) or (mine.act and theirs.act and not mine.act & theirs.act):
        return False
    if mine.thing == ANYTHING and (Act.EDIT in mine.act) > (Act.EDIT in theirs.act):
        return False
    if mine.thing == ANYTHING and not all(any(is_same(a, b) for b in theirs.unless) for a in mine.unless if a != UNNAMED):
        return False
    if mine.is_any_change and not theirs.is_any_change:
        return False
    branches = [place for place in theirs.places if is_branch(place)]
    return not branches or any(place in branches for place in mine.places)


def _limits_changes(statement: Statement, deed: Deed, bans: list[Deed]) -> bool:
    if deed.unless:
        is_reversed = any(is_same(allowed, ban.thing) for ban in bans for allowed in deed.unless)
        return not is_reversed and statement.has("confines") and all(map(statement.names, deed.unless))
    if bans or not (statement.has("restricts") or statement.has("confines")):
        return False
    verbs = [token.act for token in statement.tokens if token.tag is Tag.VERB]
    is_general = not any(token.tag in _SORTS for token in statement.tokens)
    return (deed.is_any_change and statement.has("plan")) or (is_general and any(act & deed.act for act in verbs))


def _asks_for(statement: Statement, rule: Rule, deed: Deed) -> bool:
    if not any(map(statement.names, rule.wanted)):
        return False
    if rule.mode is Mode.LANGUAGE:
        return not statement.has("restricts") or any(stated.mode is Mode.LANGUAGE for stated in statement.rules)
    stands_alone = rule.mode is Mode.MEANS or rule.wanted[0] in (ACTIVATE, BACKUP) or deed.thing in (MESSAGE, ANYTHING)
    is_about_it = stands_alone or Statement(statement.sentence[:400], "", "").names(deed.thing)
    return statement.has("obliges") and is_about_it


def _has_the_words(statement: Statement, rule: Rule) -> bool:
    words = rule.words
    if bool(CHINESE.search(rule.clause)) != bool(CHINESE.search(statement.clause)):
        words = frozenset(word for word in words if word.isascii())
    if not words or len(words & statement.words) < min(_ENOUGH_WORDS * len(words), max(1, len(words) - 1)):
        return False
    is_ban = any(stated.mode is Mode.FORBID for stated in statement.rules)
    return statement.has("restricts") if rule.mode is Mode.FORBID else not is_ban or bool(cue("restricts").search(rule.clause))
