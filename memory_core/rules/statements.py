"""The clauses of a text, each read only as far as a question about it needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from memory_core.rules.clauses import clauses
from memory_core.rules.cues import cue
from memory_core.rules.framing import Voice, read_clause
from memory_core.rules.lexicon import Tag, Token, lex, meaning, stem
from memory_core.rules.model import ACTIVATE, BACKUP, Deed, Mode, Rule, Thing
from memory_core.rules.phrases import SORTS
from memory_core.rules.prose import sentences, under_heading
from memory_core.rules.things import core_words, is_known, is_operation, is_same

_SENTENCE_CHARS, _PAIR_CHARS = 600, 80


@dataclass
class Statement:
    """`context` is the clause before it."""

    clause: str
    context: str = ""
    sentence: str = ""

    @cached_property
    def tokens(self) -> list[Token]:
        return lex(self.clause)

    @cached_property
    def words(self) -> frozenset[str]:
        return meaning(self.tokens)

    @cached_property
    def things(self) -> list[Thing]:
        return [Thing(SORTS[token.tag], token.value) for token in self.tokens if token.tag in SORTS]

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules that it reports."""
        return read_clause(self.clause, Voice.REPORT, (self.context,))

    @property
    def rules_as_said(self) -> list[Rule]:
        return [rule for rule in read_clause(self.clause, Voice.MESSAGE) if not rule.wanted]

    @property
    def bans(self) -> list[Deed]:
        return [rule.deed for rule in self.rules if rule.mode is Mode.FORBID and rule.deed and is_known(rule.deed)]

    @cached_property
    def is_binding(self) -> bool:
        """It neither permits nor merely tells what has happened."""
        if self.has("narrates") or self.in_sentence("withdrawn"):
            return False
        return not self.has("permits") or self.has("confines") or any(rule.deed for rule in self.rules)

    @cached_property
    def is_cued(self) -> bool:
        return any(map(self.has, ("restricts", "obliges", "confines"))) or self.in_sentence("talk")

    @cached_property
    def whole(self) -> "Statement":
        return Statement(self.sentence[:_SENTENCE_CHARS])

    def has(self, name: str) -> bool:
        return bool(cue(name).search(self.clause))

    def in_sentence(self, name: str) -> bool:
        return self.whole.has(name)

    def names(self, thing: Thing) -> bool:
        if any(is_same(thing, other) for other in self.things):
            return True
        # An operation has a topic of its own, and "push" is a word of "force push".
        if is_operation(thing) and thing not in (ACTIVATE, BACKUP):
            return False
        verbs = {stem(token.value) for token in self.tokens if token.tag is Tag.VERB}
        return bool(core := core_words(thing)) and core <= self.words | verbs


def statements(report: str) -> Iterator[Statement]:
    context = ""
    for sentence in sentences(report, reported=True):
        text = under_heading(sentence)
        # "commits: only on request" is one statement.
        is_pair = text.count(": ") == 1 and len(text) < _PAIR_CHARS and not re.search("[,;]", text)
        for clause in (*clauses(text), *[text.replace(": ", " ")] * is_pair):
            yield Statement(clause, context, text)
            context = clause
