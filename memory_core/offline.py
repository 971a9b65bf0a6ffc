"""Runs events through analysis in memory, with no server or database."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import xxhash

from memory_core.analysis import Analysis, Options
from memory_core.detectors.findings import Finding
from memory_core.errors import BadInput
from memory_core.events import Event, EvictionReport, Items, RuleFile, RuleFiles, Snapshot
from memory_core.jsonio import RawJson
from memory_core.window.blocks import WINDOW_FIELDS, Message, Slot
from memory_core.window.messages import prepare
from memory_core.window.packed import packed
from memory_core.window.redaction import Redactor
from memory_core.window.timeline import Change, Eviction, Frame, Report


class Framer:
    """Turns events with whole windows, in turn order and with each report before its snapshot, into frames."""

    def __init__(self, redactor: Redactor | None = None, saves_memory: bool = False) -> None:
        self._saves_memory = saves_memory
        self._redactor = redactor or Redactor(secrets.token_bytes(32))
        self._by_raw: dict[tuple[Slot, bytes], Message] = {}
        self._by_digest: dict[bytes, Message] = {}
        self._reports: dict[str, list[tuple[int, Report]]] = defaultdict(list)
        self._numbers: dict[str, int] = defaultdict(int)
        # A log reader hands over the same bytes objects turn after turn, and those compare at once.
        self._in_view: dict[tuple[str, str], tuple[Items, list[Message]]] = {}

    def note(self, report: EvictionReport) -> None:
        messages = [self._message(raw, Slot.MESSAGE) for raw in report.messages]
        redact = self._redactor.text
        self._reports[report.session].append(
            (report.turn, Report(redact(report.reason), messages, redact(report.summary)))
        )

    def frame(self, snapshot: Snapshot) -> Frame:
        number = self._numbers[snapshot.session] = snapshot.turn or self._numbers[snapshot.session] + 1
        if snapshot.base is not None:
            raise BadInput(f"it is given as changes to turn {snapshot.base!r}, which is not there")
        window: list[Message] = []
        for name in WINDOW_FIELDS:
            if name in snapshot.window:
                window += self._field(snapshot, name)
        response = [self._message(raw, Slot.MESSAGE) for raw in snapshot.response]
        # A report for a turn that never came belongs to the first window that shows the loss.
        waiting = self._reports[snapshot.session]
        reports = [report for turn, report in waiting if turn <= number]
        waiting[:] = [(turn, report) for turn, report in waiting if turn > number]
        return Frame(snapshot.id or f"#{number}", number, window, snapshot.details, response, reports)

    def _field(self, snapshot: Snapshot, name: str) -> list[Message]:
        value = snapshot.window[name]
        raws: Items = value if isinstance(value, list) else [value]
        seen, messages = self._in_view.get((snapshot.session, name), ([], []))
        known: dict[int, Message] = {}
        if raws[: len(seen)] != seen:
            known, messages = dict(zip(map(id, seen), messages, strict=True)), []
        new = (raw for raw in raws[len(messages) :] if not isinstance(raw, range))
        messages += [known.get(id(raw)) or self._message(raw, WINDOW_FIELDS[name]) for raw in new]
        self._in_view[snapshot.session, name] = (raws.copy(), messages)
        return messages

    def _message(self, raw: RawJson, slot: Slot) -> Message:
        key = (slot, xxhash.xxh3_128_digest(raw))
        if key not in self._by_raw:
            message = prepare(raw, slot, self._redactor).message
            if self._saves_memory:
                message.blocks = tuple(map(packed, message.blocks))
            self._by_raw[key] = self._by_digest.setdefault(message.digest, message)
        return self._by_raw[key]


@dataclass
class AnalyzedSession:
    name: str
    analysis: Analysis
    changes: list[Change] = field(default_factory=list)
    parent: str = ""
    title: str = ""
    agent: str = ""

    @property
    def evictions(self) -> list[Eviction]:
        return [change.eviction for change in self.changes if change.eviction]

    @property
    def findings(self) -> list[Finding]:
        return sorted(self.analysis.book.findings.values(), key=lambda finding: (finding.turn, finding.id))


def frames(events: Iterable[Event], framer: Framer | None = None) -> Iterator[tuple[Snapshot, Frame]]:
    framer = framer or Framer()
    for event in events:
        if isinstance(event, EvictionReport):
            framer.note(event)
        elif isinstance(event, Snapshot):
            try:
                frame = framer.frame(event)
            except BadInput as error:
                raise BadInput(f"turn {event.turn} of {event.session}: {error}") from None
            yield event, frame


def analyze(events: Iterable[Event], options: Options | None = None) -> list[AnalyzedSession]:
    """The sessions in order of first appearance, with subagents last. Rule files come before a first snapshot."""
    defaults = options or Options()
    redactor = Redactor(secrets.token_bytes(32))
    defaults = replace(defaults, rule_files=_redacted(defaults.rule_files, redactor))
    own_options: dict[str, Options] = {}
    sessions: dict[str, AnalyzedSession] = {}

    def noting_rule_files() -> Iterator[Event]:
        for event in events:
            if isinstance(event, RuleFiles):
                files = (*defaults.rule_files, *_redacted(event.files, redactor))
                own_options[event.session] = replace(defaults, rule_files=files)
            yield event

    for snapshot, frame in frames(noting_rule_files(), Framer(redactor, saves_memory=True)):
        name = snapshot.session
        if name not in sessions:
            sessions[name] = AnalyzedSession(name, Analysis(name, own_options.get(name, defaults)))
        session = sessions[name]
        session.parent, session.title = snapshot.parent or session.parent, snapshot.title or session.title
        session.agent = snapshot.agent or session.agent
        session.changes.append(session.analysis.feed(frame))
    for session in sessions.values():
        session.title = redactor.text(session.title)
    return sorted(sessions.values(), key=lambda session: session.parent in sessions)


def _redacted(files: Iterable[RuleFile], redactor: Redactor) -> tuple[RuleFile, ...]:
    return tuple(RuleFile(file.path, redactor.text(file.text)) for file in files)
