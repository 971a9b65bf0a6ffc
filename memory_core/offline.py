"""Runs events through analysis in memory, with no server or database."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import xxhash

from memory_core.analysis import Analysis, Options
from memory_core.events import Event, EvictionReport, RuleFiles, Snapshot
from memory_core.jsonio import RawJson
from memory_core.window.blocks import WINDOW_FIELDS, Message, Slot
from memory_core.window.messages import prepare
from memory_core.window.redaction import Redactor
from memory_core.window.timeline import Change, Frame, Report


class Framer:
    """Turns events with whole windows, in turn order and with each report before its snapshot, into frames."""

    def __init__(self, redactor: Redactor | None = None) -> None:
        self._redactor = redactor or Redactor(secrets.token_bytes(32))
        self._by_raw: dict[tuple[Slot, bytes], Message] = {}
        self._by_digest: dict[bytes, Message] = {}
        self._reports: dict[tuple[str, int], list[Report]] = defaultdict(list)
        self._numbers: dict[str, int] = defaultdict(int)
        # A log reader hands over the same bytes objects turn after turn, and those remember their hash.
        self._in_view: dict[tuple[str, str], dict[RawJson, Message]] = {}

    def note(self, report: EvictionReport) -> None:
        messages = [self._message(raw, Slot.MESSAGE) for raw in report.messages]
        redact = self._redactor.text
        self._reports[report.session, report.turn].append(
            Report(redact(report.reason), messages, redact(report.summary))
        )

    def frame(self, snapshot: Snapshot) -> Frame:
        number = self._numbers[snapshot.session] = snapshot.turn or self._numbers[snapshot.session] + 1
        window = [
            message for name in WINDOW_FIELDS if name in snapshot.window for message in self._field(snapshot, name)
        ]
        response = [self._message(raw, Slot.MESSAGE) for raw in snapshot.response]
        reports = self._reports.pop((snapshot.session, number), [])
        return Frame(snapshot.id or f"#{number}", number, window, snapshot.details, response, reports)

    def _field(self, snapshot: Snapshot, name: str) -> list[Message]:
        value = snapshot.window[name]
        raws = [bytes(raw) for raw in value] if isinstance(value, list) else [bytes(value)]
        known = self._in_view.get((snapshot.session, name), {})
        messages = [known.get(raw) or self._message(raw, WINDOW_FIELDS[name]) for raw in raws]
        self._in_view[snapshot.session, name] = dict(zip(raws, messages, strict=True))
        return messages

    def _message(self, raw: RawJson, slot: Slot) -> Message:
        key = (slot, xxhash.xxh3_128_digest(raw))
        if key not in self._by_raw:
            message = prepare(raw, slot, self._redactor).message
            self._by_raw[key] = self._by_digest.setdefault(message.digest, message)
        return self._by_raw[key]


@dataclass
class AnalyzedSession:
    name: str
    analysis: Analysis
    changes: list[Change] = field(default_factory=list)
    parent: str = ""
    title: str = ""


def frames(events: Iterable[Event]) -> Iterator[tuple[Snapshot, Frame]]:
    framer = Framer()
    for event in events:
        if isinstance(event, EvictionReport):
            framer.note(event)
        elif isinstance(event, Snapshot):
            yield event, framer.frame(event)


def analyze(events: Iterable[Event], options: Options | None = None) -> list[AnalyzedSession]:
    """The sessions in order of first appearance. A session's rule files come before its first snapshot."""
    defaults = options or Options()
    own_options: dict[str, Options] = {}
    sessions: dict[str, AnalyzedSession] = {}

    def noting_rule_files() -> Iterator[Event]:
        for event in events:
            if isinstance(event, RuleFiles):
                own_options[event.session] = replace(defaults, rule_files=(*defaults.rule_files, *event.files))
            yield event

    for snapshot, frame in frames(noting_rule_files()):
        name = snapshot.session
        if name not in sessions:
            sessions[name] = AnalyzedSession(name, Analysis(name, own_options.get(name, defaults)))
        session = sessions[name]
        session.parent, session.title = snapshot.parent or session.parent, snapshot.title or session.title
        session.changes.append(session.analysis.feed(frame))
    return list(sessions.values())
