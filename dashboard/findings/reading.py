"""Stored findings and facts, read back."""

import msgspec
from django.db.models import QuerySet

from dashboard.agent_sessions.models import Session
from dashboard.findings import models
from dashboard.findings.models import Finding
from dashboard.findings.triage import dismissed_rules
from memory_core.detectors.findings import Fact, Status
from memory_core.jsonio import Json
from memory_core.reminders import reminders

_PLAIN_FIELDS = (
    "kind",
    "turn",
    "last_turn",
    "severity",
    "title",
    "evidence",
    "remedy",
    "tokens",
    "path",
    "tool",
    "fact",
)


def finding_item(finding: Finding) -> Json:
    cause = {"turn": finding.cause_turn, "reason": finding.cause_reason} if finding.cause_turn else None
    plain = {name: getattr(finding, name) for name in _PLAIN_FIELDS}
    return {"id": finding.uid, **plain, "cause": cause, "verdict": finding.verdict, "silenced": finding.silenced}


def finding_path(session: Session, uid: str) -> str:
    return f"{session.get_absolute_url()}?finding={uid}"


def as_facts(rows: QuerySet[models.Fact]) -> list[Fact]:
    return msgspec.convert(list(rows.values_list("data", flat=True)), list[Fact])


def reminders_for(session: Session, max_tokens: int) -> str:
    dismissed = dismissed_rules(session)
    lost = as_facts(session.facts.filter(status__in=(Status.LOST, Status.UNKNOWN)))
    return reminders([fact for fact in lost if fact.id not in dismissed], max_tokens)
