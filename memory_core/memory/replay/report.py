"""A replay, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from memory_core.memory.replay.results import Fate, Outcome, Recommendation, Replay
from memory_core.report.words import counted, plain

_BARS = "▁▂▃▄▅▆▇█"
_CURVE_WIDTH = 60
_LISTED = 8
_FATES = {Fate.IN_VIEW: "in view", Fate.NOTED: "noted", Fate.LOST: "still lost"}


def render(result: Replay, advice: Recommendation | None) -> RenderableType:
    parts: list[RenderableType] = [
        plain(f"{result.session}: {counted(len(result.turns), 'turn')}, {counted(result.edits, 'edit')}", "bold"),
        "",
        *_curves(result),
        "",
        _figures(result),
        *_misses(result),
        *_findings(result),
    ]
    if advice:
        heading = plain(f"Recommended: {advice.policy} at {advice.budget:,} tokens", "bold")
        parts += ["", heading, advice.reason, "", Text(advice.code.rstrip(), "cyan")]
    return Group(*parts, "", Text(result.caveat, "dim"))


def _curves(result: Replay) -> Iterator[Text]:
    top = max(result.recorded.peak_tokens, result.replayed.peak_tokens, 1)
    yield Text(f"recorded  {_sparkline(result.recorded.curve, top)}")
    yield Text(f"replayed  {_sparkline(result.replayed.curve, top)}")


def _sparkline(curve: Sequence[int], top: int) -> str:
    width = min(len(curve), _CURVE_WIDTH)
    peaks = (max(curve[len(curve) * place // width : len(curve) * (place + 1) // width]) for place in range(width))
    return "".join(_BARS[peak * (len(_BARS) - 1) // top] for peak in peaks)


def _figures(result: Replay) -> Table:
    table = Table("", box=None, pad_edge=False)
    for heading in ("recorded", f"{result.policy}, {result.budget:,}"):
        table.add_column(heading, justify="right")
    recorded, replayed = _column(result.recorded), _column(result.replayed)
    for name in recorded:
        table.add_row(name, recorded[name], replayed[name])
    return table


def _column(outcome: Outcome) -> dict[str, str]:
    return {
        "Peak tokens": f"{outcome.peak_tokens:,}",
        "Total tokens": f"{outcome.total_tokens:,}",
        "Cacheable": f"{outcome.cached_tokens / max(outcome.total_tokens, 1):.0%}",
        "Cost": "unknown" if outcome.cost is None else f"${outcome.cost:,.2f}",
        "Evictions": f"{len(outcome.evictions):,}",
        "Misses": f"{outcome.misses:,}",
        "Tokens reloaded": f"{outcome.reloaded_tokens:,}",
    }


def _misses(result: Replay) -> Iterator[Text]:
    lines = [f"turn {miss.turn}: {miss.path}  ({miss.tokens:,} tokens)" for miss in result.replayed.missed]
    return _section("Edits that would have needed lines out of view", lines)


def _findings(result: Replay) -> Iterator[Text]:
    counts = Counter(finding.fate for finding in result.findings)
    totals = ", ".join(f"{counts[fate]} {words}" for fate, words in _FATES.items() if counts[fate])
    lines = [f"turn {finding.turn}, {_FATES[finding.fate]}: {finding.title}" for finding in result.findings]
    return _section(f"The evidence of the recorded findings: {totals}", lines)


def _section(heading: str, lines: Sequence[str]) -> Iterator[Text]:
    if lines:
        yield from (Text(), plain(heading, "bold"), *(Text("  ") + plain(line) for line in lines[:_LISTED]))
    if len(lines) > _LISTED:
        yield Text(f"  and {len(lines) - _LISTED:,} more (see --json)", "dim")
