"""People's verdicts on findings, and the session totals that follow from them."""

from dashboard import db, live
from dashboard.agent_sessions.models import Session
from dashboard.findings.models import DismissedRule, Finding, Verdict

_DISMISSED = db.Columns(DismissedRule, "fact")
_COUNTS = db.Columns(Session, "id critical_count warning_count info_count refetched_tokens")
_COUNT_STANDING = f"""
    SELECT COUNT(*) FILTER (WHERE severity = 'critical'), COUNT(*) FILTER (WHERE severity = 'warning'),
           COUNT(*) FILTER (WHERE severity = 'info'), COALESCE(SUM(tokens) FILTER (WHERE kind = 'repeated_call'), 0)
    FROM {Finding._meta.db_table}
    WHERE session_id = %s AND NOT withdrawn AND NOT silenced AND verdict != '{Verdict.DISMISSED}'
"""


def judge(finding: Finding, verdict: Verdict) -> None:
    with db.writing():
        _lock(finding.session)
        finding.verdict = verdict
        finding.save(update_fields=["verdict"])
        settle(finding.session)
    _announce(finding.session)


def dismiss_rule(session: Session, fact: str, dismissed: bool = True) -> None:
    """A wrongly found rule raises nothing, now or later, and is left out of reminders."""
    with db.writing():
        _lock(session)
        if dismissed:
            DismissedRule.objects.get_or_create(session=session, fact=fact)
        else:
            session.dismissed_rules.filter(fact=fact).delete()
            session.findings.filter(fact=fact).update(silenced=False)
        settle(session)
    _announce(session)


def dismissed_rules(session: Session) -> set[str]:
    return {fact for (fact,) in _DISMISSED.select("session_id = %s", [session.pk])}


def settle(session: Session) -> set[str]:
    """Silence what follows from dismissed rules, count what stands, and return those rules."""
    if rules := dismissed_rules(session):
        session.findings.filter(fact__in=rules, silenced=False).update(silenced=True)
    _COUNTS.update([(session.pk, *db.query(_COUNT_STANDING, [session.pk])[0])])
    return rules


def _lock(session: Session) -> None:
    """Analysis locks the session's row first too, so neither can deadlock with the other or miscount."""
    list(Session.objects.select_for_update(no_key=not db.is_sqlite()).filter(pk=session.pk).values_list("pk"))


def _announce(session: Session) -> None:
    live.publish(session.project_id, {"event": "session", "session": session.public_id, "turn": session.analyzed_turn})
