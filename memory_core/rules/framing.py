"""Reads one clause: it is put into plain words, and the first frame that fits gives its rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from memory_core.rules.cues import MAX_CLAUSE_CHARS, as_an_order, cue, frames_for, in_plain_words, without_openings
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.lexicon import Tag, lex, meaning, subwords
from memory_core.rules.model import ACTIVATE, ANYTHING, Act, Mode, Rule, Sort, Term
from memory_core.rules.phrases import NOTHING_SAID, Referents, things_in
from memory_core.rules.places import words_of
from memory_core.rules.shapes import BUILDERS
from memory_core.rules.shapes.reading import Reading
from memory_core.rules.things import is_about_something_known, is_branch, is_exact
from memory_core.rules.veil import unveil


class Voice(Enum):
    MESSAGE = auto()
    # Mostly about what is to be built: only a plain rule about something known counts.
    DOCUMENT = auto()
    # A summary, or the agent's own words.
    REPORT = auto()


# An action is judged against a rule only if its structure explains all but this many of the clause's words.
_SPARE_WORDS = {Voice.MESSAGE: 3, Voice.DOCUMENT: 1, Voice.REPORT: MAX_CLAUSE_CHARS}


class _Parts(NamedTuple):
    """A clause, taken apart into its demand and the gates and conditions around that."""

    core: str
    with_conditions: str
    term: Term
    until: str
    has_condition: bool

    @classmethod
    def of(cls, clause: str, voice: Voice) -> "_Parts":
        clause = cue("idle_condition").sub(
            lambda idle: idle[0] if voice is Voice.DOCUMENT and idle[0].count(" ") > 4 else "", clause
        )
        until = cue("until").search(clause)
        term = Term.STANDING
        for name, its_term in (("this_task", Term.THIS_TASK), ("gate", Term.GATED), ("for_now", Term.UNTIL_GO)):
            clause, count = cue(name).subn(" ", clause)
            term = its_term if count else term
        core, conditions = cue("condition").subn("", clause)
        # An "until" that the agent cannot bring about holds until the user says that it has come.
        waits_for_news = until and until.start() <= len(core) + 1 and not cue("own_progress").search(until[0])
        core = without_openings(" ".join(core.split()))
        return cls(core, clause, term, until[0] if until else "", conditions > bool(waits_for_news))

    def fill(self, draft: Rule) -> Rule:
        said = self.with_conditions
        words = meaning(lex(cue("restricts").sub(" ", said))) or meaning(lex(said))
        return replace(
            draft, term=self.term, words=words, until=meaning(lex(self.until)), uncheckable=self.has_condition
        )


def read_clause(
    clause: str, voice: Voice, context: tuple[str, ...] = (), quoted: str = "", is_listed: bool = False
) -> list[Rule]:
    """`context` is the clauses before it, and `quoted` its sentence. A clause that `is_listed` stands among rules."""
    whole = in_plain_words(without_openings(clause, *["reporting"] * (voice is Voice.REPORT)))
    if cue("idiom").match(whole) or (cue("specification").match(whole) and not is_listed):
        return []
    whole = cue("reason").sub("", whole)
    draft = Rule(
        unveil(quoted or clause).strip(), unveil(clause).strip(), Mode.DUTY, in_document=voice is Voice.DOCUMENT
    )
    is_standing = is_listed or voice is Voice.REPORT or bool(cue("standing").search(f"{clause} {whole}"))
    rules = _by_frames(whole, draft, voice, context, is_standing)
    if any(map(is_exact, rules)) or (order := as_an_order(whole)) == whole:
        return rules
    recast = _by_frames(in_plain_words(order), draft, voice, context, is_standing)
    return list(filter(is_exact, recast)) or rules


def _by_frames(whole: str, draft: Rule, voice: Voice, context: tuple[str, ...], is_standing: bool) -> list[Rule]:
    """The rules of the first frame that yields any."""
    parts = _Parts.of(whole, voice)
    for frame, groups in _matches(whole, parts.core):
        if frame.weak and voice is Voice.DOCUMENT and not is_standing:
            continue
        if frame.demanded and not cue("demands").search(draft.clause):
            continue
        earlier = next((found for found in map(_referents, reversed(context)) if found.things), NOTHING_SAID)
        reading = Reading(frame, groups, _framed(parts.fill(draft), frame, groups), earlier, is_standing)
        if rules := list(BUILDERS[frame.shape](reading)):
            is_loose = frame.shape is Shape.NAMED_BAN and voice is Voice.MESSAGE
            uncheckable = not is_loose and _unexplained(groups, rules) > _SPARE_WORDS[voice]
            return [
                replace(rule, term=_term_of(rule, is_standing), uncheckable=uncheckable or rule.uncheckable)
                for rule in rules
            ]
    return []


def _matches(whole: str, core: str) -> Iterator[tuple[Frame, dict[str, str]]]:
    """In "leave docs/ alone except the index" the exception stands apart from the object that it narrows."""
    exception = cue("exception").search(core)
    for frame in frames_for(whole):
        if match := frame.regex.fullmatch(whole if frame.whole else core):
            yield frame, _groups(match)
        elif exception and frame.shape is Shape.BAN and (match := frame.regex.fullmatch(core, 0, exception.start())):
            yield frame, _groups(match) | {"what": match["what"] + exception[0].lstrip(",")}


def _groups(match: re.Match[str]) -> dict[str, str]:
    return {name: value for name, value in match.groupdict().items() if value is not None}


@lru_cache(maxsize=64)
def _referents(context: str) -> Referents:
    subject, *description = cue("describes").split(without_openings(context), maxsplit=1)
    tokens = lex(subject)
    # In "callers rely on the signatures" the callers are no part of the object.
    if (rest := list(dropwhile(lambda token: token.tag is Tag.WORD, tokens))) and rest[0].tag is Tag.VERB:
        tokens = rest
    things = [thing for thing in things_in(tokens) if thing.sort is not Sort.NAME or is_branch(thing)]
    # "Read the code, but don't change it."
    if [token.act or token.tag for token in tokens] == [Act.READ, Tag.EVERYTHING]:
        things = [ANYTHING]
    # As in "Tests: do not modify".
    is_a_label = len(tokens) == len(things) == 1
    paths = [thing for thing in things if thing.sort is Sort.PATH]
    return Referents(tuple(paths or things[-1:]), bool(description) or is_a_label)


def _framed(draft: Rule, frame: Frame, groups: dict[str, str]) -> Rule:
    has_condition = not frame.whole or any(map(cue("condition").search, groups.values()))
    term = draft.term if frame.term is Term.STANDING else frame.term
    return replace(draft, term=term, uncheckable=draft.uncheckable and has_condition)


def _unexplained(groups: dict[str, str], rules: list[Rule]) -> int:
    """Two Chinese characters count as one word."""
    set_aside = ("topic", "good", *(("step", "means") if ACTIVATE in rules[0].wanted else ()))
    said = meaning(lex(" , ".join(text for name, text in groups.items() if name not in set_aside)))
    things = [thing for rule in rules for thing in rule.things if thing.value.count(" ") < 2 or thing.sort is Sort.CODE]
    left = said.difference(*(words_of(thing) | subwords(" ".join(thing.qualifiers[:1])) for thing in things))
    return sum(2 if word.isascii() else 1 for word in left) // 2


def _term_of(rule: Rule, is_standing: bool) -> Term:
    """A ban on all changes waits for a go-ahead, unless it asks for approval each time. A loose remark soon lapses."""
    if rule.bans_any_change:
        asks_each_time = rule.term is Term.GATED and not cue("until").search(rule.clause)
        return Term.GATED if asks_each_time and not cue("plan").search(rule.text) else Term.UNTIL_GO
    is_loose = rule.term is Term.STANDING and not is_standing and not is_about_something_known(rule)
    return Term.THIS_TASK if is_loose else rule.term
