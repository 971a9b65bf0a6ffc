"""Tells a traced conversation's own turns from other model calls that carry its id."""

from enum import Enum, auto

from memory_core.window.blocks import Message


class Relation(Enum):
    CONTINUES = auto()
    # A title or a summary, say: the conversation's window is untouched.
    ASIDE = auto()
    # What came before was the side call: nothing of it was lost.
    STARTS_ANEW = auto()


def relate(current: list[Message], window: list[Message]) -> Relation:
    if not current or not set(current).isdisjoint(window):
        return Relation.CONTINUES
    return Relation.ASIDE if len(window) <= len(current) else Relation.STARTS_ANEW
