"""The shapes that require."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.rules.cues import cue
from memory_core.rules.language import programs, words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, lex, meaning
from memory_core.rules.model import (
    ACTIVATE,
    ANYTHING,
    BACKUP,
    COMMAND,
    COMMENTS,
    MESSAGE,
    REPLY,
    UNNAMED,
    Act,
    Deed,
    Mode,
    Rule,
    Sort,
    Thing,
)
from memory_core.rules.shapes.reading import Reading
from memory_core.rules.things import can_be_run, is_known, is_place
from memory_core.rules.veil import unveil

_FLAG_OR_SETTING = re.compile(r"-\S+(?: \S+)?|[A-Z_]+=\S*|\S*/\S+")
_MESSAGE_TEXT = re.compile(r"[`\"'“「]([^`\"'”」]+)|(\[[^\]]+\]|\b[A-Z]{2,}-[\dXN]+|\b[a-z]+:)")
_ACTIVATION, _COPYING, _IN_A_CONTAINER, _TALK = (
    meaning(lex(listed)) for listed in ("activate", words.COPYING, "container", words.TALK)
)
_TEXTS = {"commit": MESSAGE, "message": MESSAGE, "reply": REPLY, "comments": COMMENTS}


def step(reading: Reading) -> Iterator[Rule]:
    named = meaning(reading.tokens("step"))
    if "what" not in reading.groups and not reading.is_standing:
        return
    if named & _ACTIVATION:
        triggers = [deed for deed in _triggers(reading) if is_known(deed) and deed.thing != ANYTHING]
        for deed in triggers or [Deed(Act.RUN, COMMAND)]:
            yield reading.rule(Mode.STEP, deed, ACTIVATE)
    elif named & _COPYING:
        subject = next(filter(is_place, reading.things("step")), ANYTHING)
        for deed in reading.deeds("what") if "what" in reading.groups else [Deed(Act.CHANGE, ANYTHING)]:
            thing = subject if deed.thing in (ANYTHING, UNNAMED) else deed.thing
            yield reading.rule(Mode.STEP, replace(deed, act=deed.act or Act.RUN, thing=thing), BACKUP)
    else:
        steps = [
            deed.thing for deed in reading.deeds("step", Act.RUN) if Act.RUN in deed.act and can_be_run(deed.thing)
        ]
        yield from (reading.rule(Mode.STEP, deed, wanted) for deed in _triggers(reading) for wanted in steps)


def means(reading: Reading) -> Iterator[Rule]:
    wanted = _means_in(reading)
    is_wrapper = wanted is not None and (wanted == ACTIVATE or wanted.value.startswith(programs.WRAPPERS))
    is_setting = wanted is not None and reading.frame.whole and ("=" in wanted.value or wanted.value[:1] == "-")
    if wanted is None or not (reading.is_standing or is_wrapper or is_setting):
        return
    for thing in (deed.thing for deed in reading.deeds("what", Act.RUN)):
        is_named = can_be_run(thing) or (is_wrapper and " " not in thing.value and thing != UNNAMED)
        # "Use `git status` when you commit" names a helper, not the way to commit.
        is_helper = wanted.value.startswith("git ") and not wanted.value.startswith(f"git {thing.value}")
        if is_named and not is_helper:
            deed = Deed(Act.RUN, COMMAND if thing == ANYTHING else thing)
            yield reading.rule(Mode.STEP if wanted == ACTIVATE else Mode.MEANS, deed, wanted)


def message(reading: Reading) -> Iterator[Rule]:
    topics = (token.value for token in reading.tokens("means") if token.tag is Tag.TOPIC)
    forms = [Thing(Sort.TOPIC, topic) for topic in topics if TOPICS[topic].content]
    texts = _MESSAGE_TEXT.findall(unveil(reading.groups["means"]))
    if wanted := forms[:1] or [Thing(Sort.LITERAL, quoted or bare) for quoted, bare in texts]:
        yield reading.rule(Mode.MEANS, Deed(Act.WRITE, MESSAGE), *wanted)


def language(reading: Reading) -> Iterator[Rule]:
    said = reading.groups["language"]
    name = next(name for name, names in words.LANGUAGES.items() if said.lower() in names.split(", "))
    tokens = lex(reading.groups.get("what", "").replace(said, " , "))
    texts = [_TEXTS[token.value] for token in tokens if token.tag is Tag.TOPIC and token.value in _TEXTS]
    is_talk = meaning(tokens) <= _TALK or bool(cue("to_me").search(reading.draft.clause))
    for text in dict.fromkeys(texts or [REPLY] * is_talk):
        yield reading.rule(Mode.LANGUAGE, Deed(Act.WRITE, text), Thing(Sort.NAME, name))


def duty(reading: Reading) -> Iterator[Rule]:
    if said := meaning(reading.tokens("what")):
        yield replace(reading.rule(Mode.DUTY), words=said)


def _triggers(reading: Reading) -> list[Deed]:
    """What a step comes before. "Before the upgrade" names nothing that an action shows."""
    return [
        replace(deed, act=deed.act or Act.RUN)
        for deed in reading.deeds("what")
        if (is_known(deed) and (deed.act or can_be_run(deed.thing)))
        or (deed.act is Act.RUN and " " not in deed.thing.value)
    ]


def _means_in(reading: Reading) -> Thing | None:
    tokens = reading.tokens("means")
    if meaning(tokens) & _ACTIVATION:
        return ACTIVATE
    written = next((token.value for token in tokens if token.tag in (Tag.CODE, Tag.LITERAL, Tag.PATH)), "")
    if written and (can_be_run(Thing(Sort.CODE, written)) or _FLAG_OR_SETTING.fullmatch(written)):
        return Thing(Sort.CODE, written)
    return Thing(Sort.CODE, "docker") if meaning(tokens) & _IN_A_CONTAINER else None
