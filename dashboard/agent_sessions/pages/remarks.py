"""What is worth knowing about a block in a turn's table."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import Min

from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.reading import PlacedBlock
from dashboard.findings.pages.ledger import MAX_RULES, status_at
from dashboard.findings.reading import as_facts
from dashboard.pages.tags import count
from memory_core.actions import Action, Verb
from memory_core.actions.labels import describe_action
from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.window.blocks import Source

_MAX_EDITS = 500

Remarks = Iterator[tuple[str, str]]


def remarks_on(session: Session, turn: int, blocks: Sequence[PlacedBlock]) -> dict[str, str]:
    """By block id. Where two apply, the later kind here matters more."""
    files = [placed for placed in blocks if placed.source == Source.FILE and placed.label]
    return dict([*_read_before(session, files), *_stale(session, turn, files), *_rules(session, turn, blocks)])


def _read_before(session: Session, files: Sequence[PlacedBlock]) -> Remarks:
    reads = session.stays.filter(source=Source.FILE, label__in={"", *(placed.label for placed in files)})
    first_read = dict(reads.values_list("label").annotate(Min("since")).order_by())
    for placed in files:
        if (first := first_read.get(placed.label, placed.since)) < placed.since:
            yield placed.block.id, f"read before, at turn {first}"


def _stale(session: Session, turn: int, files: Sequence[PlacedBlock]) -> Remarks:
    oldest = min((placed.since for placed in files), default=turn)
    edits = as_facts(session.facts.filter(kind=FactKind.EDIT, turn__gte=oldest, turn__lt=turn)[:_MAX_EDITS])
    # A read's label is followed by its lines, if it has any.
    outdated = [(f"{describe_action(Action(Verb.READ, edit.label))}:", edit.turn) for edit in edits]
    for placed in files:
        if turns := [at for label, at in outdated if at >= placed.since and f"{placed.label}:".startswith(label)]:
            yield placed.block.id, f"stale since turn {turns[0]}"


def _rules(session: Session, turn: int, blocks: Sequence[PlacedBlock]) -> Remarks:
    rules = as_facts(session.facts.filter(kind=FactKind.RULE, turn__lte=turn)[:MAX_RULES])
    held = Counter(rule.block for rule in rules)
    for placed in blocks:
        if placed.source == Source.SUMMARY:
            yield placed.block.id, _kept(rules, placed.since)
        elif number := held[placed.block.id]:
            yield placed.block.id, f"holds {count(number, 'rule')}"


def _kept(rules: Sequence[Fact], turn: int) -> str:
    fates = [status_at(rule, turn) for rule in rules if status_at(rule, turn - 1) is not Status.LOST]
    kept, lost = fates.count(Status.KEPT), fates.count(Status.LOST)
    return f"keeps {kept} of {count(kept + lost, 'rule')}" if kept or lost else ""
