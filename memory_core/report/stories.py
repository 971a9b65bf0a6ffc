"""A session's evictions in order, each with the findings that it caused."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from memory_core.detectors.findings import Finding
from memory_core.offline import AnalyzedSession
from memory_core.report.words import SEVERITY_STYLES, counted, indented, plain
from memory_core.text import one_line, short_count
from memory_core.window.timeline import Change, Eviction, Stay

LARGEST_LOSSES = 3
EXCERPT_CHARS = 240
# More evictions than this in a row, with one reason and no finding, are summed up in a line.
LISTED_EVICTIONS = 2

_REASONS = {
    "summary": "compaction",
    "fifo": "oldest messages trimmed",
    "cleared": "results blanked",
    "truncated": "results cut short",
    "stale": "stale messages dropped",
    "dropped": "messages dropped",
    "rewind": "conversation rewound",
}


def stories(session: AnalyzedSession) -> Iterator[RenderableType]:
    caused: dict[int | None, list[Finding]] = defaultdict(list)
    for finding in session.findings:
        caused[finding.cause.turn if finding.cause else None].append(finding)
    evicting = [(change, change.eviction) for change in session.changes if change.eviction]
    for (reason, has_findings), group in groupby(
        evicting, lambda each: (each[1].reason, each[1].turn.number in caused)
    ):
        run = list(group)
        if has_findings or len(run) <= LISTED_EVICTIONS or reason == "summary":
            for change, eviction in run:
                yield from _eviction(change, eviction)
                yield from _findings(caused.pop(eviction.turn.number, []))
        else:
            yield from _many_evictions([eviction for _, eviction in run])
    if others := [finding for findings in caused.values() for finding in findings]:
        yield Text("Other findings", "bold")
        yield ""
        yield from _findings(others)


def _eviction(change: Change, eviction: Eviction) -> Iterator[RenderableType]:
    yield plain(f"Turn {eviction.turn.number}: {_REASONS.get(eviction.reason, eviction.reason)}", "bold")
    account = f"{counted(len(eviction.stays), 'block')} left, with {short_count(eviction.tokens)} tokens."
    if change.previous:
        account += f" The window went from {short_count(change.previous.tokens)} to {short_count(change.turn.tokens)}."
    if eviction.sealed:
        account += " The log does not show the summary, so what it kept is unknown."
    yield indented(Text(account))
    if eviction.trigger:
        yield indented(plain(f"Set off by {_block(eviction.trigger)}."))
    largest = sorted(eviction.stays, key=lambda stay: -stay.block.tokens)[:LARGEST_LOSSES]
    for stay in largest:
        yield indented(plain(f"− {_block(stay)}", "dim"))
    yield ""


def _block(stay: Stay) -> str:
    return f"{one_line(stay.label or stay.block.text, 50)} ({short_count(stay.block.tokens)} tokens)"


def _many_evictions(evictions: list[Eviction]) -> Iterator[RenderableType]:
    first, last = evictions[0], evictions[-1]
    reason = _REASONS.get(first.reason, first.reason)
    yield plain(f"Turns {first.turn.number} to {last.turn.number}: {reason}, {len(evictions):,} times", "bold")
    yield indented(Text(f"{short_count(sum(each.tokens for each in evictions))} tokens left, with no findings."))
    yield ""


def _findings(findings: list[Finding]) -> Iterator[RenderableType]:
    remedy = None
    for finding in sorted(findings, key=lambda each: -each.severity.rank):
        level = (f"{finding.severity.upper()} ", SEVERITY_STYLES[finding.severity])
        yield indented(Text.assemble(level, plain(finding.title, "bold"), (f" [{finding.kind}]", "dim")))
        story = Table.grid(padding=(0, 2))
        story.add_column(style="dim", no_wrap=True)
        story.add_column(overflow="fold")
        for evidence in finding.evidence:
            story.add_row(f"turn {evidence.turn}", plain(evidence.caption))
            if evidence.excerpt:
                story.add_row("", plain(f"“{one_line(evidence.excerpt, EXCERPT_CHARS)}”", "italic dim"))
        story.add_row("remedy", Text("As above.") if finding.remedy == remedy else plain(finding.remedy, "green"))
        remedy = finding.remedy
        yield indented(story, 4)
        yield ""
