"""A session's findings, grouped by the eviction that caused them."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.db.models import Case, Count, QuerySet, Sum, When, Window
from django.db.models.functions import RowNumber

from dashboard.agent_sessions.models import Session
from dashboard.findings.models import Finding, Verdict
from dashboard.findings.reading import as_facts
from memory_core.detectors.findings import Fact, Severity

MAX_LISTED = 60
# So that one rule that is broken at every turn cannot crowd out the rest.
_MAX_ALIKE = 10
# From this many on, alike findings are folded into one line.
_FOLDED = 3


def worst_first(findings: QuerySet[Finding], *then: str) -> QuerySet[Finding]:
    """By default, among equals, those that an eviction explains come first."""
    rank = Case(*(When(severity=severity, then=-severity.rank) for severity in Severity))
    return findings.order_by(rank, *(then or (Case(When(cause_turn=None, then=1), default=0), "turn", "uid")))


class Cluster(NamedTuple):
    shown: list[Finding]
    folded: list[Finding]


@dataclass
class Group:
    """`count` and `tokens` cover all that followed from the eviction, listed or not."""

    turn: int | None
    reason: str
    count: int = 0
    tokens: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def clusters(self) -> list[Cluster]:
        """Notes of one kind are alike, and so are worse findings of one kind about one thing."""
        alike: dict[tuple[str, ...], list[Finding]] = defaultdict(list)
        for finding in self.findings:
            subject = "" if finding.severity == Severity.INFO else finding.fact
            alike[finding.severity, finding.kind, subject].append(finding)
        return [Cluster(each, []) if len(each) < _FOLDED else Cluster(each[:1], each[1:]) for each in alike.values()]


class Stories:
    """`chosen` is the id of the open finding. None stands for the worst one. `turns` bound the others."""

    def __init__(self, session: Session, chosen: str | None, turns: tuple[int, int]) -> None:
        self._session, self._chosen = session, chosen
        self._current = Finding.objects.current().filter(session=session)
        self.standing = self._current.standing().filter(turn__range=turns)

    @cached_property
    def selected(self) -> Finding | None:
        if self._chosen is None:
            return worst_first(self.standing).first()
        return self._current.filter(uid=self._chosen).first() if self._chosen else None

    @property
    def is_gone(self) -> bool:
        """The URL names a finding that a later analysis has withdrawn."""
        return bool(self._chosen) and not self.selected

    @cached_property
    def listed(self) -> list[Finding]:
        """The worst that stand, and the open one even if it does not."""
        place = Window(RowNumber(), partition_by=("kind", "severity", "fact", "cause_turn"), order_by=("turn", "uid"))
        varied = self.standing.annotate(place=place).filter(place__lte=_MAX_ALIKE)
        listed = list(worst_first(self._current.filter(pk__in=varied.values("pk")))[:MAX_LISTED])
        return [*listed, self.selected] if self.selected and self.selected not in listed else listed

    @property
    def unlisted(self) -> int:
        session = self._session
        return max(session.critical_count + session.warning_count + session.info_count - len(self.listed), 0)

    @cached_property
    def groups(self) -> list[Group]:
        totals = self._current.standing().values_list("cause_turn").annotate(Count("id"), Sum("tokens")).order_by()
        by_turn = {turn: (count, tokens) for turn, count, tokens in totals}
        groups: dict[int | None, Group] = {}
        for finding in self.listed:
            turn = finding.cause_turn
            groups.setdefault(turn, Group(turn, finding.cause_reason, *by_turn.get(turn, ()))).findings.append(finding)
        return list(groups.values())

    @cached_property
    def dismissed(self) -> int:
        return self._current.filter(verdict=Verdict.DISMISSED, silenced=False).count()

    @cached_property
    def fact(self) -> Fact | None:
        """What the open finding is about."""
        return next(iter(as_facts(self._session.facts.filter(uid=self.selected.fact))), None) if self.selected else None
