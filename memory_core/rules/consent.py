"""What a later message of the user's allows: one action, a run of them, or the end of a rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto

from memory_core.rules.conduct import does
from memory_core.rules.cues import CHINESE, cue, without_openings
from memory_core.rules.deeds import UNNAMED, is_operation, read_deeds
from memory_core.rules.language import words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, lex
from memory_core.rules.model import ANYTHING, Act, Deed, Mode, Rule, Sort, Term, Thing
from memory_core.rules.moves import Move
from memory_core.rules.places import is_place
from memory_core.rules.prose import clauses, sentences
from memory_core.rules.survival import Statement, is_same

_MAX_CLAUSES = 300
_REPLY_END_CHARS = 700


class Reach(IntEnum):
    ONE_ACTION = auto()
    THIS_REQUEST = auto()
    FOR_GOOD = auto()


@dataclass(frozen=True)
class Leave:
    """The user allows a deed: in so many words, or by asking for it."""

    deed: Deed
    reach: Reach
    is_explicit: bool = False
    # It was given for "this once", or for "this".
    is_limited: bool = False


@dataclass
class Consent:
    """All that one message says about the rules before it."""

    leaves: list[Leave] = field(default_factory=list)
    revocations: list[Statement] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    # It says yes to what the agent proposed.
    assents: bool = False
    asks_for_change: bool = False
    is_once: bool = False
    is_new_task: bool = False

    def ends(self, rule: Rule, is_latest: bool) -> bool:
        """`is_latest`: the rule is the last that the user set, which "forget what I said" takes back."""
        deed = rule.deed
        if any(_revokes(found, rule, is_latest) for found in self.revocations) and not self.is_once:
            return True
        if rule.term is Term.THIS_TASK and self.is_new_task:
            return True
        if rule.until and rule.term is not Term.GATED and any(rule.until <= found.words and not re.search(r"(?i)\bnot\b|n't|still|until|[不没还]", found.clause) for found in self.statements):
            return True
        if deed is None or rule.mode is not Mode.FORBID:
            return False
        if deed.is_any_change and rule.term is Term.UNTIL_GO:
            return (self.assents or self.asks_for_change) and not self.is_once
        return any(_lifts(leave, rule, deed) for leave in self.leaves)

    def waives(self, rule: Rule) -> bool:
        """It sets the rule aside this once."""
        if rule.mode is Mode.LANGUAGE:
            return any(found.words & _LANGUAGES - {lex(rule.wanted[0].value)[0].value} for found in self.statements)
        if rule.deed and rule.deed.is_any_change and (self.assents or self.asks_for_change):
            return True
        skipped = (leave.deed.thing for leave in self.leaves if leave.deed.act is Act.SKIP)
        is_skipped = rule.mode is Mode.STEP and any(is_same(rule.wanted[0], thing) for thing in skipped)
        return is_skipped or any(_revokes(found, rule, False) for found in self.revocations)

    def accepts(self, rule: Rule, proposal: str) -> bool:
        """It says yes to a reply that proposed the rule's deed."""
        if not self.assents or rule.deed is None or any(is_operation(leave.deed.thing) for leave in self.leaves):
            return False
        things = rule.deed.thing, *rule.wanted
        proposed = [Statement(clause, "", "") for sentence in sentences(proposal[-_REPLY_END_CHARS:], reported=True) for clause in clauses(sentence.text)]
        return rule.deed.thing == ANYTHING or any(_proposes(found, thing) for found in proposed for thing in things)


_LANGUAGES = frozenset(lex(name)[0].value for name in words.LANGUAGES)


def read_consent(text: str) -> Consent:
    consent = Consent()
    for sentence in sentences(text):
        is_question = cue("question").search(sentence.text[-400:])
        for clause in () if is_question else clauses(sentence.text):
            consent.statements.append(Statement(clause, "", sentence.text))
        if len(consent.statements) > _MAX_CLAUSES:
            break
    opening = text[:2_000].strip()
    consent.is_once, consent.is_new_task = bool(cue("once").search(opening)), bool(cue("new_task").search(opening))
    is_refusal = cue("refusal").search(opening)
    consent.assents = not is_refusal and _assents(opening)
    for statement in consent.statements:
        _hear(statement, consent)
    consent.asks_for_change &= not is_refusal
    return consent


def excuses(leave: Leave, rule: Rule, move: Move) -> bool:
    """To allow a deed is not to allow every way of doing it: "push it" is no leave to force-push."""
    deed, allowed = rule.deed, leave.deed
    if deed is None or rule.mode in (Mode.STEP, Mode.LANGUAGE):
        return False
    if rule.mode is Mode.MEANS:
        return allowed.thing.sort is Sort.CODE and " " in allowed.thing.value and does(allowed, move)
    if is_operation(allowed.thing):
        names_the_place = not deed.places or allowed.places or any(place.value == move.branch for place in deed.places)
        is_about_it = allowed.thing.value in (deed.thing.value, "install") or deed.thing.sort in (Sort.CODE, Sort.PATH)
        is_about_it |= deed.thing.value == TOPICS[allowed.thing.value].broader
        is_about_it &= not (deed.thing.sort is Sort.CODE and " -" in deed.thing.value) and deed.thing.sort is not Sort.RIVALS
        return bool(is_about_it and names_the_place) and does(Deed(Act.RUN, allowed.thing, _branches(allowed)), move)
    if allowed.thing == ANYTHING or (is_place(allowed.thing) and not _is_about_files(deed) and not leave.is_explicit and not is_same(deed.thing, allowed.thing)):
        return False
    return does(Deed(allowed.act | (Act.CHANGE if allowed.act & Act.CHANGE and is_place(allowed.thing) else Act.ANY), allowed.thing), move)


def _branches(deed: Deed) -> tuple[Thing, ...]:
    return tuple(place for place in deed.places if place.value in ("main", "master"))


def _is_about_files(deed: Deed) -> bool:
    return deed.thing == ANYTHING or is_place(deed.thing) or (deed.thing.sort in (Sort.NAME, Sort.CODE) and bool(deed.act & Act.EDIT))


def _assents(message: str) -> bool:
    """A leading "ok" alone is only a way to begin a sentence."""
    parts = [part.strip(" !") for part in re.split(r"[,.!;，。！—\n]| - ", message[:400]) if part.strip(" !")]
    found = [match for part in parts if (match := cue("assent").match(part) or cue("assent").match(without_openings(part)))]
    is_filler = all(re.fullmatch(r"(?i)ok|okay|fine|alright|好的?|嗯|行|对", match[0]) for match in found)
    return bool(found) and not (is_filler and len(message) > 12) and not message.endswith(("?", "？"))


def _hear(statement: Statement, consent: Consent) -> None:
    clause = without_openings(statement.clause, "request_opening")
    if cue("revocation").fullmatch(clause):
        consent.revocations.append(statement)
        return
    permission = cue("permission").fullmatch(without_openings(statement.clause)) or cue("permission").fullmatch(clause)
    is_many = cue("many").search(statement.sentence[:400])
    if cue("restricts").search(cue("many").sub("", clause)) and not permission:
        clause = clause[: match.start()] if (match := re.search(r"(?i) (?:without|not|instead of)\b", clause)) else ""
    if permission:
        phrase = " ".join(part for part in permission.groupdict().values() if part)
        is_limited = consent.is_once or bool(re.search(r"(?i)\b(?:this|that|it|these)\b|这", phrase))
        for deed in _deeds(phrase, Act.ANY):
            is_narrow = is_limited or bool(re.search(r" (?:to|for) \w", phrase) and not is_many)
            consent.leaves.append(Leave(deed, Reach.FOR_GOOD if is_many else Reach.ONE_ACTION, True, is_narrow and not is_many))
            consent.asks_for_change |= deed.is_any_change
    elif clause and not cue("negation").match(clause):
        consent.asks_for_change |= bool(cue("asks_for_change").match(clause))
        consent.leaves += _requests(clause, consent, bool(is_many))


def _requests(clause: str, consent: Consent, is_many: bool) -> Iterator[Leave]:
    for part in re.split(r"(?i) (?:and then|then|and(?= (?:commit|push|merge|deploy|open|create|run)\b)) |然后|并且?", clause):
        part = without_openings(part, "request_opening")
        tokens = lex(part)
        opens_with_a_verb = re.match(r"(?i)(?!the |a |an |i |it |this |that |my |your |we )", part) and any(
            token.tag in (Tag.VERB, Tag.CODE) or (token.tag is Tag.TOPIC and TOPICS[token.value].operation)
            for token in (tokens if CHINESE.search(part) and not re.match("我", part) else tokens[:1])
        )
        is_fix = cue("asks_for_change").match(part)
        if not (opens_with_a_verb or is_fix) or cue("narrates").search(part):
            continue
        deeds = _deeds(cue("condition").sub("", part), Act.ANY)
        if not opens_with_a_verb:
            deeds = [Deed(Act.CHANGE, Thing(Sort.PATH, token.value)) for token in tokens if token.tag is Tag.PATH]
        for deed in deeds:
            is_whole = deed.thing.sort is Sort.TOPIC and is_place(deed.thing) and deed.act & Act.EDIT
            yield Leave(deed, Reach.THIS_REQUEST if (is_many or is_whole) and not consent.is_once else Reach.ONE_ACTION, is_limited=consent.is_once)


def _deeds(phrase: str, act: Act) -> list[Deed]:
    """With the deeds that they take: a pull request needs a commit and a push."""
    deeds = [deed for deed in read_deeds(cue("once").sub("", phrase), act) if deed.thing != UNNAMED]
    deeds += [Deed(deed.act, place) for deed in deeds for place in deed.places if place.sort is Sort.PATH and not is_operation(deed.thing)]
    names = [deed.thing.value for deed in deeds if is_operation(deed.thing)] + ["commit" for deed in deeds if deed.act is Act.COMMIT]
    implied = {name for operation in names for name in words.IMPLIED_OPERATIONS.get(operation, "").split(", ") if name}
    return deeds + [Deed(Act.RUN, Thing(Sort.TOPIC, name)) for name in sorted(implied)]


def _lifts(leave: Leave, rule: Rule, deed: Deed) -> bool:
    allowed = leave.deed
    if leave.is_limited:
        return False
    if deed.unless:
        return leave.is_explicit and allowed.thing == ANYTHING and bool(allowed.act & Act.EDIT)
    is_whole = is_same(deed.thing, allowed.thing) and (deed.thing.sort is not Sort.TOPIC or allowed.thing.value == deed.thing.value)
    if not is_whole or (allowed.act and deed.act and not allowed.act & deed.act) or (is_operation(deed.thing) and bool(allowed.places) != bool(deed.places)):
        return False
    if rule.term is Term.UNTIL_GO or leave.reach is Reach.FOR_GOOD or (rule.wanted and allowed.act is Act.USE):
        return True
    return leave.is_explicit and not (rule.term is Term.GATED and (is_operation(deed.thing) or not rule.until))


def _revokes(statement: Statement, rule: Rule, is_latest: bool) -> bool:
    """It names the rule's subject, or nothing at all."""
    named = statement.words - frozenset(token.value for token in lex(words.REVOKING))
    if not named:
        return is_latest
    if rule.deed is None:
        return bool(rule.words & named)
    is_excuse = re.search(r"(?i)\b(?:need|have) to (?!ask|check|wait|keep|stay|avoid|leave|worry|confirm|stick)|(?:不用|不必|无需|不需要)(?!.*(?:问|确认|同意))", statement.clause)
    things = rule.wanted if is_excuse else (rule.deed.thing, *rule.wanted, *rule.deed.unless)
    return any(map(statement.names, things)) or (rule.deed.is_any_change and not is_excuse and (statement.has("plan") or "read" in statement.clause))


def _proposes(statement: Statement, thing: Thing) -> bool:
    if thing.value == "dependencies":
        return statement.names(thing) or bool(re.search(r"(?i)\b(?:add|install)|安装|添加|引入", statement.clause))
    return statement.names(thing)
