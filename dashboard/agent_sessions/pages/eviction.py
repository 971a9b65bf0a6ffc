"""What left at one turn, and what became of the rules and edits in it."""

from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Sum

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions import reading
from dashboard.agent_sessions.models import Eviction, Session, Stay
from dashboard.agent_sessions.reading import PlacedBlock
from dashboard.findings.models import Finding
from dashboard.findings.pages.ledger import status_at
from dashboard.findings.pages.stories import MAX_LISTED, worst_first
from dashboard.findings.reading import as_facts
from dashboard.findings.triage import dismissed_rules
from dashboard.pages import parameters
from memory_core.detectors.findings import Fact, FactKind, Status

ROWS = 15
_COLUMNS = {"place": "number", "source": "source", "tokens": "tokens", "since": "since"}
_FATES = (Status.LOST, Status.UNKNOWN, Status.KEPT)


class Fate(NamedTuple):
    fact: Fact
    status: Status


class EvictionView:
    def __init__(self, request: ProjectRequest, session: Session, eviction: Eviction) -> None:
        self._request, self._session, self.eviction = request, session, eviction
        self._stays = session.stays.filter(evicted=True, until=eviction.turn)
        self.sort = parameters.sorting(request, _COLUMNS, "-tokens")

    @cached_property
    def page(self) -> Page[Stay]:
        column = self.sort.lstrip("-")
        ordered = self._stays.order_by(self.sort.replace(column, _COLUMNS[column]), "number")
        return Paginator(ordered, ROWS).get_page(parameters.number(self._request, "page"))

    @property
    def blocks(self) -> list[PlacedBlock]:
        return reading.blocks_of(list(self.page))

    @property
    def by_source(self) -> list[tuple[str, int]]:
        return list(self._stays.values_list("source").annotate(total=Sum("tokens")).order_by("-total"))

    @cached_property
    def trigger(self) -> PlacedBlock | None:
        key = self.eviction.trigger
        return None if key is None else reading.blocks_by_key(self._session, [key]).get(key)

    @cached_property
    def neighbours(self) -> dict[str, int | None]:
        turns, turn = self._session.evictions.values_list("turn", flat=True), self.eviction.turn
        return {"previous": turns.filter(turn__lt=turn).last(), "next": turns.filter(turn__gt=turn).first()}

    @cached_property
    def findings(self) -> list[Finding]:
        caused = Finding.objects.standing().filter(session=self._session, cause_turn=self.eviction.turn)
        return list(worst_first(caused)[:MAX_LISTED])

    @cached_property
    def fates(self) -> list[tuple[str, list[Fate]]]:
        """The rules and the edits that this eviction touched, the lost first."""
        turn, dismissed = self.eviction.turn, dismissed_rules(self._session)
        facts = as_facts(self._session.facts.filter(kind__in=(FactKind.RULE, FactKind.EDIT), turn__lte=turn))
        touched = [
            Fate(fact, status_at(fact, turn)) for fact in facts if self._touches(fact) and fact.id not in dismissed
        ]
        touched.sort(key=lambda fate: _FATES.index(fate.status))
        kinds = (("Rules", FactKind.RULE), ("Edits", FactKind.EDIT))
        return [(name, [fate for fate in touched if fate.fact.kind is kind]) for name, kind in kinds]

    def _touches(self, fact: Fact) -> bool:
        turn = self.eviction.turn
        before, after = status_at(fact, turn - 1), status_at(fact, turn)
        if after is Status.IN_VIEW:
            return False
        # A new summary has to keep again what the last one kept.
        is_carried = after is Status.KEPT and bool(self.eviction.summary)
        return before is not after or is_carried or any(span.end == turn for span in fact.spans)
