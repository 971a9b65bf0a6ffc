"""What kind of thing a rule names, and whether two names are for one thing."""

import re

from memory_core.rules.language import programs
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import stem
from memory_core.rules.model import ANYTHING, Deed, Rule, Sort, Thing
from memory_core.rules.places import holds, words_of

_SCRIPT = re.compile(r"\.(?:sh|py)$|^\./|bin/")
_BRANCHES = frozenset(map(stem, programs.BRANCHES))


def is_operation(thing: Thing) -> bool:
    return thing.sort is Sort.TOPIC and TOPICS[thing.value].operation


def is_place(thing: Thing) -> bool:
    return thing.sort in (Sort.PATH, Sort.AREA) or (thing.sort is Sort.TOPIC and bool(TOPICS[thing.value].paths))


def is_command(thing: Thing) -> bool:
    return thing.sort is Sort.CODE and thing.value.partition(" ")[0] in programs.PROGRAMS


def is_tool(thing: Thing) -> bool:
    """It is used rather than edited: a program, a library, or a method such as `.unwrap()`."""
    return is_command(thing) or (
        thing.sort is Sort.CODE and (thing.value in programs.LIBRARIES or thing.value[:1] == ".")
    )


def is_branch(thing: Thing) -> bool:
    return thing.sort is Sort.NAME and thing.value in _BRANCHES


def can_be_run(thing: Thing) -> bool:
    if thing.sort is Sort.CODE:
        is_a_line = " " in thing.value and "(" not in thing.value
        return is_command(thing) or is_a_line or (thing.value.isalpha() and thing.value.islower())
    if thing.sort is Sort.PATH:
        return bool(_SCRIPT.search(thing.value))
    return thing.sort is Sort.TOPIC and bool(TOPICS[thing.value].runs)


def is_known(deed: Deed) -> bool:
    """Whether its object is something that Lapse can point to, rather than just some words."""
    if deed.thing.sort is Sort.AREA and not deed.act:
        return False
    return all(thing.sort is not Sort.NAME or is_branch(thing) for thing in (deed.thing, *deed.places))


def is_about_something_known(rule: Rule) -> bool:
    return rule.deed is not None and is_known(rule.deed)


def is_exact(rule: Rule) -> bool:
    return rule.is_checked and is_about_something_known(rule)


def is_same(thing: Thing, other: Thing) -> bool:
    """Whether to name `other` is to name all of `thing`."""
    if Sort.RIVALS in (thing.sort, other.sort):
        return not _programs(thing).isdisjoint(_programs(other))
    if ANYTHING in (thing, other):
        return thing == other
    if thing.sort is Sort.TOPIC and other.sort is Sort.TOPIC:
        return other.value in (thing.value, TOPICS[thing.value].broader) or (thing.value, other.value) == (
            "schema",
            "migrations",
        )
    if is_operation(thing) or is_operation(other):
        operation, command = (thing, other) if is_operation(thing) else (other, thing)
        is_run = re.match(TOPICS[operation.value].runs, command.value.rpartition("/")[2])
        return command.sort in (Sort.CODE, Sort.PATH) and bool(is_run)
    if thing.sort is Sort.PATH and other.sort is Sort.PATH:
        return holds(other, thing.value.removeprefix("./")) or other.value.rstrip("/").endswith(thing.value.strip("./"))
    if thing.sort is Sort.TOPIC and other.sort is Sort.PATH:
        return holds(thing, other.value)
    if thing.sort is Sort.PATH and holds(other, thing.value):
        return True
    mine, theirs = core_words(thing), words_of(other)
    return bool(mine and theirs) and (mine <= theirs or (theirs <= mine and thing.sort is not Sort.TOPIC))


def core_words(thing: Thing) -> frozenset[str]:
    """The words without which a text is not about the thing."""
    if thing.sort is not Sort.PATH:
        return words_of(thing)
    name = thing.value.rstrip("/*").rpartition("/")[2]
    return words_of(Thing(Sort.PATH, name.rpartition(".")[0] or name))


def _programs(thing: Thing) -> set[str]:
    return set(thing.value.split()[: None if thing.sort is Sort.RIVALS else 1])
