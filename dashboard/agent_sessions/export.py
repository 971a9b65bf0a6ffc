"""A stored session as the events that would store it again."""

from collections import deque
from collections.abc import Iterable, Iterator

import msgspec

from dashboard.agent_sessions.models import Message, Report, Session, Turn
from dashboard.agent_sessions.packing import decompress, ids_in, unpack_layout
from dashboard.db import Columns
from memory_core.client.lines import Encoder
from memory_core.events import Event, EvictionReport, RuleFile, RuleFiles, Snapshot
from memory_core.window.messages import with_counts
from memory_core.window.redaction import PLACEHOLDER

_MESSAGES = Columns(Message, "id counts body")


def export_lines(sessions: Iterable[Session]) -> Iterator[bytes]:
    """Batch lines. Each window is written as its change from the one before."""
    for session in sessions:
        yield from map(Encoder().line, _events(session))


def _events(session: Session) -> Iterator[Event]:
    if session.rule_files:
        yield RuleFiles(session.name, msgspec.convert(session.rule_files, tuple[RuleFile, ...]))
    reports = deque(session.reports.order_by("turn", "id"))
    held: dict[int, bytes] = {}
    for turn in session.turns.iterator(100):
        while reports and reports[0].turn <= turn.number:
            yield _report(session, reports.popleft())
        ids = {*ids_in(unpack_layout(turn.layout)), *turn.response}
        held = {pk: held[pk] for pk in ids & held.keys()} | _load(ids - held.keys())
        yield _snapshot(session, turn, held)
    for report in reports:
        yield _report(session, report)


def _snapshot(session: Session, turn: Turn, json: dict[int, bytes]) -> Snapshot:
    layout = unpack_layout(turn.layout)
    return Snapshot(
        session=session.name,
        window={name: json[ids] if isinstance(ids, int) else [json[pk] for pk in ids] for name, ids in layout.items()},
        turn=turn.number,
        id=None if turn.key == f"#{turn.number}" else turn.key,
        # The window is whole already, so it must not be joined to the turn before again.
        details=msgspec.structs.replace(turn.get_details(), conversation=""),
        response=[json[pk] for pk in turn.response],
        response_id=turn.response_id,
        time=turn.time,
        agent=session.agent,
        parent=session.parent,
        title=session.title,
        tags=tuple(session.tags),
    )


def _report(session: Session, report: Report) -> EvictionReport:
    json = _load(set(report.messages))
    return EvictionReport(
        session.name, report.turn, report.reason, [json[pk] for pk in report.messages], report.summary
    )


def _load(ids: set[int]) -> dict[int, bytes]:
    loaded = {}
    for pk, counts, body in _MESSAGES.select_in("id", list(ids)):
        json = decompress(body)
        loaded[pk] = with_counts(json, counts) if PLACEHOLDER.search(json.decode()) else json
    return loaded
