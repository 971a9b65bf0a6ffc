"""A window in order, as a strip of its blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.html import format_html_join

from dashboard.agent_sessions.reading import PlacedBlock
from memory_core.text import one_line, short_count
from memory_core.window.calibration import UNLOGGED

# Blocks narrower than this share of the strip are drawn together, which bounds the number of segments.
_NARROWEST = 0.002
_TITLE_CHARS = 60


class Segment(NamedTuple):
    x: float
    width: float
    source: str
    title: str
    block: str


def draw(blocks: Sequence[PlacedBlock], tokens: int, unlogged: int, extent: int) -> str:
    """SVG. A template's loop over hundreds of segments would take most of the time that changing turn may take."""
    shape = '<rect x="{0}%" width="{1}%" class="{2}" data-block="{4}"><title>{3}</title></rect>'
    return format_html_join("", shape, _segments(blocks, tokens, unlogged, extent))


def _segments(blocks: Sequence[PlacedBlock], tokens: int, unlogged: int, extent: int) -> Iterator[Segment]:
    """In percent of `extent`. The blocks share what the provider reported beyond the unlogged part."""
    extent = max(extent, 1)
    scale = (tokens - unlogged) / max(sum(placed.block.tokens for placed in blocks), 1) / extent
    x = unlogged / extent
    if unlogged:
        yield Segment(0, _percent(x), UNLOGGED, f"Not in the log: about {short_count(unlogged)} tokens", "")
    run: list[PlacedBlock] = []
    width = 0.0
    for place, placed in enumerate(blocks, 1):
        run.append(placed)
        width += placed.block.tokens * scale
        if width >= _NARROWEST or place == len(blocks):
            main = max(run, key=lambda each: each.block.tokens)
            title = f"{one_line(main.title, _TITLE_CHARS)} · {short_count(main.block.tokens)}"
            yield Segment(_percent(x), _percent(width), main.source, title, main.block.id)
            x, run, width = x + width, [], 0.0


def _percent(share: float) -> float:
    return round(100 * share, 2)
