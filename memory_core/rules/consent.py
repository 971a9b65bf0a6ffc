"""What a later message of the user's says about earlier rules: it may approve, waive or end them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from memory_core.rules.clauses import clauses
from memory_core.rules.cues import cue, is_chinese, without_openings
from memory_core.rules.deeds import read_deeds
from memory_core.rules.language import words
from memory_core.rules.leaves import Leave, Reach
from memory_core.rules.lexicon import Tag, lex, meaning
from memory_core.rules.model import ANYTHING, UNNAMED, Act, Deed, Mode, Rule, Sort, Term, Thing
from memory_core.rules.phrases import SORTS, is_doing
from memory_core.rules.prose import sentences
from memory_core.rules.statements import Statement, statements
from memory_core.rules.things import is_operation, is_place, is_same

_MAX_CLAUSES = 300
# What a message says of rules stands at its start, and what a reply proposes at its end.
_OPENING_CHARS, _PROPOSAL_CHARS = 2_000, 700
# "OK" is a yes only in a message as short as this. In a longer one it is a way to begin.
_BARE_YES_CHARS = 12
_LANGUAGES = meaning(lex(" ".join(words.LANGUAGES)))
_REVOKING, _ASKING = meaning(lex(words.REVOKING)), meaning(lex(words.ASKING))


@dataclass
class Consent:
    # The agent's last reply.
    proposal: str
    is_once: bool
    is_new_task: bool
    is_about_a_plan: bool
    is_refusal: bool
    assents: bool
    asks_for_change: bool = False
    statements: list[Statement] = field(default_factory=list)
    revocations: list[Statement] = field(default_factory=list)
    leaves: list[Leave] = field(default_factory=list)
    # The places that the message last spoke of, which "it" means.
    subject: str = ""

    def ends(self, rule: Rule, is_latest: bool) -> bool:
        """`is_latest`: it is among the last that the user set, which "forget what I said" takes back."""
        if not self.is_once and any(_revokes(found, rule, is_latest) for found in self.revocations):
            return True
        if (rule.term is Term.THIS_TASK and self.is_new_task) or self._says_the_time_has_come(rule):
            return True
        if rule.bans_any_change and rule.term is Term.UNTIL_GO:
            return (self.assents or self.asks_for_change or self._moves_on_from(rule)) and not self.is_once
        if rule.mode is Mode.LANGUAGE:
            return any(found.has("permits") and found.in_sentence("many") for found in self._in_other_languages(rule))
        return any(leave.lifts(rule) for leave in self.leaves)

    def waiver(self, rule: Rule) -> Reach | None:
        """How far it sets aside a rule that it does not end."""
        if rule.mode is Mode.LANGUAGE:
            return Reach.THIS_REQUEST if self._in_other_languages(rule) else None
        if rule.bans_any_change and (self.assents or self.asks_for_change):
            return Reach.THIS_REQUEST if self.is_about_a_plan and not self.is_once else Reach.ONE_ACTION
        skipped = [leave.deed.thing for leave in self.leaves if leave.deed.act is Act.SKIP]
        is_skipped = rule.mode is Mode.STEP and any(is_same(rule.wanted[0], thing) for thing in skipped)
        is_revoked = any(_revokes(found, rule, False) for found in self.revocations)
        return Reach.ONE_ACTION if is_skipped or is_revoked or self._accepts(rule) else None

    def _in_other_languages(self, rule: Rule) -> list[Statement]:
        """The statements that name a language other than the rule's."""
        others = _LANGUAGES - meaning(lex(rule.wanted[0].value))
        return [found for found in self.statements if found.words & others]

    def _moves_on_from(self, rule: Rule) -> bool:
        """ "Just look, don't change anything" is about one request. It lasts while the user asks for more looking."""
        waits = cue("until").search(rule.text) or cue("plan").search(rule.text) or cue("from_now_on").search(rule.text)
        orders = [found for found in self.statements if not found.has("looks_on") and not found.rules_as_said]
        return not waits and not self.is_refusal and any(len(found.words) > 1 for found in orders)

    def _says_the_time_has_come(self, rule: Rule) -> bool:
        if not rule.until or rule.term is Term.GATED:
            return False
        return any(rule.until <= found.words and not found.has("not_yet") for found in self.statements)

    def _accepts(self, rule: Rule) -> bool:
        """It says yes, and no more than yes, to a reply that proposed the banned deed."""
        deed = rule.deed
        if not self.assents or deed is None or any(is_operation(leave.deed.thing) for leave in self.leaves):
            return False
        if rule.mode is not Mode.FORBID:
            return False
        proposed = list(statements(self.proposal[-_PROPOSAL_CHARS:]))
        if deed.thing.value == "dependencies" and any(found.has("installs") for found in proposed):
            return not any(leave.deed.act & Act.CREATE for leave in self.leaves)
        return bool(proposed) if deed.thing == ANYTHING else any(found.names(deed.thing) for found in proposed)


def read_consent(text: str, proposal: str = "") -> Consent:
    opening = text[:_OPENING_CHARS].strip()
    is_refusal = bool(cue("refusal").search(opening))
    consent = Consent(
        proposal,
        is_once=bool(cue("once").search(opening)),
        is_new_task=bool(cue("new_task").search(opening)),
        is_about_a_plan=bool(cue("plan").search(f"{opening} {proposal[:_OPENING_CHARS]}")),
        is_refusal=is_refusal,
        assents=not is_refusal and _assents(opening),
    )
    said = (sentence.text for sentence in sentences(text))
    consent.statements += islice((Statement(c, sentence=s) for s in said for c in clauses(s)), _MAX_CLAUSES)
    for statement in consent.statements:
        _hear(statement, consent)
        consent.subject = _subject_after(statement, consent.subject)
    consent.asks_for_change &= not is_refusal
    return consent


def _subject_after(statement: Statement, subject: str) -> str:
    """A clause that goes on to something else ("the tests show a bug in the parser") leaves "it" unknown."""
    places = [thing.value for thing in statement.things if is_place(thing)]
    if not places:
        return "" if cue("subject").match(statement.clause) else subject
    tail = takewhile(lambda token: token.value != places[-1], reversed(statement.tokens))
    goes_on = any(token.tag is Tag.PREPOSITION for token in tail)
    return "" if goes_on or statement.rules_as_said else " , ".join(places)


def _assents(message: str) -> bool:
    parts = [part.strip() for part in cue("pause").split(message[:400])]
    found = [
        match[0]
        for part in parts
        if (match := cue("assent").match(part) or cue("assent").match(without_openings(part)))
    ]
    says_more = len(message) > _BARE_YES_CHARS and not cue("once").search(message)
    is_filler = says_more and all(map(cue("filler_yes").fullmatch, found))
    return bool(found) and not is_filler and not message.endswith(("?", "？"))


def _hear(statement: Statement, consent: Consent) -> None:
    clause = without_openings(statement.clause, "request_opening")
    is_many = bool(cue("many").search(statement.sentence[:400]))
    if cue("revocation").fullmatch(clause):
        consent.revocations.append(statement)
    elif match := cue("permission").fullmatch(without_openings(statement.clause)) or cue("permission").fullmatch(
        clause
    ):
        phrases = _readings(" ".join(filter(None, match.groups())), consent)
        leaves = [leave for phrase in phrases for leave in _permissions(phrase, consent, is_many)]
        consent.leaves += leaves
        consent.asks_for_change |= any(leave.deed.is_any_change for leave in leaves)
    elif not cue("negation").match(clause):
        for request in cue("and_then").split(cue("contrast").sub("", clause)):
            _hear_request(request, statement, consent, is_many)


def _hear_request(request: str, statement: Statement, consent: Consent, is_many: bool) -> None:
    asks_for_change = bool(cue("asks_for_change").match(request))
    bare = without_openings(request, "request_opening")
    # A Chinese order with no object (继续改) is to go on with the task.
    phrases = [bare] if is_chinese(bare) else _readings(bare, consent)
    leaves = [leave for phrase in phrases for leave in _requests(phrase, consent, is_many)]
    if (asks_for_change or leaves) and not statement.rules_as_said:
        is_for_good = cue("at_will").search(request) or statement.in_sentence("relents")
        consent.asks_for_change |= asks_for_change
        consent.leaves += (replace(leave, reach=Reach.FOR_GOOD) if is_for_good else leave for leave in leaves)


def _readings(phrase: str, consent: Consent) -> list[str]:
    """As it was said, and with its object spelled out: "the tests are wrong, you can change them"."""
    unsaid = cue("unsaid_object").search(phrase)
    if not (unsaid and consent.subject) or Tag.VERB not in (tags := {token.tag for token in lex(phrase)}):
        return [phrase]
    spelled_out = f"{phrase[: unsaid.start()]} {consent.subject} {phrase[unsaid.end() :]}"
    return [phrase, spelled_out] if tags.isdisjoint(SORTS) else [phrase]


def _permissions(phrase: str, consent: Consent, is_many: bool) -> Iterator[Leave]:
    is_limited = not is_many and (consent.is_once or bool(cue("particular").search(phrase)))
    for deed in _deeds(phrase):
        is_lasting = is_many or (deed.thing.sort is Sort.PATH and not is_limited)
        yield Leave(deed, Reach.FOR_GOOD if is_lasting else Reach.ONE_ACTION, True, is_limited)


def _requests(request: str, consent: Consent, is_many: bool) -> Iterator[Leave]:
    if cue("narrates").search(request) or cue("subject").match(request):
        return
    tokens = lex(request)
    # In Chinese the verb may follow its object.
    if any(is_doing(token) or token.tag is Tag.CODE for token in (tokens if is_chinese(request) else tokens[:1])):
        deeds = _deeds(cue("condition").sub("", request))
    elif cue("asks_for_change").match(request):
        deeds = [Deed(Act.CHANGE, Thing(Sort.PATH, token.value)) for token in tokens if token.tag is Tag.PATH]
    else:
        return
    for deed in deeds:
        # "Update the tests" takes as many edits as it takes.
        is_a_run = is_many or (deed.thing.sort is Sort.TOPIC and is_place(deed.thing) and Act.EDIT in deed.act)
        reach = Reach.THIS_REQUEST if is_a_run and not consent.is_once else Reach.ONE_ACTION
        yield Leave(deed, reach, is_limited=consent.is_once)


def _deeds(phrase: str) -> list[Deed]:
    """With those that they take: a change in a file is one to the file, and a pull request needs a push."""
    bare = cue("at_will").sub("", cue("once").sub("", phrase))
    deeds = [deed for deed in read_deeds(bare) if deed.thing != UNNAMED]
    operations = {
        deed.thing.value if is_operation(deed.thing) else "commit" * (deed.act is Act.COMMIT) for deed in deeds
    }
    implied = {name for operation in operations for name in words.IMPLIED_OPERATIONS.get(operation, ())}
    files = [
        Deed(deed.act, place)
        for deed in deeds
        for place in deed.places
        if place.sort is Sort.PATH and not is_operation(deed.thing)
    ]
    return [*deeds, *files, *(Deed(Act.RUN, Thing(Sort.TOPIC, name)) for name in sorted(implied))]


def _revokes(statement: Statement, rule: Rule, is_latest: bool) -> bool:
    """It names the rule's subject, or nothing at all. "No need to push" frees a duty, and lifts no ban."""
    named = statement.words - _REVOKING
    if not named:
        return is_latest
    if named <= _ASKING and rule.term is Term.GATED:
        return is_latest
    if rule.deed is None:
        return bool(rule.words & named)
    if statement.has("spares"):
        return any(map(statement.names, rule.wanted))
    return any(map(statement.names, rule.things)) or (rule.bans_any_change and bool(named & rule.words))
