"""Reads "edit or delete anything in legacy/" as deeds: verbs, their objects, places and exceptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memory_core.rules.language import programs, words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, Token, lex
from memory_core.rules.model import ANYTHING, Act, Deed, Sort, Thing
from memory_core.rules.places import is_place

_SORTS = {Tag.TOPIC: Sort.TOPIC, Tag.PATH: Sort.PATH, Tag.CODE: Sort.CODE, Tag.LITERAL: Sort.LITERAL}
_LIGHT_VERBS = words.LIGHT_VERBS.split(", ")
# Stands for an exception that is not named, as in "don't touch the other files".
UNNAMED = Thing(Sort.NAME, "?")


class Referents(NamedTuple):
    """What the clause before named, which "it" and "other" mean."""

    things: tuple[Thing, ...] = ()
    # It was about them ("vendor/ is generated"), rather than a task ("fix app.py").
    are_described: bool = False


NOTHING_SAID = Referents()


@dataclass
class _Conjunct:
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


def read_deeds(phrase: str, act: Act = Act.ANY, earlier: Referents = NOTHING_SAID) -> list[Deed]:
    """`act` holds where the phrase has no verb."""
    tokens, excepted = _split_exceptions(lex(phrase))
    unless = tuple(things_in(excepted, earlier)) or ((UNNAMED,) if excepted else ())
    others = tuple(thing for thing in earlier.things if is_place(thing)) or (UNNAMED,)
    deeds: list[Deed] = []
    pending = Act.ANY
    conjuncts = _conjuncts(tokens)
    for conjunct in conjuncts:
        if conjunct.verb:
            act, pending = conjunct.verb.act | pending, Act.ANY
        if conjunct.is_bare_verb and conjunct is not conjuncts[-1]:
            pending = act
        elif conjunct.is_bare_verb and deeds:
            deeds += [replace(deeds[-1], act=act)] * (not is_operation(deeds[-1].thing))
        elif not conjunct.has_examples or Token(Tag.TOPIC, "dependencies") in conjunct.noun:
            is_other = any(token.tag is Tag.OTHER for noun in (conjunct.noun, *conjunct.places) for token in noun)
            deeds += [replace(deed, unless=unless or others * is_other) for deed in _deeds_of(conjunct, act, earlier)]
    return _share_places(deeds)


def things_in(tokens: list[Token], earlier: Referents = NOTHING_SAID) -> Iterator[Thing]:
    """Every thing that the tokens name. In "the files in src/" that is the place."""
    for conjunct in _conjuncts(tokens):
        if conjunct.operation:
            yield Thing(Sort.TOPIC, conjunct.operation)
        things = [thing for noun in (conjunct.noun, *conjunct.places) for thing in _things(noun, earlier.things)]
        paths = [thing for thing in things if thing.sort is Sort.PATH]
        yield from paths or (thing for thing in things if thing != ANYTHING)


def is_operation(thing: Thing) -> bool:
    return thing.sort is Sort.TOPIC and TOPICS[thing.value].operation


def _split_exceptions(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    tags = [token.tag for token in tokens]
    if Tag.EXCEPT_AFTER in tags:
        end = tags.index(Tag.EXCEPT_AFTER)
        start = max((at + 1 for at in range(end) if tags[at] in (Tag.EXCEPT, Tag.VERB)), default=0)
        rest = [token for token in (*tokens[:start], *tokens[end + 1 :]) if token.tag is not Tag.EXCEPT]
        return rest, tokens[start:end]
    if tags[:1] == [Tag.EXCEPT] and Tag.OTHER in tags:
        return tokens[tags.index(Tag.OTHER) :], tokens[1 : tags.index(Tag.OTHER)]
    at = tags.index(Tag.EXCEPT) if Tag.EXCEPT in tags else len(tokens)
    return tokens[:at], tokens[at + 1 :]


def _conjuncts(tokens: list[Token]) -> list[_Conjunct]:
    conjuncts = [_Conjunct()]
    noun = conjuncts[0].noun
    for token, following in zip(tokens, [*tokens[1:], Token(Tag.JOIN)], strict=False):
        conjunct = conjuncts[-1]
        conjunct.has_examples |= token.tag is Tag.EXAMPLE
        if token.tag in (Tag.JOIN, Tag.EXAMPLE):
            in_place = noun is not conjunct.noun and not conjunct.has_purpose and not _is_doing(following)
            if not in_place:
                conjuncts.append(_Conjunct())
            noun = _new_place(conjunct) if in_place else conjuncts[-1].noun
        elif conjunct.has_purpose:
            continue
        elif token.tag is Tag.PURPOSE or _opens_purpose(token, following, conjunct):
            conjunct.has_purpose = True
        elif token.tag is Tag.PREPOSITION:
            noun = _new_place(conjunct)
        elif token.tag is Tag.POSTPOSITION:
            if noun is conjunct.noun and noun:
                _new_place(conjunct).extend(noun)
                noun.clear()
            noun = conjunct.noun
        elif _is_doing(token) and _takes(conjunct, token, following, noun):
            noun = conjunct.noun
        elif token.tag is not Tag.VERB:
            noun.append(token)
    return [conjunct for conjunct in conjuncts if conjunct != _Conjunct()]


def _new_place(conjunct: _Conjunct) -> list[Token]:
    conjunct.places.append([])
    return conjunct.places[-1]


def _is_doing(token: Token) -> bool:
    return token.tag is Tag.VERB or (token.tag is Tag.TOPIC and TOPICS[token.value].operation)


def _opens_purpose(token: Token, following: Token, conjunct: _Conjunct) -> bool:
    """As in "edit the tests to make them pass"."""
    is_verb = following.tag is Tag.VERB or following == Token(Tag.TOPIC, "install")
    return token.tag is Tag.PREPOSITION and is_verb and bool(conjunct.noun)


def _takes(conjunct: _Conjunct, token: Token, following: Token, noun: list[Token]) -> bool:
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


def _deeds_of(conjunct: _Conjunct, act: Act, earlier: Referents) -> list[Deed]:
    if conjunct.operation:
        return _operation_deeds(conjunct, earlier.things * earlier.are_described)
    places = [thing for noun in conjunct.places for thing in _things(noun, earlier.things) if thing != ANYTHING]
    things = _things(conjunct.noun, earlier.things)
    inner = [Thing(Sort.PATH, token.value) for token in conjunct.noun if token.tag is Tag.PATH]
    places += [path for path in inner if path not in things]
    if things in ([], [ANYTHING]) and places and places[0].sort is not Sort.CODE:
        things, places = places, []
    if conjunct.has_purpose and any(thing.value in programs.GENERAL_PURPOSE for thing in things):
        places.append(UNNAMED)
    if not things and (act & Act.CHANGE or places):
        things = [ANYTHING]
    if things == [ANYTHING] and conjunct.verb and conjunct.verb.value in ("write", "写", "编写"):
        act = Act.CHANGE
    if ANYTHING in things and conjunct.verb and conjunct.verb.value in words.ABSTRACT_VERBS.split(", "):
        return []
    return [Deed(act, thing, tuple(places)) for thing in things]


def _operation_deeds(conjunct: _Conjunct, described: Sequence[Thing]) -> list[Deed]:
    operation = conjunct.operation
    places = [thing for noun in conjunct.places for thing in _things(noun, ()) if thing != ANYTHING]
    objects = [thing for thing in _things(conjunct.noun, described) if thing not in (ANYTHING, UNNAMED)]
    named = {token.value for noun in (conjunct.noun, *conjunct.places) for token in noun}
    if operation == "install" and "global" in named:
        return [Deed(Act.RUN, Thing(Sort.TOPIC, "global install"))]
    if operation == "push" and named & {"--force", "-f"}:
        return [Deed(Act.RUN, Thing(Sort.TOPIC, "force push"))]
    if operation == "install" and "dependencies" in named:
        return [Deed(Act.CREATE, Thing(Sort.TOPIC, "dependencies"), tuple(places))]
    if operation in ("commit", "push", "stage") and any(_is_committed(thing) for thing in objects):
        return [Deed(Act.COMMIT, thing) for thing in objects]
    narrowing = [thing for thing in objects if thing.value not in words.OBJECTS_OF_OPERATIONS.split(", ")]
    return [Deed(Act.RUN, Thing(Sort.TOPIC, operation), (*narrowing, *places))]


def _is_committed(thing: Thing) -> bool:
    return thing.sort is Sort.PATH or (thing.sort is Sort.TOPIC and not is_operation(thing))


def _share_places(deeds: list[Deed]) -> list[Deed]:
    """In "commit or push to main", main is the place of both."""
    has_means = deeds and any(place.sort is Sort.CODE for place in deeds[-1].places)
    if not (has_means or all(is_operation(deed.thing) for deed in deeds)) or not deeds:
        return deeds
    places = deeds[-1].places or deeds[0].places
    return [replace(deed, places=deed.places or places) for deed in deeds]


def _things(noun: list[Token], earlier: Sequence[Thing]) -> list[Thing]:
    """A noun phrase is its last word, narrowed by those before it."""
    tags = {token.tag for token in noun}
    named = [token for token in noun if token.tag in _SORTS or token.tag is Tag.WORD]
    # A Chinese character that the glossary lacks says too little to outweigh a word that it has.
    if any(token.tag in _SORTS for token in named):
        named = [token for token in named if token.value.isascii() or token.tag is not Tag.WORD]
    if [token.value for token in named] in ([], ["exist"]):
        if Tag.PRONOUN in tags:
            return [replace(thing, qualifiers=("exist",)) if named else thing for thing in earlier] or [UNNAMED]
        return [ANYTHING] if tags & {Tag.EVERYTHING, Tag.OTHER, Tag.CONTAINER} else []
    head = named[-1]
    if quoted := [token for token in named if token.tag in (Tag.LITERAL, Tag.CODE) or token.value == "attribution"]:
        head = head if head.tag is Tag.PATH else quoted[0]
    if head.tag is Tag.WORD:
        sort = Sort.AREA if tags & {Tag.CONTAINER, Tag.EVERYTHING} else Sort.NAME
        return [Thing(sort, " ".join(token.value for token in named if token.tag is not Tag.PATH))]
    if head.tag is Tag.TOPIC:
        narrowing = (token.value for token in named if token.tag is not Tag.PATH and not _implied(token, head))
        return [Thing(Sort.TOPIC, head.value, tuple(narrowing))]
    if head.tag is Tag.PATH:
        return [Thing(Sort.PATH, token.value) for token in named if token.tag is Tag.PATH]
    return [Thing(_SORTS[head.tag], head.value)]


def _implied(modifier: Token, head: Token) -> bool:
    return modifier.value in (head.value, TOPICS[head.value].broader) or head.value in words.NEVER_NARROWED.split(", ")
