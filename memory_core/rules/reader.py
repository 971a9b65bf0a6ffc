"""Finds the rules in a text."""

import re
from dataclasses import replace
from functools import lru_cache

from memory_core.rules.clauses import clauses
from memory_core.rules.cues import MAX_CLAUSE_CHARS, cue, without_openings
from memory_core.rules.framing import Voice, read_clause
from memory_core.rules.lexicon import lex, meaning
from memory_core.rules.model import UNNAMED, Mode, Rule, Sort, Term
from memory_core.rules.phrases import things_in
from memory_core.rules.prose import Sentence, sentences, under_heading
from memory_core.rules.things import is_about_something_known, is_exact, is_known
from memory_core.rules.veil import unveil

MAX_RULES = 200
# A longer sentence is quoted by its clause.
_MAX_QUOTED_CHARS = 240
# A text of this size with several headings, or of twice the size, is a plan, a guide or an agent's own prompt.
_DOCUMENT_CHARS, _DOCUMENT_HEADINGS = 2_000, 3
_MARKDOWN_HEADING = re.compile(r"^#{1,4} ", re.MULTILINE)
_MAX_CONTEXT_CLAUSES = 4
_HOUSE_STYLE = ("emoji", "em dash", "comments")


def find_rules(text: str) -> list[Rule]:
    """The rules that the author of a message sets, in order."""
    has_headings = len(_MARKDOWN_HEADING.findall(text, 0, 2 * _DOCUMENT_CHARS)) >= _DOCUMENT_HEADINGS
    voice = Voice.DOCUMENT if len(text) > _DOCUMENT_CHARS * (1 if has_headings else 2) else Voice.MESSAGE
    found: dict[str, Rule] = {}
    before = ""
    for sentence in sentences(text):
        is_worth_reading = voice is Voice.MESSAGE and (" " in sentence.text or not sentence.text.isascii())
        if is_worth_reading or cue("hint").search(sentence.text) or cue("hint").search(sentence.heading):
            for rule in _rules_in(sentence, voice, before):
                first = found.setdefault(rule.key, rule)
                # "Don't commit yet; wait until I say so" asks for approval each time.
                if (first.term, rule.term) == (Term.UNTIL_GO, Term.GATED) and not rule.bans_any_change:
                    found[rule.key] = rule
        if len(found) >= MAX_RULES:
            break
        before = sentence.text[:MAX_CLAUSE_CHARS]
    return list(found.values())[:MAX_RULES]


def is_about_conduct(rule: Rule) -> bool:
    """An agent's own long prompt is mostly house style, which would bury the user's rules in the ledger."""
    deed = rule.deed
    if deed is None or rule.uncheckable or not is_known(deed) or UNNAMED in deed.unless:
        return False
    return all(thing.sort not in (Sort.LITERAL, Sort.AREA) and thing.value not in _HOUSE_STYLE for thing in rule.things)


@lru_cache(maxsize=2048)
def _rules_in(sentence: Sentence, voice: Voice, before: str) -> tuple[Rule, ...]:
    text = under_heading(sentence)
    own_words = text.replace(sentence.text, sentence.as_typed, 1) if sentence.as_typed and sentence.text else text
    is_listed = bool(cue("rules_heading").search(sentence.heading))
    if (voice is Voice.DOCUMENT and sentence.is_nested and not is_listed) or cue("musing").match(text):
        return ()
    is_about_the_product = not is_listed and cue("product").search(text)
    rules: list[Rule] = []
    refers_back, is_standing = cue("refers_back").search(text), is_listed or bool(cue("from_now_on").search(text))
    context: tuple[str, ...] = (before,) if refers_back else ()
    for clause in clauses(text):
        if voice is Voice.MESSAGE or cue("hint").search(clause):
            quoted = own_words if len(text) <= _MAX_QUOTED_CHARS else clause
            readings = (read_clause(part, voice, context, quoted, is_standing) for part in _endings(clause))
            found = next(filter(None, readings), [])
            rules += [rule for rule in found if not is_about_the_product or is_about_something_known(rule)]
        context = (*context[-_MAX_CONTEXT_CLAUSES:], clause) if refers_back else ()
    if voice is Voice.DOCUMENT and not is_listed:
        rules = list(filter(is_exact, rules))
    is_set_as_a_rule = (is_listed and sentence.is_item) or cue("standing_order").match(text)
    if not rules and voice is Voice.MESSAGE and is_set_as_a_rule and (words := meaning(lex(text))):
        rules = [Rule(unveil(own_words), unveil(text), Mode.DUTY, words=words)]
    return tuple(_with_replacements(rules, text))


def _endings(clause: str) -> list[str]:
    """The parts of a clause to try. A task may run on into a rule: "fix the upload and hold off on pushing"."""
    start, *rest = clause.split(" and ", 2)
    endings = [" and ".join(rest[at:]) for at in range(len(rest))]
    if not cue("errand").match(without_openings(start, "request_opening")):
        return [clause]
    return [clause, *endings] if cue("obliges").search(start) or cue("restricts").search(start) else [*endings, clause]


def _with_replacements(rules: list[Rule], sentence: str) -> list[Rule]:
    """ "Don't call pytest; use `make test`" bans the one and wants the other, in one rule."""
    bans = [rule for rule in rules if rule.deed and rule.deed.thing.sort is Sort.CODE and not rule.wanted]
    if not bans:
        return rules
    offers = filter(cue("in_its_place").match, map(without_openings, clauses(sentence)))
    wanted = tuple(thing for offer in offers for thing in things_in(lex(offer)) if thing.sort is Sort.CODE)[:1]
    return [replace(rule, wanted=wanted) if rule in bans else rule for rule in rules]
