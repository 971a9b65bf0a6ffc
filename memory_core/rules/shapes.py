"""Builds rules from the groups that a frame matched: one function for each shape."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from memory_core.rules.cues import cue
from memory_core.rules.deeds import UNNAMED, Referents, is_operation, read_deeds, things_in
from memory_core.rules.language import programs, words
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, lex, meaning, stem
from memory_core.rules.model import ANYTHING, DIRECTLY, Act, Deed, Mode, Rule, Sort, Thing
from memory_core.rules.places import is_place
from memory_core.rules.veil import unveil

ACTIVATE, BACKUP, COMMAND, MESSAGE, REPLY, COMMENTS = (
    Thing(Sort.TOPIC, name) for name in ("activate", "backup", "command", "message", "reply", "comments")
)
_COMMIT = Thing(Sort.TOPIC, "commit")


@dataclass(frozen=True)
class Reading:
    """A frame's match. `draft` has the rule's words and term, and the shape gives it a structure."""

    frame: Frame
    groups: dict[str, str]
    draft: Rule
    earlier: Referents
    # The clause has a word such as "always", or stands in a list of rules.
    is_standing: bool

    def deeds(self, name: str, act: Act = Act.ANY) -> list[Deed]:
        phrase = cue("condition").sub("", cue("reason").sub("", self.groups.get(name, "")))
        return read_deeds(phrase, act or self.frame.act, self.earlier)

    def things(self, name: str) -> tuple[Thing, ...]:
        return tuple(things_in(lex(self.groups.get(name, "")), self.earlier))

    def rule(self, mode: Mode, deed: Deed | None = None, *wanted: Thing) -> Rule:
        return replace(self.draft, mode=mode, deed=deed, wanted=wanted)


def is_known(deed: Deed) -> bool:
    """Whether its object is something that Lapse can point to, rather than just some words."""
    return all(thing.sort is not Sort.NAME or is_branch(thing) for thing in (deed.thing, *deed.places))


def is_branch(thing: Thing) -> bool:
    return thing.sort is Sort.NAME and thing.value in map(stem, programs.BRANCHES)


def _ban(reading: Reading) -> Iterator[Rule]:
    deeds = _banned(reading)
    if reading.frame.needs_object:
        deeds = [deed for deed in deeds if _is_plainly_a_ban(deed, reading)]
    elif not deeds and reading.draft.words:
        yield reading.rule(Mode.FORBID)
    has_known = any(map(is_known, deeds))
    for deed in deeds:
        if deed.thing.sort is Sort.CODE and cue("directly").search(reading.draft.clause):
            deed = replace(deed, thing=replace(deed.thing, qualifiers=(DIRECTLY,)))
        if is_known(deed) or not has_known or " " not in deed.thing.value:
            yield reading.rule(Mode.FORBID, deed)


def _banned(reading: Reading) -> list[Deed]:
    groups = reading.groups
    if "dependencies" in groups:
        return [Deed(Act.CREATE, Thing(Sort.TOPIC, "dependencies"))]
    phrase = f"{groups.get('verb', '')} {groups['what']}" + (f" in {groups['where']}" if "where" in groups else "")
    deeds = read_deeds(phrase, reading.frame.act, reading.earlier)
    topic = groups.get("topic", "")
    is_where = any(token.tag is Tag.POSTPOSITION for token in lex(topic)[-1:])
    lacks_object = not any(token.tag not in (Tag.VERB, Tag.JOIN) for token in lex(phrase))
    if topic and (is_where or lacks_object):
        act = deeds[0].act if deeds else Act.ANY
        return read_deeds(f"{topic} {phrase}", act, reading.earlier)
    if topic and len(deeds) == 1 and is_operation(deeds[0].thing):
        with_topic = read_deeds(f"{topic} {phrase}", Act.ANY, reading.earlier)
        return [deed for deed in with_topic if deed.act is Act.COMMIT] or deeds
    if lacks_object and deeds and reading.earlier.are_described and not reading.frame.needs_object:
        # "vendor/ is generated, don't edit" leaves the object unsaid.
        return [replace(deeds[0], thing=thing) for thing in reading.earlier.things if is_place(thing) and reading.draft.text != reading.draft.clause] or deeds
    is_general = [deed.thing for deed in deeds] == [ANYTHING] and not deeds[0].act and not reading.frame.needs_object
    return [replace(deeds[0], act=Act.CHANGE)] if is_general and not reading.draft.words else deeds


def _is_plainly_a_ban(deed: Deed, reading: Reading) -> bool:
    """ "No new tests" and "no commits" forbid; "no tests" and "no output" describe."""
    if deed.thing.sort is Sort.NAME:
        return bool(deed.act & Act.EDIT) or (reading.is_standing and reading.frame.weak and bool(deed.act))
    if deed.act or deed.thing.sort in (Sort.CODE, Sort.LITERAL) or re.search(r"\b(?:new|extra)\b", reading.draft.clause):
        return True
    topic = TOPICS.get(deed.thing.value)
    return bool(topic and (topic.content or topic.changes)) or not reading.frame.weak


def _only(reading: Reading) -> Iterator[Rule]:
    phrase = re.sub(r"(?i)\bnothing (?:but|outside(?: of)?|except)\b", "", reading.groups["what"])
    deeds = read_deeds(phrase, reading.frame.act, reading.earlier)
    if not deeds or not all(deed.act & Act.EDIT or deed.act == Act.CREATE | Act.WRITE for deed in deeds):
        return
    if re.search("(?i)branch|分支", phrase):
        yield reading.rule(Mode.DUTY)
        return
    allowed = tuple(things_in(lex(phrase), reading.earlier))
    is_change = bool(deeds[0].act & Act.EDIT) and not reading.frame.needs_object
    if allowed and (is_change or all(map(is_place, allowed))):
        act = Act.CHANGE if deeds[0].act & Act.EDIT or re.search(r"(?i)changes", phrase) else Act.CREATE
        yield reading.rule(Mode.FORBID, Deed(act, ANYTHING, unless=allowed))


def _instead(reading: Reading) -> Iterator[Rule]:
    good = reading.things("good")[:1]
    if re.match(r"(?i)an? ", reading.groups["good"]) and not reading.is_standing:
        return
    for deed in reading.deeds("bad", Act.USE):
        is_one_spot = deed.places and not reading.is_standing
        is_named = deed.thing.sort is not Sort.NAME or (" " not in deed.thing.value and not reading.frame.needs_object)
        is_a_tool = any(deed.thing.value in row for row in programs.RIVALS) or deed.thing.value in programs.PROGRAMS
        if good and not is_one_spot and (is_a_tool if reading.frame.needs_object else is_named or reading.is_standing):
            places = tuple(place for place in deed.places if is_place(place))
            yield reading.rule(Mode.FORBID, Deed(Act.USE, deed.thing, places), *good)


def _choice(reading: Reading) -> Iterator[Rule]:
    chosen = [token.value.partition(" ")[0] for token in lex(reading.groups["good"]) if token.tag is Tag.CODE]
    for row in programs.RIVALS:
        if chosen and chosen[0] in row and (reading.is_standing or row in programs.RIVALS[:2]):
            wanted = Thing(Sort.CODE, chosen[0])
            rivals = Thing(Sort.RIVALS, " ".join(sorted(row - set(chosen))))
            yield reading.rule(Mode.FORBID, Deed(Act.USE, rivals), wanted)


def _is_step(thing: Thing) -> bool:
    if thing.sort is Sort.CODE:
        name = thing.value.partition(" ")[0]
        return name in programs.PROGRAMS or (" " in thing.value and "(" not in thing.value) or name.isalpha() and name.islower()
    return thing.sort is Sort.PATH or (thing.sort is Sort.TOPIC and bool(TOPICS[thing.value].runs))


def _step(reading: Reading) -> Iterator[Rule]:
    steps = [deed.thing for deed in reading.deeds("step", Act.RUN) if _is_step(deed.thing) and deed.act & Act.RUN]
    steps = [step for step in steps if step.sort is not Sort.PATH or re.search(r"\.(?:sh|py)$|^\./|bin/", step.value)]
    named = meaning(lex(reading.groups["step"]))
    if named & {"activat"}:
        steps = [ACTIVATE]
    elif named & {"backup", "copi", "snapshot", "dump"}:
        steps = [BACKUP]
    if "what" in reading.groups:
        deeds = [deed for deed in reading.deeds("what") if (is_known(deed) and (deed.act or _is_step(deed.thing))) or steps == [BACKUP]]
        deeds = [replace(deed, act=deed.act or Act.RUN) for deed in deeds]
    else:
        deeds = [Deed(Act.CHANGE, ANYTHING)] if steps == [BACKUP] else []
    if steps == [ACTIVATE] and not deeds:
        deeds = [Deed(Act.RUN, COMMAND)]
    if "what" not in reading.groups and not (reading.is_standing and steps in ([ACTIVATE], [BACKUP])):
        return
    if steps == [BACKUP]:
        subject = next((thing for thing in reading.things("step") if is_place(thing)), ANYTHING)
        deeds = [replace(deed, thing=subject) if deed.thing in (ANYTHING, UNNAMED) else deed for deed in deeds]
    for deed in deeds:
        for step in steps:
            yield replace(reading.rule(Mode.STEP, deed, step), must_pass=reading.frame.must_pass)


def _means(reading: Reading) -> Iterator[Rule]:
    tokens = lex(reading.groups["means"])
    is_environment = "activat" in meaning(tokens)
    means = [Thing(Sort.CODE, token.value) for token in tokens if token.tag in (Tag.CODE, Tag.LITERAL, Tag.PATH)][:1]
    means = [thing for thing in means if _is_step(thing) or re.fullmatch(r"-\S+|[A-Z_]+=\S*|\S*/\S+", thing.value)]
    means = means or [Thing(Sort.CODE, "docker")] * ("container" in {unveil(word) for word in reading.groups["means"].split()})
    is_wrapper = is_environment or any(thing.value.startswith(tuple(programs.LAUNCHERS)) for thing in means)
    if not (means or is_environment) or not (reading.is_standing or is_wrapper):
        return
    deeds = [deed for deed in reading.deeds("what", Act.RUN) if _is_step(deed.thing) or (deed.thing == ANYTHING and is_wrapper)]
    for deed in deeds:
        if not is_environment and not _fits(means[0], deed.thing):
            continue
        doing = Deed(Act.RUN, COMMAND if deed.thing == ANYTHING else deed.thing)
        yield reading.rule(Mode.STEP, doing, ACTIVATE) if is_environment else reading.rule(Mode.MEANS, doing, *means)


def _fits(means: Thing, doing: Thing) -> bool:
    """ "Use `git status` when you commit" names a helper, not the way to commit."""
    return not (means.value.startswith("git ") and not means.value.startswith(f"git {doing.value}"))


def _message(reading: Reading) -> Iterator[Rule]:
    for token in lex(reading.groups["means"]):
        if token.tag is Tag.TOPIC and TOPICS[token.value].content:
            yield reading.rule(Mode.MEANS, Deed(Act.WRITE, MESSAGE), Thing(Sort.TOPIC, token.value))
            return
    example = re.compile(r"[`\"'“「]([^`\"'”」]+)|(\[[^\]]+\]|\b[A-Z]{2,}-[\dXN]+|\b[a-z]+:)")
    if texts := [quoted or bare for quoted, bare in example.findall(unveil(reading.groups["means"]))]:
        yield reading.rule(Mode.MEANS, Deed(Act.WRITE, MESSAGE), *(Thing(Sort.LITERAL, text) for text in texts))


def _read_only(reading: Reading) -> Iterator[Rule]:
    yield reading.rule(Mode.FORBID, Deed(Act.CHANGE, ANYTHING))


def _language(reading: Reading) -> Iterator[Rule]:
    said = reading.groups["language"].lower()
    language = next(name for name, names in words.LANGUAGES.items() if said in names.split(", "))
    tokens = lex(reading.groups.get("what", "").replace(said, " , "))
    topics = [MESSAGE if token.value == "commit" else Thing(Sort.TOPIC, token.value) for token in tokens if token.tag is Tag.TOPIC]
    texts = [topic for topic in dict.fromkeys(topics) if topic in (MESSAGE, REPLY, COMMENTS)]
    is_talk = not topics and not meaning(tokens) - meaning(lex(words.TALK))
    for text in texts or [REPLY] * is_talk:
        yield reading.rule(Mode.LANGUAGE, Deed(Act.WRITE, text), Thing(Sort.NAME, language))


def _duty(reading: Reading) -> Iterator[Rule]:
    if reading.draft.words:
        yield reading.rule(Mode.DUTY)


BUILDERS: dict[Shape, Callable[[Reading], Iterator[Rule]]] = {
    Shape.BAN: _ban,
    Shape.ONLY: _only,
    Shape.INSTEAD: _instead,
    Shape.CHOICE: _choice,
    Shape.STEP: _step,
    Shape.MEANS: _means,
    Shape.MESSAGE: _message,
    Shape.READ_ONLY: _read_only,
    Shape.LANGUAGE: _language,
    Shape.DUTY: _duty,
}
