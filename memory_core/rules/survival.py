"""Whether a text, such as a summary, still says what a rule says."""

from functools import cached_property
from itertools import islice

from memory_core.rules.cues import cue, is_chinese
from memory_core.rules.lexicon import Tag, stem
from memory_core.rules.model import (
    ACTIVATE,
    ANYTHING,
    BACKUP,
    DEPENDENCIES,
    MESSAGE,
    REPLY,
    UNNAMED,
    Act,
    Deed,
    Mode,
    Rule,
)
from memory_core.rules.prose import HEAD_CHARS
from memory_core.rules.statements import Statement, statements
from memory_core.rules.things import core_words, is_about_something_known, is_branch, is_known, is_operation, is_same

# The share of a rule's words that a restatement needs, where the rule has no structure to go by.
_ENOUGH_WORDS = 0.6
_MAX_CLAUSES = 3_000


class Digest:
    """A text, read once for any number of rules."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _statements(self) -> list[Statement]:
        return list(islice(statements(self._text), _MAX_CLAUSES))

    @cached_property
    def _lower_case(self) -> str:
        return self._text[:HEAD_CHARS].lower()

    def shares_a_word(self, rule: Rule) -> bool:
        """A quick look, which saves reading a text that is about something else."""
        names = [core_words(thing) for thing in rule.things[:1] + rule.wanted] or [rule.words]
        is_named = any(2 * sum(word.rstrip("i") in self._lower_case for word in name) >= len(name) for name in names)
        return is_named or is_chinese(self._text) or rule.clause.lower() in self._lower_case

    def keeps(self, rule: Rule) -> bool:
        candidates = (found for found in self._statements if found.is_cued or found.words & rule.words)
        return any(found.is_binding and _keeps(found, rule) for found in candidates) or self._quotes(rule)

    def may_keep(self, rule: Rule) -> bool:
        """A rule in words that the glossary lacks may be in a text in the other language, and Lapse cannot tell."""
        if is_about_something_known(rule) or _in_one_language(rule.clause, self._text):
            return False
        return any(found.has("restricts") and found.is_binding and not found.bans for found in self._statements)

    def _quotes(self, rule: Rule) -> bool:
        return rule.text in self._text and not any(found.has("withdrawn") for found in self._statements)


def is_kept(rule: Rule, text: str) -> bool:
    return Digest(text).keeps(rule)


def supersedes(rule: Rule, old: Rule) -> bool:
    """A new choice of tool, wrapper or language ends the old one."""
    if (
        rule.mode is not old.mode
        or rule.mode is Mode.STEP
        or not (rule.wanted and old.deed)
        or rule.wanted == old.wanted
    ):
        return False
    if rule.mode is Mode.FORBID:
        return rule.wanted[0].value in old.deed.thing.value.split() and bool(old.wanted)
    return old.deed == rule.deed and not rule.wanted[0].value.startswith("-") and old.deed.thing != MESSAGE


def _keeps(statement: Statement, rule: Rule) -> bool:
    deed = rule.deed
    if any(_covers(stated, rule) for stated in statement.rules):
        return True
    if deed is None or (rule.mode is Mode.FORBID and not is_known(deed) and not deed.unless):
        return _has_the_words(statement, rule)
    if rule.mode is not Mode.FORBID:
        return _asks_for(statement, rule, deed)
    if deed.thing == ANYTHING:
        return _limits_changes(statement, deed)
    if not statement.names(deed.thing):
        is_choice = statement.has("obliges") and not statement.has("restricts")
        return is_choice and any(map(statement.names, rule.wanted))
    if deed.thing == DEPENDENCIES and statement.has("confines") and statement.has("at_hand"):
        return True
    is_favoured = any(is_same(deed.thing, wanted) for stated in statement.rules for wanted in stated.wanted)
    return statement.has("restricts") and not statement.bans and not is_favoured


def _covers(stated: Rule, rule: Rule) -> bool:
    if stated.mode is not rule.mode or not stated.deed or not rule.deed:
        return False
    wants_the_same = bool(rule.wanted and stated.wanted) and is_same(rule.wanted[0], stated.wanted[0])
    if rule.mode is Mode.FORBID:
        return wants_the_same or _includes(stated.deed, rule.deed)
    return wants_the_same and _includes(stated.deed, rule.deed)


def _includes(wide: Deed, deed: Deed) -> bool:
    is_another_act = deed.act and wide.act and not deed.act & wide.act and not is_operation(wide.thing)
    if is_another_act or not is_same(deed.thing, wide.thing):
        return False
    if deed.thing == ANYTHING:
        has_exceptions = all(
            thing == UNNAMED or any(is_same(thing, other) for other in wide.unless) for thing in deed.unless
        )
        is_as_wide = Act.EDIT in wide.act or Act.EDIT not in deed.act
        return wide.is_any_change if deed.is_any_change else has_exceptions and is_as_wide
    places = [place for place in wide.places if is_branch(place) or (deed.places and is_operation(deed.thing))]
    return not places or any(is_same(place, other) for place in deed.places for other in places)


def _limits_changes(statement: Statement, deed: Deed) -> bool:
    if deed.unless:
        is_reversed = any(is_same(allowed, ban.thing) for ban in statement.bans for allowed in deed.unless)
        return not is_reversed and statement.has("confines") and all(map(statement.names, deed.unless))
    if statement.bans or not (statement.has("restricts") or statement.has("confines")):
        return False
    has_the_verb = any(token.tag is Tag.VERB and token.act & deed.act for token in statement.tokens)
    return (deed.is_any_change and statement.has("plan")) or (has_the_verb and not statement.things)


def _asks_for(statement: Statement, rule: Rule, deed: Deed) -> bool:
    is_banned = any(is_same(wanted, ban.thing) for ban in statement.bans for wanted in rule.wanted)
    if rule.mode is Mode.LANGUAGE:
        is_named = stem(rule.wanted[0].value) in statement.words
        return is_named and deed.thing == REPLY and statement.in_sentence("talk") and not statement.has("restricts")
    if is_banned or not any(map(statement.names, rule.wanted)):
        return False
    stands_alone = rule.mode is Mode.MEANS or rule.wanted[0] in (ACTIVATE, BACKUP) or deed.thing == ANYTHING
    return statement.has("obliges") and (stands_alone or statement.whole.names(deed.thing))


def _has_the_words(statement: Statement, rule: Rule) -> bool:
    words = rule.words
    if not _in_one_language(rule.clause, statement.clause):
        words = frozenset(word for word in words if word.isascii())
    if len(words & statement.words) < max(1, min(_ENOUGH_WORDS * len(words), len(words) - 1)):
        return False
    if rule.mode is Mode.FORBID:
        return statement.has("restricts")
    is_ban = any(stated.mode is Mode.FORBID for stated in statement.rules)
    return not is_ban or bool(cue("restricts").search(rule.clause))


def _in_one_language(text: str, other: str) -> bool:
    return is_chinese(text) == is_chinese(other)
