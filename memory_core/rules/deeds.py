"""Reads "edit or delete anything in legacy/" as deeds: verbs, their objects, places and exceptions."""

from collections.abc import Sequence
from dataclasses import replace

from memory_core.rules.language import programs, words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, Token, lex
from memory_core.rules.model import ANYTHING, MESSAGE, UNNAMED, Act, Deed, Sort, Thing
from memory_core.rules.phrases import NOTHING_SAID, Conjunct, Referents, conjuncts_of, things_in, things_of
from memory_core.rules.things import is_command, is_operation, is_place, is_tool


def read_deeds(phrase: str, act: Act = Act.ANY, earlier: Referents = NOTHING_SAID) -> list[Deed]:
    """`act` holds where the phrase has no verb."""
    tokens, excepted = _split_exceptions(lex(phrase))
    unless = tuple(things_in(excepted, earlier)) or ((UNNAMED,) if excepted else ())
    others = tuple(thing for thing in earlier.things if is_place(thing)) or (UNNAMED,)
    deeds: list[Deed] = []
    pending = Act.ANY
    conjuncts = conjuncts_of(tokens)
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


def _deeds_of(conjunct: Conjunct, act: Act, earlier: Referents) -> list[Deed]:
    if conjunct.operation:
        return _operation_deeds(conjunct, earlier.things * earlier.are_described)
    places = [thing for noun in conjunct.places for thing in things_of(noun, earlier.things) if thing != ANYTHING]
    things = things_of(conjunct.noun, earlier.things)
    # "The signatures of public functions" are no narrower than the signatures.
    places = [place for place in places if not any(_is_broader(place, thing) for thing in things)]
    inner = [Thing(Sort.PATH, token.value) for token in conjunct.noun if token.tag is Tag.PATH]
    places += [path for path in inner if path not in things]
    if things in ([], [ANYTHING]) and places and places[0].sort is not Sort.CODE:
        things, places = places, []
        # To add something to a file is to edit it.
        if Act.WRITE in act and all(thing.sort is Sort.PATH and "." in thing.value[1:] for thing in things):
            act |= Act.EDIT
    if conjunct.has_purpose and any(thing.value in programs.GENERAL_PURPOSE for thing in things):
        places.append(UNNAMED)
    if not things and (act & Act.CHANGE or places):
        things = [ANYTHING]
    if things == [ANYTHING] and conjunct.verb and conjunct.verb.value in words.WRITING_VERBS.split(", "):
        act = Act.CHANGE
    if ANYTHING in things and conjunct.verb and conjunct.verb.value in words.ABSTRACT_VERBS.split(", "):
        return []
    # A command that is "off limits" may not be run.
    is_implied = act is Act.CHANGE and not conjunct.verb
    return [
        Deed(
            Act.USE if (is_implied and is_tool(thing)) or (is_command(thing) and act is Act.CHANGE) else act,
            thing,
            tuple(places),
        )
        for thing in things
    ]


def _operation_deeds(conjunct: Conjunct, described: Sequence[Thing]) -> list[Deed]:
    operation = conjunct.operation
    places = [thing for noun in conjunct.places for thing in things_of(noun, ()) if thing != ANYTHING]
    objects = [thing for thing in things_of(conjunct.noun, described) if thing not in (ANYTHING, UNNAMED)]
    named = {token.value for noun in (conjunct.noun, *conjunct.places) for token in noun}
    if operation == "install" and "global" in named:
        return [Deed(Act.RUN, Thing(Sort.TOPIC, "global install"))]
    if operation == "push" and named & {"--force", "-f"}:
        return [Deed(Act.RUN, Thing(Sort.TOPIC, "force push"))]
    if operation == "install" and "dependencies" in named:
        return [Deed(Act.CREATE, Thing(Sort.TOPIC, "dependencies"), tuple(places))]
    if operation == "commit" and conjunct.verb and Act.WRITE in conjunct.verb.act and objects:
        return [Deed(Act.WRITE, thing, (MESSAGE,)) for thing in objects]
    if operation in ("commit", "push", "stage") and any(_is_committed(thing) for thing in objects):
        return [Deed(Act.COMMIT, thing) for thing in objects]
    narrowing = [thing for thing in objects if thing.value not in words.OBJECTS_OF_OPERATIONS.split(", ")]
    return [Deed(Act.RUN, Thing(Sort.TOPIC, operation), (*narrowing, *places))]


def _is_broader(place: Thing, thing: Thing) -> bool:
    return place.sort is thing.sort is Sort.TOPIC and TOPICS[thing.value].broader == place.value


def _is_committed(thing: Thing) -> bool:
    return thing.sort is Sort.PATH or (thing.sort is Sort.TOPIC and not is_operation(thing))


def _share_places(deeds: list[Deed]) -> list[Deed]:
    """In "commit or push to main", main is the place of both."""
    has_means = deeds and any(place.sort is Sort.CODE for place in deeds[-1].places)
    if not (has_means or all(is_operation(deed.thing) for deed in deeds)) or not deeds:
        return deeds
    places = deeds[-1].places or deeds[0].places
    return [replace(deed, places=deed.places or places) for deed in deeds]
