"""The report that `lapse check` prints."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from memory_core.detectors.findings import Severity
from memory_core.offline import AnalyzedSession
from memory_core.report.composition import composition, overview
from memory_core.report.stories import stories
from memory_core.report.words import SEVERITY_STYLES, counted, indented, plain


def file_report(name: str, sessions: list[AnalyzedSession], skipped: Mapping[str, int]) -> Iterator[RenderableType]:
    yield Rule(plain(name, "bold"), align="left", style="dim")
    if not sessions:
        yield Text("No model calls in this log.")
    for session in sessions:
        yield from _session_report(session)
    if skipped:
        reasons = ", ".join(f"{reason} ({count:,})" for reason, count in skipped.items())
        yield plain(f"Skipped: {reasons}.", "dim")
        yield ""


def _session_report(session: AnalyzedSession) -> Iterator[RenderableType]:
    label = Text("Subagent: ", "dim") if session.parent else Text()
    yield Text.assemble(label, plain(session.title or session.name, "bold"))
    yield overview(session)
    if session.title:
        yield plain(f"Session {session.name}", "dim")
    yield ""
    # A run can have dozens of subagents, most of them short and uneventful.
    if not session.parent or session.evictions or session.findings:
        yield from map(indented, composition(session))
        yield ""
        yield from stories(session)
    for failure in session.analysis.failures:
        yield plain(f"The {failure.detector} check failed at turn {failure.turn} ({failure.error}).", "red")


class Totals:
    def __init__(self) -> None:
        self.sessions = self.turns = self.evictions = self.unreadable = 0
        self.findings: Counter[Severity] = Counter()

    def add(self, sessions: list[AnalyzedSession]) -> None:
        for session in sessions:
            self.sessions += 1
            self.turns += len(session.changes)
            self.evictions += len(session.evictions)
            self.findings.update(finding.severity for finding in session.findings)

    def reaches(self, severity: Severity) -> bool:
        return any(found.rank >= severity.rank for found in self.findings)

    def __rich__(self) -> Text:
        sizes = (counted(self.sessions, "session"), counted(self.turns, "turn"), counted(self.evictions, "eviction"))
        levels = [
            Text(f"{self.findings[level]:,} {level}", SEVERITY_STYLES[level])
            for level in reversed(Severity)
            if level in self.findings
        ]
        found = Text.assemble("Findings: ", Text(", ").join(levels)) if levels else Text("No findings", "green")
        unread = f" {counted(self.unreadable, 'file')} could not be read." if self.unreadable else ""
        return Text.assemble(f"{', '.join(sizes)}. ", found, ".", (unread, "red"))
