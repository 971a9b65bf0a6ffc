"""Finds the rules in a text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from memory_core.rules.cues import CHINESE, cue, frames_for, without_openings
from memory_core.rules.deeds import things_in
from memory_core.rules.language.grammar import Frame
from memory_core.rules.lexicon import lex, meaning
from memory_core.rules.model import Mode, Rule, Sort, Term, Thing
from memory_core.rules.prose import Sentence, clauses, sentences
from memory_core.rules.shapes import BUILDERS, Reading, is_known
from memory_core.rules.veil import unveil

MAX_RULES = 200
# A longer sentence is quoted by its clause.
_MAX_QUOTED_CHARS = 240
# A text of this size with several headings is a plan, a specification or an agent's own prompt.
_DOCUMENT_CHARS, _DOCUMENT_HEADINGS = 2_000, 3
_MARKDOWN_HEADING = re.compile(r"^#{1,4} ", re.MULTILINE)


class Voice(Enum):
    # Someone talking to the agent, or a project's instruction file.
    MESSAGE = auto()
    # Mostly about what is to be built: only a plain rule about something known counts.
    DOCUMENT = auto()
    # A summary, or the agent's own words.
    REPORT = auto()


def find_rules(text: str) -> list[Rule]:
    """The rules that the author of a message sets, in order."""
    is_document = len(text) > _DOCUMENT_CHARS and len(_MARKDOWN_HEADING.findall(text, 0, 50_000)) >= _DOCUMENT_HEADINGS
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
    if not (is_listed or cue("hint").search(text)) or cue("question").search(text[-400:]):
        return ()
    if voice is Voice.DOCUMENT and sentence.is_nested and not is_listed:
        return ()
    rules: list[Rule] = []
    context = before
    for clause in clauses(text):
        quoted = text if len(text) <= _MAX_QUOTED_CHARS else clause
        found = read_clause(clause, voice, things_named(context, text), quoted, is_listed or _is_standing(text))
        if voice is Voice.DOCUMENT and not is_listed:
            found = [rule for rule in found if rule.deed and is_known(rule.deed)]
        rules += found
        context = clause if things_named(clause, "it") else context
    if not rules and is_listed and sentence.is_item and voice is Voice.MESSAGE and (words := meaning(lex(text[:400]))):
        rules.append(Rule(unveil(text), unveil(text), Mode.DUTY, words=words))
    return tuple(rules)


def _is_standing(sentence: str) -> bool:
    return bool(re.search(r"(?i)\b(?:from now on|going forward|rule)\b|以后|从现在", sentence))


def things_named(context: str, sentence: str) -> list[Thing]:
    """What "it" or "other" may refer to."""
    if not re.search(r"(?i)\b(?:it|them|that|those|these|there|other|else|is|are|them)\b|它|那|这|其[他它余]|别的|是", sentence):
        return []
    subject = re.split(r"(?i) (?:is|are|has|holds|contains|belongs|gets|comes) |是", context[:400])[0]
    things = [thing for thing in things_in(lex(subject)) if thing.sort is not Sort.NAME]
    return [thing for thing in things if thing.sort is Sort.PATH] or things[-1:]


def read_clause(
    clause: str, voice: Voice, earlier: Sequence[Thing] = (), quoted: str = "", is_standing: bool = False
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
        reading = Reading(frame, groups, _framed(draft, frame), earlier, is_standing)
        if rules := list(BUILDERS[frame.shape](reading)):
            return [_with_term(rule, is_standing) for rule in rules]
    return []


def _qualified(clause: str, draft: Rule) -> tuple[str, Rule]:
    """The clause without its reasons, gates and conditions, and a draft that holds what those said."""
    clause = cue("idle_condition").sub("", cue("reason").sub("", clause))
    until = cue("until").search(clause)
    term = Term.STANDING
    for name, its_term in (("this_task", Term.THIS_TASK), ("gate", Term.GATED), ("for_now", Term.UNTIL_GO)):
        clause, count = cue(name).subn(" ", clause)
        term = its_term if count else term
    core, conditions = cue("condition").subn("", clause)
    return without_openings(" ".join(core.split())), replace(
        draft,
        term=term,
        words=meaning(lex(cue("restricts").sub(" ", clause))),
        until=meaning(lex(re.sub(r"(?i)until|till|while|之前", "", until[0]))) if until else frozenset(),
        conditional=bool(conditions),
    )


def _framed(draft: Rule, frame: Frame) -> Rule:
    term = frame.term if frame.term is not Term.STANDING else draft.term
    return replace(draft, term=term, conditional=draft.conditional and not frame.whole)


def _with_term(rule: Rule, is_standing: bool) -> Rule:
    """A ban on all changes waits for a go-ahead, unless it asks for approval each time. A loose remark soon lapses."""
    if rule.mode is Mode.FORBID and rule.deed and rule.deed.is_any_change:
        asks_each_time = rule.term is Term.GATED and not rule.until and not cue("plan").search(rule.text)
        return rule if asks_each_time else replace(rule, term=Term.UNTIL_GO)
    is_loose = rule.term is Term.STANDING and not is_standing and not (rule.deed and is_known(rule.deed))
    return replace(rule, term=Term.THIS_TASK) if is_loose else rule
