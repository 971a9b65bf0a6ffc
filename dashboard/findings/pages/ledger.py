"""The rule ledger: every rule, where it was said, and what became of it."""

from dashboard.agent_sessions.models import Session
from dashboard.findings.reading import as_facts
from dashboard.findings.triage import dismissed_rules
from memory_core.detectors.findings import Fact, FactKind, Status

MAX_RULES = 300


def status_at(fact: Fact, turn: int) -> Status:
    """Outside its spans a fact counts as lost."""
    covering = (span for span in fact.spans if span.start <= turn and (span.end is None or turn < span.end))
    return next((span.status for span in covering), Status.LOST)


class Ledger:
    """The rules that went wrong come first."""

    def __init__(self, session: Session) -> None:
        self.dismissed = dismissed_rules(session)
        rules = as_facts(session.facts.filter(kind=FactKind.RULE)[:MAX_RULES])
        self.rules = sorted(rules, key=self._urgency)
        self.in_force = [rule for rule in self.rules if rule.id not in self.dismissed]
        statuses = [rule.status for rule in self.in_force if rule.status is not Status.LIFTED]
        self.total, self.lost, self.unknown = len(statuses), statuses.count(Status.LOST), statuses.count(Status.UNKNOWN)
        self.in_view = self.total - self.lost - self.unknown

    def _urgency(self, rule: Fact) -> tuple[bool, ...]:
        is_over = rule.status is Status.LIFTED
        return (
            rule.id in self.dismissed,
            not rule.broken,
            is_over,
            rule.status is not Status.LOST,
            rule.origin != "user",
        )
