"""Reading and judging findings, the rule ledger and reminders."""

from collections.abc import Sequence
from typing import Annotated

from django.db.models import QuerySet
from ninja import Field, Query, Router, Schema

from dashboard.api_parts import ADMIN, KeyRequest, Page, Paging, SessionName, analyzed_session_named, base_url, page
from dashboard.findings import triage
from dashboard.findings.models import Fact, Finding, Verdict
from dashboard.findings.reading import finding_item, finding_path, reminders_for
from dashboard.problems import Problem
from memory_core.detectors.findings import FactKind, Part, Severity, Status
from memory_core.jsonio import Json

router = Router(tags=["findings"])

Word = Annotated[str, Field(pattern=r"^\w{1,40}$")]


class EvidenceOut(Schema):
    part: Part
    turn: int
    caption: str
    excerpt: str
    block: str | None


class CauseOut(Schema):
    turn: int
    reason: str


class FindingOut(Schema):
    id: str
    session: str
    url: str
    kind: str
    turn: int
    last_turn: int
    severity: Severity
    title: str
    evidence: list[EvidenceOut]
    remedy: str
    cause: CauseOut | None
    tokens: int
    path: str
    tool: str
    fact: str = Field(description="The id of the rule, edit or read that it is about.")
    verdict: Verdict
    silenced: bool = Field(description="It follows from a dismissed rule.")


class FindingFilter(Paging):
    kind: Word | None = None
    severity: Severity | None = None
    verdict: Verdict | None = None
    silenced: bool = Field(False, description="List those that follow from dismissed rules too.")


class VerdictIn(Schema):
    verdict: Verdict


class RuleOut(Schema):
    id: str
    text: str
    turn: int
    origin: str
    status: Status
    broken: bool
    dismissed: bool


class DismissalIn(Schema):
    dismissed: bool


class Budget(Schema):
    max_tokens: int = Field(1_000, ge=0, le=1_000_000)


class RemindersOut(Schema):
    text: str


@router.get("/findings", response=Page[FindingOut])
def list_findings(request: KeyRequest, wanted: Query[FindingFilter]) -> Json:
    """Across sessions, in the order in which they were found."""
    return _findings_page(request, Finding.objects.filter(project=request.auth.project).order_by("id"), wanted)


@router.get("/sessions/{name}/findings", response=Page[FindingOut])
def list_session_findings(request: KeyRequest, name: SessionName, wanted: Query[FindingFilter]) -> Json:
    return _findings_page(request, analyzed_session_named(request, name).findings.all(), wanted)


@router.patch("/findings/{finding}", response=FindingOut, auth=ADMIN)
def judge_finding(request: KeyRequest, finding: Word, body: VerdictIn) -> Json:
    """Confirm, dismiss or reopen a finding. The verdict survives a new analysis."""
    row = Finding.objects.current().filter(project=request.auth.project, uid=finding).first()
    if not row:
        raise Problem(404, "This project has no such finding.", "finding")
    triage.judge(row, body.verdict)
    return _item(request, row)


@router.get("/sessions/{name}/rules", response=Page[RuleOut])
def list_rules(request: KeyRequest, name: SessionName, paging: Query[Paging]) -> Json:
    """The ledger: every rule, where it was said, and what became of it."""
    session = analyzed_session_named(request, name)
    dismissed = triage.dismissed_rules(session)

    def as_items(facts: Sequence[Fact]) -> list[Json]:
        return [fact.data | {"dismissed": fact.uid in dismissed} for fact in facts]

    return page(request, session.facts.filter(kind=FactKind.RULE), paging, as_items)


@router.patch("/sessions/{name}/rules/{rule}", response=RuleOut, auth=ADMIN)
def dismiss_rule(request: KeyRequest, name: SessionName, rule: str, body: DismissalIn) -> Json:
    """Dismissing a wrongly found rule silences all that follows from it."""
    session = analyzed_session_named(request, name)
    fact = session.facts.filter(kind=FactKind.RULE, uid=rule).first()
    if not fact:
        raise Problem(404, "This session has no such rule.", "rule")
    triage.dismiss_rule(session, fact.uid, body.dismissed)
    return {**fact.data, "dismissed": body.dismissed}


@router.get("/sessions/{name}/reminders", response=RemindersOut)
def get_reminders(request: KeyRequest, name: SessionName, budget: Query[Budget]) -> Json:
    """What the agent has lost and still needs, ready to put back into its window."""
    return {"text": reminders_for(analyzed_session_named(request, name), budget.max_tokens)}


def _findings_page(request: KeyRequest, findings: QuerySet[Finding], wanted: FindingFilter) -> Json:
    where = wanted.model_dump(include={"kind", "severity", "verdict"}, exclude_none=True)
    if not wanted.silenced:
        where["silenced"] = False
    rows = findings.filter(withdrawn=False, **where).prefetch_related("session")
    return page(request, rows, wanted, lambda found: [_item(request, finding) for finding in found])


def _item(request: KeyRequest, finding: Finding) -> Json:
    url = base_url(request) + finding_path(finding.session, finding.uid)
    return finding_item(finding) | {"session": finding.session.name, "url": url}
