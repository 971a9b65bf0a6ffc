"""The words that findings share."""

from typing import NamedTuple

from memory_core.actions.labels import entitle
from memory_core.detectors.findings import Evidence, Part
from memory_core.text import clip, short_count
from memory_core.window.timeline import Call, Eviction, Stay

EXCERPT_CHARS = 400

_HOW_IT_LEFT = {
    "summary": "A compaction dropped it",
    "fifo": "It was trimmed with the oldest messages",
    "cleared": "It was blanked",
    "truncated": "It was cut short",
    "stale": "It was dropped as stale",
}


class Loss(NamedTuple):
    """What a story needs of an eviction. It holds none of the evicted text, so it is cheap to keep."""

    cause: Eviction
    evidence: Evidence
    # Advice on the block that set the eviction off, if one did.
    advice: str

    @classmethod
    def of(cls, eviction: Eviction) -> "Loss":
        bare = Eviction(eviction.turn, eviction.reason, eviction.reported, [])
        return cls(bare, how_it_left(eviction), cut_the_trigger(eviction))

    @property
    def turn(self) -> int:
        return self.cause.turn.number


def excerpt(text: str) -> str:
    return clip(text[: EXCERPT_CHARS * 8].strip(), EXCERPT_CHARS)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title_of(call: Call) -> str:
    return entitle(call.name, call.actions)


def name_of(stay: Stay) -> str:
    """A block in a few words that quote nothing but a file or a command."""
    if stay.call:
        return f"{'the call' if stay is stay.call.record else 'the result of'} {title_of(stay.call)}"
    return f"the {stay.source} block of turn {stay.since.number}"


def how_it_left(eviction: Eviction, note: str = "") -> Evidence:
    """The middle of a story: the eviction, and what set it off."""
    caption = _HOW_IT_LEFT.get(eviction.reason, "It left the window")
    trigger = eviction.trigger
    if trigger:
        caption += f", set off by a {short_count(trigger.block.tokens)}-token block"
    return Evidence(
        Part.LEFT,
        eviction.turn.number,
        f"{caption}. {note}".strip(),
        (trigger.label or clip(trigger.block.text, 80)) if trigger else "",
        trigger.block.id if trigger else None,
    )


def cut_the_trigger(eviction: Eviction) -> str:
    """A sentence to end a remedy with, where one large block set the eviction off."""
    trigger = eviction.trigger
    if not trigger:
        return ""
    return f" Cutting {name_of(trigger)} would have freed up to {short_count(trigger.block.tokens)} tokens."
