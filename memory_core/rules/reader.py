"""Finds the rules in a text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from memory_core.rules.cues import CHINESE, cue, frames_for, without_openings
from memory_core.rules.deeds import NOTHING_SAID, Referents, things_in
from memory_core.rules.language.grammar import Frame
from memory_core.rules.lexicon import lex, meaning, subwords
from memory_core.rules.model import Mode, Rule, Sort, Term, Thing
from memory_core.rules.places import words_of
from memory_core.rules.prose import MAX_CLAUSE_CHARS, Sentence, clauses, sentences
from memory_core.rules.shapes import ACTIVATE, BUILDERS, Reading, is_known
from memory_core.rules.veil import unveil

MAX_RULES = 200
# A longer sentence is quoted by its clause.
_MAX_QUOTED_CHARS = 240
# A text of this size with several headings, or of twice the size, is a plan, a guide or an agent's own prompt.
_DOCUMENT_CHARS, _DOCUMENT_HEADINGS = 2_000, 3
_MARKDOWN_HEADING = re.compile(r"^#{1,4} ", re.MULTILINE)


class Voice(Enum):
    # Someone talking to the agent, or a project's instruction file.
    MESSAGE = auto()
    # Mostly about what is to be built: only a plain rule about something known counts.
    DOCUMENT = auto()
    # A summary, or the agent's own words.
    REPORT = auto()


# How many words of a clause may go unexplained by its structure, for an action to be judged against it.
_SPARE_WORDS = {Voice.MESSAGE: 3, Voice.DOCUMENT: 1, Voice.REPORT: 9}


def find_rules(text: str) -> list[Rule]:
    """The rules that the author of a message sets, in order."""
    has_headings = len(_MARKDOWN_HEADING.findall(text, 0, 2 * _DOCUMENT_CHARS)) >= _DOCUMENT_HEADINGS
    is_document = len(text) > (_DOCUMENT_CHARS if has_headings else 2 * _DOCUMENT_CHARS)
    voice = Voice.DOCUMENT if is_document else Voice.MESSAGE
    found: dict[str, Rule] = {}
    before = ""
    for sentence in sentences(text):
        for rule in _rules_in(sentence, voice, before):
            found.setdefault(rule.key, rule)
        if len(found) >= MAX_RULES:
            break
        before = sentence.text
    return list(found.values())


def is_about_conduct(rule: Rule) -> bool:
    """An agent's own long prompt is mostly house style, which would bury the user's rules in the ledger."""
    deed = rule.deed
    if deed is None or rule.uncheckable or not is_known(deed):
        return False
    return deed.thing.sort not in (Sort.LITERAL, Sort.AREA) and deed.thing.value not in ("emoji", "em dash", "comments")


def under_heading(sentence: Sentence) -> str:
    """An item of a list headed "Do not:" or "Off limits:", as a sentence of its own."""
    heading, text = sentence.heading if sentence.is_item else "", sentence.text
    if labelled := re.match(r"([^:：]{2,40})[:：] ?(.+)", text):
        heading, text = labelled.groups() if _as_ban(labelled[1]) else (heading, text)
    opening = _as_ban(heading)
    return f"{opening} {text}" if opening and not cue("restricts").match(text) else sentence.text


def _as_ban(heading: str) -> str:
    heading = without_openings(heading)
    if cue("hands_off_heading").fullmatch(heading):
        return "不要动" if CHINESE.search(heading) else "Do not touch"
    if ban := cue("ban_heading").fullmatch(heading):
        return f"不要{ban['action'] or ''}" if CHINESE.search(heading) else f"Do not{ban['verb'] or ''}"
    return ""


@lru_cache(maxsize=4096)
def _rules_in(sentence: Sentence, voice: Voice, before: str) -> tuple[Rule, ...]:
    text = under_heading(sentence)
    is_listed = bool(cue("rules_heading").search(sentence.heading[-80:]))
    if text.endswith((":", "：")) and _as_ban(text):
        return ()
    if (voice is Voice.DOCUMENT and not cue("hint").search(text)) or cue("question").search(text[-400:]):
        return ()
    if voice is Voice.DOCUMENT and sentence.is_nested and not is_listed:
        return ()
    rules: list[Rule] = []
    context = before
    for clause in clauses(text):
        quoted = text if len(text) <= _MAX_QUOTED_CHARS else clause
        found = read_clause(clause, voice, referents(context) if cue("refers_back").search(text) else NOTHING_SAID, quoted, is_listed or _is_standing(text))
        if voice is Voice.DOCUMENT and not is_listed:
            found = [rule for rule in found if rule.deed and is_known(rule.deed) and rule.is_checked]
        rules += found
        context = clause if referents(clause).things else context
    if not rules and is_listed and sentence.is_item and voice is Voice.MESSAGE and (words := meaning(lex(text[:400]))):
        rules.append(Rule(unveil(text), unveil(text), Mode.DUTY, words=words))
    return tuple(_with_replacements(rules, text))


def _is_standing(sentence: str) -> bool:
    return bool(re.search(r"(?i)\b(?:from now on|going forward|rule)\b|以后|从现在", sentence))


def referents(context: str) -> Referents:
    subject, *description = cue("describes").split(context[:MAX_CLAUSE_CHARS], maxsplit=1)
    things = [thing for thing in things_in(lex(subject)) if thing.sort is not Sort.NAME]
    return Referents(tuple([thing for thing in things if thing.sort is Sort.PATH] or things[-1:]), bool(description))


def _with_replacements(rules: list[Rule], sentence: str) -> list[Rule]:
    """ "Don't call pytest; use `make test`" wants the one and bans the other, in one rule."""
    bans = [rule for rule in rules if rule.mode is Mode.FORBID and rule.deed and rule.deed.thing.sort is Sort.CODE and not rule.wanted]
    offers = [clause for clause in map(without_openings, clauses(sentence)) if cue("in_its_place").match(clause)] if bans else []
    wanted = tuple(thing for offer in offers for thing in things_in(lex(offer)) if thing.sort is Sort.CODE)[:1]
    return [replace(rule, wanted=wanted) if rule in bans else rule for rule in rules]


def read_clause(
    clause: str, voice: Voice, earlier: Referents = NOTHING_SAID, quoted: str = "", is_standing: bool = False
) -> list[Rule]:
    whole = without_openings(clause, *(["reporting"] if voice is Voice.REPORT else []))
    if cue("idiom").match(whole) or (cue("specification").match(whole) and not is_standing):
        return []
    core, draft = _qualified(whole, Rule(unveil(quoted or clause).strip(), unveil(clause).strip(), Mode.DUTY))
    is_standing = is_standing or voice is Voice.REPORT or bool(cue("standing").search(clause))
    for frame in frames_for(whole):
        match = frame.regex.fullmatch(whole if frame.whole else core)
        if not match or (frame.weak and voice is Voice.DOCUMENT and not is_standing):
            continue
        groups = {name: value for name, value in match.groupdict().items() if value is not None}
        reading = Reading(frame, groups, _framed(draft, frame, groups), earlier, is_standing)
        if rules := list(BUILDERS[frame.shape](reading)):
            is_unclear = _unexplained(groups, rules) > _SPARE_WORDS[voice]
            marks = {"uncheckable": is_unclear or rules[0].uncheckable, "in_document": voice is Voice.DOCUMENT}
            return [replace(_with_term(rule, is_standing), **marks) for rule in rules]
    return []


def _unexplained(groups: dict[str, str], rules: list[Rule]) -> int:
    said = meaning(lex(" , ".join(text for name, text in groups.items() if name not in ("topic", "good", *["step", "means"] * (ACTIVATE in rules[0].wanted)))))
    things = [thing for rule in rules for thing in rule.things if len(thing.value.split()) < 3 or thing.sort is Sort.CODE]
    understood = [words_of(thing) | subwords(" ".join(thing.qualifiers[:1])) for thing in things]
    return sum(2 if word.isascii() else 1 for word in said.difference(*understood)) // 2


def _qualified(clause: str, draft: Rule) -> tuple[str, Rule]:
    """The clause without its reasons, gates and conditions, and a draft that holds what those said."""
    clause = cue("idle_condition").sub("", cue("reason").sub("", clause))
    until = cue("until").search(clause)
    term = Term.STANDING
    for name, its_term in (("this_task", Term.THIS_TASK), ("gate", Term.GATED), ("for_now", Term.UNTIL_GO)):
        clause, count = cue(name).subn(" ", clause)
        term = its_term if count else term
    core, conditions = cue("condition").subn("", clause)
    # An "until" that the agent cannot bring about holds until the user says that it has come.
    if until and conditions == 1 and not re.search(r"(?i)\byou|\bwhile|done|finish|complet|ready|work", until[0]) and until.start() <= len(core) + 1:
        conditions = 0
    return without_openings(" ".join(core.split())), replace(
        draft,
        term=term,
        words=meaning(lex(cue("restricts").sub(" ", clause))),
        until=meaning(lex(re.sub(r"(?i)until|till|while|之前", "", until[0]))) if until else frozenset(),
        uncheckable=bool(conditions),
    )


def _framed(draft: Rule, frame: Frame, groups: dict[str, str]) -> Rule:
    term = frame.term if frame.term is not Term.STANDING else draft.term
    return replace(draft, term=term, uncheckable=draft.uncheckable and (not frame.whole or any(map(cue("condition").search, groups.values()))))


def _with_term(rule: Rule, is_standing: bool) -> Rule:
    """A ban on all changes waits for a go-ahead, unless it asks for approval each time. A loose remark soon lapses."""
    if rule.mode is Mode.FORBID and rule.deed and rule.deed.is_any_change:
        asks_each_time = rule.term is Term.GATED and not rule.until and not cue("plan").search(rule.text)
        return rule if asks_each_time else replace(rule, term=Term.UNTIL_GO)
    is_loose = rule.term is Term.STANDING and not is_standing and not (rule.deed and is_known(rule.deed))
    return replace(rule, term=Term.THIS_TASK) if is_loose else rule
