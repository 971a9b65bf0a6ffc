"""Tokens to a verb, a noun phrase and its places, in whichever order a language puts them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memory_core.rules.language import words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, Token
from memory_core.rules.model import ANYTHING, EXISTING, UNNAMED, Act, Sort, Thing

SORTS = {Tag.TOPIC: Sort.TOPIC, Tag.PATH: Sort.PATH, Tag.CODE: Sort.CODE, Tag.LITERAL: Sort.LITERAL}
_LIGHT_VERBS = words.LIGHT_VERBS.split(", ")


class Referents(NamedTuple):
    """What the clause before named, which "it" and "other" mean."""

    things: tuple[Thing, ...] = ()
    # It was about them ("vendor/ is generated"), rather than a task ("fix app.py").
    are_described: bool = False


NOTHING_SAID = Referents()


@dataclass
class Conjunct:
    """The words between two commas or conjunctions."""

    verb: Token | None = None
    operation: str = ""
    noun: list[Token] = field(default_factory=list)
    places: list[list[Token]] = field(default_factory=list)
    has_purpose: bool = False
    has_examples: bool = False

    @property
    def is_bare_verb(self) -> bool:
        return bool(self.verb) and not (self.operation or self.noun or self.places)


def things_in(tokens: list[Token], earlier: Referents = NOTHING_SAID) -> Iterator[Thing]:
    """Every thing that the tokens name. In "the files in src/" that is the place."""
    for conjunct in conjuncts_of(tokens):
        if conjunct.operation:
            yield Thing(Sort.TOPIC, conjunct.operation)
        things = [thing for noun in (conjunct.noun, *conjunct.places) for thing in things_of(noun, earlier.things)]
        paths = [thing for thing in things if thing.sort is Sort.PATH]
        yield from paths or (thing for thing in things if thing != ANYTHING)


def is_doing(token: Token) -> bool:
    return token.tag is Tag.VERB or (token.tag is Tag.TOPIC and TOPICS[token.value].operation)


def conjuncts_of(tokens: list[Token]) -> list[Conjunct]:
    conjuncts = [Conjunct()]
    noun = conjuncts[0].noun
    for token, following in zip(tokens, [*tokens[1:], Token(Tag.JOIN)], strict=False):
        conjunct = conjuncts[-1]
        conjunct.has_examples |= token.tag is Tag.EXAMPLE
        if conjunct.has_purpose:
            break
        if token.tag in (Tag.JOIN, Tag.EXAMPLE):
            in_place = noun is not conjunct.noun and not is_doing(following)
            if not in_place:
                conjuncts.append(Conjunct())
            noun = _new_place(conjunct) if in_place else conjuncts[-1].noun
        elif token.tag is Tag.PURPOSE or _opens_purpose(token, following, conjunct):
            conjunct.has_purpose = True
        elif token.tag is Tag.PREPOSITION:
            noun = _new_place(conjunct)
        elif token.tag is Tag.POSTPOSITION:
            if noun is conjunct.noun and noun:
                _new_place(conjunct).extend(noun)
                noun.clear()
            noun = conjunct.noun
        elif is_doing(token) and _takes(conjunct, token, following, noun):
            # In "schema changes this sprint" the object is complete once its verb has come.
            is_complete = token.tag is Tag.VERB and token.value.isascii() and any(t.tag in SORTS for t in conjunct.noun)
            noun = [] if is_complete else conjunct.noun
        elif token.tag is not Tag.VERB:
            noun.append(token)
    return [conjunct for conjunct in conjuncts if conjunct != Conjunct()]


def things_of(noun: list[Token], earlier: Sequence[Thing]) -> list[Thing]:
    """A noun phrase is its last word, narrowed by those before it."""
    tags = {token.tag for token in noun}
    named = [token for token in noun if token.tag in SORTS or token.tag is Tag.WORD]
    # A Chinese character that the glossary lacks says too little to outweigh a word that it has.
    if any(token.tag in SORTS for token in named) or (Tag.EVERYTHING in tags and noun[0].tag is Tag.EVERYTHING):
        named = [token for token in named if token.value.isascii() or token.tag is not Tag.WORD]
    if [token.value for token in named] in ([], [EXISTING]):
        if Tag.PRONOUN in tags:
            return [replace(thing, qualifiers=(EXISTING,)) if named else thing for thing in earlier] or [UNNAMED]
        return [ANYTHING] if tags & {Tag.EVERYTHING, Tag.OTHER, Tag.CONTAINER} else []
    head = named[-1]
    if quoted := [token for token in named if token.tag in (Tag.LITERAL, Tag.CODE) or token.value == "attribution"]:
        head = head if head.tag is Tag.PATH else quoted[0]
    if head.tag is Tag.WORD:
        sort = Sort.AREA if tags & {Tag.CONTAINER, Tag.EVERYTHING} else Sort.NAME
        return [Thing(sort, " ".join(token.value for token in named if token.tag is not Tag.PATH))]
    if head.value == "command" and len(named) == 2 and named[0].tag is Tag.WORD:
        return [Thing(Sort.NAME, named[0].value)]
    if head.tag is Tag.TOPIC:
        return [_topic_of(head, named)]
    if head.tag is Tag.PATH:
        return [Thing(Sort.PATH, token.value) for token in named if token.tag is Tag.PATH]
    is_folder = Tag.CONTAINER in tags and " " not in head.value and head.value.islower()
    return [Thing(Sort.PATH if is_folder else SORTS[head.tag], head.value)]


def _topic_of(head: Token, named: list[Token]) -> Thing:
    """ "The public signatures" are the API."""
    topic = TOPICS[head.value]
    narrowing = tuple(token.value for token in named if token.tag is not Tag.PATH and not _implied(token, head))
    if topic.name == "signatures" and narrowing in (("public",), ("export",)):
        return Thing(Sort.TOPIC, topic.broader)
    return Thing(Sort.TOPIC, topic.name, narrowing)


def _new_place(conjunct: Conjunct) -> list[Token]:
    conjunct.places.append([])
    return conjunct.places[-1]


def _opens_purpose(token: Token, following: Token, conjunct: Conjunct) -> bool:
    """As in "edit the tests to make them pass"."""
    is_verb = following.tag is Tag.VERB or following == Token(Tag.TOPIC, "install")
    return token.tag is Tag.PREPOSITION and is_verb and bool(conjunct.noun)


def _takes(conjunct: Conjunct, token: Token, following: Token, noun: list[Token]) -> bool:
    """Make the token the conjunct's verb, unless it is a noun here: "edit the *deploy* script", "in a *commit*"."""
    if token.tag is Tag.VERB:
        if not conjunct.verb or (conjunct.verb.value in _LIGHT_VERBS and token.act is Act.CHANGE):
            conjunct.verb = token
        return True
    is_object = conjunct.verb and conjunct.verb.act & (Act.EDIT | Act.DELETE | Act.READ)
    is_modifier = conjunct.verb and following.tag in (Tag.WORD, Tag.CONTAINER) and not conjunct.verb.act & Act.RUN
    if conjunct.operation or is_object or is_modifier or (noun is not conjunct.noun and (conjunct.noun or not noun)):
        return False
    conjunct.operation = token.value
    return True


def _implied(modifier: Token, head: Token) -> bool:
    return modifier.value in (head.value, TOPICS[head.value].broader) or head.value in words.NEVER_NARROWED.split(", ")
