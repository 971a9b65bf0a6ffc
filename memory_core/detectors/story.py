"""The words that findings share."""

from memory_core.detectors.findings import Evidence, Part
from memory_core.text import clip, short_count
from memory_core.window.timeline import Eviction

EXCERPT_CHARS = 400

_HOW_IT_LEFT = {
    "summary": "A compaction dropped it",
    "fifo": "It was trimmed with the oldest messages",
    "cleared": "It was blanked",
    "truncated": "It was cut short",
    "stale": "It was dropped as stale",
}


def excerpt(text: str) -> str:
    return clip(text.strip(), EXCERPT_CHARS)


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
