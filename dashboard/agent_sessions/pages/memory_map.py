"""The memory map: each rule, edit and important file as a bar from entering to leaving, and on to its symptoms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.pages.curve import Axis
from dashboard.findings.models import Finding
from dashboard.findings.pages.ledger import Ledger
from dashboard.findings.pages.stories import Stories
from dashboard.findings.reading import as_facts
from dashboard.pages.tags import file_names, path_end, short
from memory_core.detectors.findings import Fact, FactKind, Part, Span, Status
from memory_core.text import clip
from memory_core.window.blocks import Source, block_id

# How many rows of each colour there are, until the reader asks for more.
ROOM = {Source.USER: 5, Source.TOOL_CALL: 4, Source.FILE: 5, Source.TOOL_RESULT: 2}
EXPANDED_ROOM = 60
_GROUPS = {"Rules": [Source.USER], "Edits": [Source.TOOL_CALL], "Files and results": [Source.FILE, Source.TOOL_RESULT]}
# A gap that is narrower than one of this many steps along the axis cannot be seen.
_FINEST_STEPS = 200
_RESULT_CHARS = 28
_LARGE_RESULT_TOKENS = 2_000


class Bar(NamedTuple):
    x: float
    width: float
    span: Span


class Symptom(NamedTuple):
    """The dotted line runs from `start`, where the knowledge left, to the finding at `x`."""

    start: float
    x: float
    finding: Finding


class Row(NamedTuple):
    fact: Fact
    label: str
    tone: str
    bars: list[Bar]
    symptoms: list[Symptom]
    is_selected: bool


class MemoryMap:
    def __init__(self, session: Session, axis: Axis, stories: Stories, ledger: Ledger, is_expanded: bool) -> None:
        self._session, self._axis, self._selected, self.is_expanded = session, axis, stories.selected, is_expanded
        # By what they are about, the worst first.
        self._findings: dict[str, list[Finding]] = defaultdict(list)
        for finding in stories.listed:
            self._findings[finding.fact or _known_block(finding)].append(finding)
        self._rank = {subject: place for place, subject in enumerate(self._findings)}
        involved = as_facts(session.facts.filter(uid__in=list(self._findings)))
        facts = {
            Source.USER: ledger.in_force,
            Source.TOOL_CALL: self._notable(FactKind.EDIT, involved),
            Source.FILE: self._notable(FactKind.READ, involved),
            Source.TOOL_RESULT: self._results(),
        }
        rows = {tone: self._rows(facts[tone], tone) for tone in ROOM}
        shown = {tone: _first(rows[tone], EXPANDED_ROOM if is_expanded else room) for tone, room in ROOM.items()}
        self.has_more = any(len(shown[tone]) < len(rows[tone]) for tone in ROOM)
        self.groups = [
            (heading, sorted(members, key=lambda row: row.fact.turn))
            for heading, tones in _GROUPS.items()
            if (members := [row for tone in tones for row in _told_apart(shown[tone])])
        ]

    @property
    def statuses(self) -> set[str]:
        return {bar.span.status for _, rows in self.groups for row in rows for bar in row.bars}

    def _notable(self, kind: FactKind, involved: Sequence[Fact]) -> list[Fact]:
        """Those that findings are about, and the largest."""
        largest = self._session.facts.filter(kind=kind, turn__lte=self._axis.last).order_by("-tokens", "turn")
        return [*(fact for fact in involved if fact.kind is kind), *as_facts(largest[: 2 * EXPANDED_ROOM])]

    def _results(self) -> list[Fact]:
        """Other results are no facts, yet they fill windows and are fetched again."""
        results = self._session.stays.filter(source=Source.TOOL_RESULT, since__lte=self._axis.last)
        subjects = [_known_block(found) for findings in self._findings.values() for found in findings]
        involved = results.filter(key__in=[0, *(int(block, 16) for block in subjects if block)])[:EXPANDED_ROOM]
        largest = results.filter(tokens__gte=_LARGE_RESULT_TOKENS).order_by("-tokens", "number")[: EXPANDED_ROOM // 4]
        return [
            Fact(
                id=block_id(stay.key),
                kind=FactKind.READ,
                label=stay.label or "a result",
                text=stay.label,
                turn=stay.since,
                block=block_id(stay.key),
                tokens=stay.tokens,
                spans=[Span(stay.since, stay.until)],
            )
            for stay in (*involved, *largest)
        ]

    def _rows(self, facts: Iterable[Fact], tone: Source) -> list[Row]:
        """The most important first. The edits to a file share a row, but a forgotten one has its own."""
        alike: dict[str, dict[str, Fact]] = defaultdict(dict)
        for fact in sorted(facts, key=lambda fact: self._rank.get(fact.id, len(self._rank))):
            name = fact.text if fact.kind is FactKind.RULE else fact.label
            stands_alone = fact.kind is FactKind.EDIT and fact.id in self._findings
            alike[fact.id if stands_alone else name][fact.id] = fact
        rows = (self._row(list(same.values()), tone) for same in alike.values())
        return [row for row in rows if row.bars or row.symptoms]

    def _row(self, facts: Sequence[Fact], tone: Source) -> Row:
        fact = facts[0]
        findings = [finding for each in facts for finding in self._findings.get(each.id, ())]
        slack = (self._axis.last - self._axis.first) // _FINEST_STEPS
        bars = list(self._bars(_joined((span for each in facts for span in each.spans), slack)))
        symptoms = [self._symptom(finding) for finding in reversed(findings) if finding.turn in self._axis]
        label = fact.label if tone is Source.USER else file_names(fact.label)
        if tone is Source.TOOL_RESULT:
            label = f"{clip(label, _RESULT_CHARS)} · {short(fact.tokens)}"
        return Row(fact, label, tone, bars, symptoms, self._selected in findings)

    def _bars(self, spans: Sequence[Span]) -> Iterator[Bar]:
        axis = self._axis
        for span in spans:
            end = span.end or self._session.analyzed_turn + 1
            if span.start <= axis.last and end > axis.first:
                x = axis.at(span.start - 0.5)
                yield Bar(x, round(max(axis.at(end - 0.5) - x, 0.6), 2), span)

    def _symptom(self, finding: Finding) -> Symptom:
        x = self._axis.at(finding.turn)
        return Symptom(self._axis.at(finding.cause_turn - 0.5) if finding.cause_turn else x, x, finding)


def _known_block(finding: Finding) -> str:
    """The block in which the agent had what it forgot."""
    return next((step["block"] or "" for step in finding.evidence if step["part"] == Part.KNEW), "")


def _joined(spans: Iterable[Span], slack: int) -> list[Span]:
    """Spans of one status that come within `slack` turns, as one. Those in view are last, to be drawn on top."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.status is Status.IN_VIEW, span.status, span.start)):
        last = joined[-1] if joined and joined[-1].status is span.status else None
        if last and (last.end is None or span.start < last.end + slack):
            last.end = last.end and span.end and max(last.end, span.end)
        else:
            joined.append(Span(span.start, span.end, span.status))
    return joined


def _first(rows: Sequence[Row], room: int) -> list[Row]:
    return [row for place, row in enumerate(rows) if place < room or row.is_selected]


def _told_apart(rows: Sequence[Row]) -> Iterator[Row]:
    """Files of one name keep their folders."""
    names = Counter(
        label for label, _ in {(row.label, row.fact.label) for row in rows if row.fact.kind is not FactKind.RULE}
    )
    for row in rows:
        yield row._replace(label=path_end(row.fact.label)) if names[row.label] > 1 else row
