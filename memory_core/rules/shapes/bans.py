"""The shapes that forbid."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.rules.cues import cue
from memory_core.rules.deeds import read_deeds
from memory_core.rules.language import programs
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import Tag, lex, meaning
from memory_core.rules.model import (
    ANYTHING,
    COMMAND,
    DEPENDENCIES,
    DIRECTLY,
    UNNAMED,
    Act,
    Deed,
    Mode,
    Rule,
    Sort,
    Thing,
)
from memory_core.rules.phrases import SORTS
from memory_core.rules.shapes.reading import Reading
from memory_core.rules.things import is_command, is_known, is_operation, is_place, is_tool

_OWN_TEXTS = ("reply", "message", "comments", "commit")
_DOINGS = (Tag.VERB, Tag.TOPIC, Tag.CODE, Tag.PATH, Tag.LITERAL)


def ban(reading: Reading) -> Iterator[Rule]:
    if _is_about_someone_else(reading):
        return
    deeds = _banned(reading)
    if reading.frame.needs_object:
        deeds = [deed for deed in deeds if _is_plainly_a_ban(deed, reading)]
    elif not deeds and reading.draft.words:
        yield reading.rule(Mode.FORBID)
    if any(map(is_known, deeds)):
        # Beside a known thing, several unknown words are the start of something else.
        deeds = [deed for deed in deeds if is_known(deed) or " " not in deed.thing.value]
    for deed in deeds:
        if deed.thing.sort is Sort.CODE and cue("directly").search(reading.draft.clause):
            deed = replace(deed, thing=replace(deed.thing, qualifiers=(DIRECTLY,)))
        rule = reading.rule(Mode.FORBID, deed)
        is_too_wide = deed.thing == COMMAND and not cue("any").search(reading.draft.clause)
        yield replace(rule, uncheckable=True) if is_too_wide or _has_an_unknown_verb(deed, reading) else rule


def named_ban(reading: Reading) -> Iterator[Rule]:
    if cue("story").search(reading.groups["what"]):
        return
    deeds = [deed for deed in reading.deeds("what") if is_known(deed) and deed.thing not in (ANYTHING, COMMAND)]
    tokens = reading.tokens("what")
    named = [Thing(SORTS[token.tag], token.value) for token in tokens if token.tag in SORTS]
    paths = [thing for thing in named if thing.sort is Sort.PATH]
    others = [thing for thing in named if (thing.sort is Sort.TOPIC and thing != COMMAND) or is_tool(thing)]
    unsaid = [thing for thing in reading.earlier.things if thing.sort is not Sort.AREA]
    things = (paths or others[:1]) if tokens else unsaid
    for deed in deeds or (Deed(_act_on(thing, reading.frame.act), thing) for thing in things):
        yield reading.rule(Mode.FORBID, deed)


def _act_on(thing: Thing, act: Act) -> Act:
    return Act.RUN if is_operation(thing) else Act.USE if is_tool(thing) else act


def only(reading: Reading) -> Iterator[Rule]:
    acts = [deed.act for deed in reading.deeds("what")]
    if not acts or not all(act & (Act.EDIT | Act.CREATE) for act in acts):
        return
    if cue("branch").search(reading.groups["what"]):
        yield reading.rule(Mode.DUTY)
        return
    allowed = reading.things("what")
    is_about_edits = Act.EDIT in acts[0]
    if allowed and ((is_about_edits and not reading.frame.needs_object) or all(map(is_place, allowed))):
        yield reading.rule(Mode.FORBID, Deed(Act.CHANGE if is_about_edits else Act.CREATE, ANYTHING, unless=allowed))


def instead(reading: Reading) -> Iterator[Rule]:
    """ "Use a set instead of a list in dedupe()" is a task, and no rule."""
    good = reading.things("good")[:1]
    for deed in reading.deeds("bad", Act.USE) if good else ():
        is_task = (deed.places and not is_command(deed.thing)) or cue("indefinite").match(reading.groups["good"])
        is_one_word = deed.thing.sort is not Sort.NAME or " " not in deed.thing.value
        if is_tool(deed.thing) if reading.frame.needs_object else reading.is_standing or (is_one_word and not is_task):
            yield reading.rule(Mode.FORBID, Deed(Act.USE, deed.thing, tuple(filter(is_place, deed.places))), *good)


def choice(reading: Reading) -> Iterator[Rule]:
    chosen = [token.value.partition(" ")[0] for token in reading.tokens("good") if token.tag is Tag.CODE]
    for row in programs.RIVALS if reading.is_standing else programs.PACKAGE_MANAGERS:
        if chosen and chosen[0] in row:
            rivals = Thing(Sort.RIVALS, " ".join(sorted(row - set(chosen))))
            yield reading.rule(Mode.FORBID, Deed(Act.USE, rivals), Thing(Sort.CODE, chosen[0]))


def read_only(reading: Reading) -> Iterator[Rule]:
    """In "parser.ts (read only)" the words are about that file alone."""
    earlier, draft = reading.earlier, reading.draft
    is_a_tag = earlier.are_described and " " not in draft.clause.lower().replace("read only", "")
    paths = [thing for thing in earlier.things if is_a_tag and thing.sort is Sort.PATH and thing.value in draft.text]
    for thing in paths or [ANYTHING]:
        yield reading.rule(Mode.FORBID, Deed(Act.CHANGE, thing))


def no_dependencies(reading: Reading) -> Iterator[Rule]:
    yield reading.rule(Mode.FORBID, Deed(Act.CREATE, DEPENDENCIES))


def _is_about_someone_else(reading: Reading) -> bool:
    """In 未成年人禁止注册 the opening words are a subject, and the verb is none of an agent's."""
    topic = reading.tokens("topic")
    is_ours = any(token.tag is Tag.EVERYTHING or token.value in _OWN_TEXTS for token in topic)
    return bool(topic) and not is_ours and all(token.tag not in _DOINGS for token in reading.tokens("what"))


def _banned(reading: Reading) -> list[Deed]:
    groups, earlier = reading.groups, reading.earlier
    phrase = f"{groups.get('verb', '')} {groups['what']}" + (f" in the {groups['where']}" if "where" in groups else "")
    tags = [token.tag for token in lex(phrase)]
    if tags[:1] == [Tag.PREPOSITION] and (unsaid := [thing for thing in earlier.things if not is_place(thing)]):
        # "Push your branch, but never to main" says only once what is done.
        return [Deed(_act_on(thing, Act.ANY), thing, reading.things("what")) for thing in unsaid]
    deeds = read_deeds(phrase, reading.frame.act, earlier)
    lacks_object = all(tag in (Tag.VERB, Tag.JOIN) for tag in tags)
    if topic := groups.get("topic"):
        with_topic = read_deeds(f"{topic} {phrase}", deeds[0].act if deeds else Act.ANY, earlier)
        if lacks_object or [token.tag for token in reading.tokens("topic")[-1:]] == [Tag.POSTPOSITION]:
            return with_topic
        if len(deeds) == 1 and is_operation(deeds[0].thing):
            return [deed for deed in with_topic if deed.act is Act.COMMIT] or deeds
    if deeds and lacks_object and earlier.are_described and reading.draft.text != reading.draft.clause:
        # "vendor/ is generated, don't edit" leaves the object unsaid.
        described = [thing for thing in earlier.things if is_place(thing) or thing.sort is Sort.TOPIC]
        return [replace(deeds[0], thing=thing) for thing in described if not is_operation(thing)] or deeds
    if reading.frame.needs_object:
        return deeds
    # "Don't do anything" has no verb of its own, and "tell me your plan, but don't apply it" no object.
    is_bare = deeds == [Deed(Act.ANY, ANYTHING)] and not meaning(lex(phrase))
    is_only_planned = deeds == [Deed(Act.CHANGE, UNNAMED)] and cue("plan").search(reading.draft.text)
    return [Deed(Act.CHANGE, ANYTHING)] if is_bare or is_only_planned else deeds


def _is_plainly_a_ban(deed: Deed, reading: Reading) -> bool:
    """ "No new tests" and "no commits" forbid; "no tests" and "no output" describe."""
    if deed.thing.sort is Sort.NAME:
        has_own_verb = bool(deed.act) and not reading.frame.act
        return has_own_verb and (Act.EDIT in deed.act or (reading.is_standing and reading.frame.weak))
    if deed.act or deed.thing.sort in (Sort.CODE, Sort.LITERAL) or cue("new").search(reading.draft.clause):
        return True
    topic = TOPICS.get(deed.thing.value)
    return bool(topic and (topic.content or topic.changes)) or not reading.frame.weak


def _has_an_unknown_verb(deed: Deed, reading: Reading) -> bool:
    """ "Never reassign `$HOME`" is no ban on the word."""
    is_text = deed.thing.sort in (Sort.CODE, Sort.LITERAL) and not is_command(deed.thing)
    opens_with_a_word = [token.tag for token in reading.tokens("what")[:1]] == [Tag.WORD]
    return is_text and opens_with_a_word and not deed.act and not deed.thing.value.startswith("-")
