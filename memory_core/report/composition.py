"""How a session's window grew, and what filled it at its peak."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from memory_core.offline import AnalyzedSession
from memory_core.report.words import counted, plain
from memory_core.text import short_count
from memory_core.window.calibration import calibrate
from memory_core.window.timeline import Change

CHART_COLUMNS = 60
BAR_COLUMNS = 30

_HEIGHTS = "▁▂▃▄▅▆▇█"
_SOURCES = {
    "system": ("System prompt", "blue"),
    "tools": ("Tool definitions", "blue"),
    "user": ("User", "green"),
    "summary": ("Summaries", "magenta"),
    "assistant": ("Replies", "cyan"),
    "tool_call": ("Tool calls", "cyan"),
    "file": ("Files read", "yellow"),
    "tool_result": ("Tool results", "yellow"),
    "media": ("Images", "magenta"),
    "unlogged": ("Not in the log", "dim"),
}


def overview(session: AnalyzedSession) -> Text:
    peak = _peak(session).turn
    size = f"peak {short_count(peak.tokens)} tokens"
    # Only a limit that the log states: an agent may use far less than its model allows.
    if limit := peak.details.limit:
        size += f" ({peak.tokens / limit:.0%} of {short_count(limit)})"
    return plain(
        " · ".join(filter(None, (session.agent, peak.details.model, counted(len(session.changes), "turn"), size)))
    )


def composition(session: AnalyzedSession) -> Iterator[RenderableType]:
    peak = _peak(session)
    if len(session.changes) > 1:
        yield Text("Window by turn (▲ an eviction)" if session.evictions else "Window by turn", "dim")
        yield _chart(session.changes, peak.turn.tokens)
    yield Text(f"At the peak, turn {peak.turn.number}", "dim")
    shares = calibrate(peak.by_source, peak.turn.reported, session.analysis.calibration.scale)
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "right", "left"):
        table.add_column(justify=justify, no_wrap=True)
    for source, tokens in sorted(shares.items(), key=lambda item: -item[1]):
        if tokens:
            label, style = _SOURCES[source]
            bar = Text("█" * round(BAR_COLUMNS * tokens / max(shares.values())) or "▏", style)
            table.add_row(label, short_count(tokens), f"{tokens / peak.turn.tokens:.0%}", bar)
    yield table


def _peak(session: AnalyzedSession) -> Change:
    return max(session.changes, key=lambda change: change.turn.tokens)


def _chart(changes: list[Change], peak: int) -> Text:
    step = -(-len(changes) // CHART_COLUMNS)
    columns = [changes[start : start + step] for start in range(0, len(changes), step)]
    heights = (max(change.turn.tokens for change in column) / (peak or 1) for column in columns)
    line = "".join(_HEIGHTS[round(height * (len(_HEIGHTS) - 1))] for height in heights)
    marks = "".join("▲" if any(change.eviction for change in column) else " " for column in columns)
    return Text.assemble((line, "blue"), "\n", (marks.rstrip(), "red"), no_wrap=True)
