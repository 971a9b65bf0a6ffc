"""Writes what one run of analysis learnt, in one transaction."""

from django.db.models import Model

from dashboard import db
from dashboard.agent_sessions.models import Eviction, Session, Stay, Turn
from dashboard.findings import signals, triage
from dashboard.findings.models import Fact, Finding
from dashboard.findings.progress import Progress, past_changed
from memory_core.detectors import findings as found
from memory_core.detectors.registry import VERSION
from memory_core.totals import Totals
from memory_core.window import timeline
from memory_core.window.blocks import Source

_TURNS = db.Columns(Turn, "id by_source cached cost prefix_break skipped")
_STAYS = db.Columns(Stay, "session_id number key message_id source label tokens since until evicted")
_DEPARTURES = db.Columns(Stay, "session_id number until evicted")
_EVICTIONS = db.Columns(Eviction, "session_id turn reason reported tokens summary sealed trigger")
_FACTS = db.Columns(Fact, "session_id uid kind status turn tokens data")
_FINDINGS = db.Columns(
    Finding,
    "session_id uid project_id kind turn last_turn time severity title evidence remedy cause_turn cause_reason "
    "tokens path tool fact withdrawn",
)
_FINDING_IDS = db.Columns(Finding, "uid")
_POSITION = db.Columns(Session, "analyzed_revision analyzed_turn amended_revision")
_TOTALS = ("opening", "limit", "evicted_tokens", "compactions", "failed_checks", "user_interventions", "sparkline")
_SESSION = db.Columns(
    Session, f"id analyzed_revision analyzed_turn detector_version failures scale cost {' '.join(_TOTALS)}"
)
_REWRITTEN: tuple[type[Model], ...] = (Stay, Eviction, Fact)


class Results:
    """With `rewrite`, all that analysis stored before is replaced. Otherwise only later turns are added."""

    def __init__(self, session: Session, progress: Progress, *, rewrite: bool, is_reset: bool) -> None:
        self._session, self._progress, self._rewrite = session, progress, rewrite
        self._book = progress.analysis.book
        self.stored_up_to = 0 if rewrite else session.analyzed_turn
        # New settings or detectors make no old turn news.
        self._news_after = session.analyzed_turn if is_reset else 0
        self._turn_rows: list[db.Row] = []
        self._changes: list[timeline.Change] = []

    def add(self, turn_id: int, change: timeline.Change, cost: float | None) -> None:
        if change.turn.number <= self.stored_up_to:
            self._forget_changes()
            return
        usage, broke = change.turn.details.usage, change.prefix_break
        by_source = [change.by_source.get(source, 0) for source in Source]
        cached = usage.cache_read if usage else None
        self._turn_rows.append((turn_id, by_source, cached, cost, broke and broke.block.key, change.skipped))
        self._changes.append(change)

    def save(self, is_complete: bool) -> bool:
        """Returns False, and writes nothing, if the session changed in a way that outdates this run."""
        session, changes = self._session, self._changes
        stays = [self._stay_row(stay) for change in changes for stay in change.entered]
        departures = [
            (session.pk, stay.number, change.turn.number, stay.eviction is not None)
            for change in changes
            for stay in change.left
            if stay.since.number <= self.stored_up_to
        ]
        evictions = [self._eviction_row(change.eviction) for change in changes if change.eviction]
        facts = [self._fact_row(fact) for fact in self._book.changed_facts.values()]
        with db.writing():
            if self._is_outdated():
                return False
            if self._rewrite and session.analyzed_turn:
                self._clear()
            _TURNS.update(self._turn_rows)
            _STAYS.insert(stays)
            _DEPARTURES.update(departures, keys=2)
            _EVICTIONS.insert(evictions)
            _FACTS.upsert(facts, keys=2)
            new_findings = self._save_findings()
            self._save_session(is_complete)
            news = signals.News(
                session,
                [(f, self._progress.times[f.turn]) for f in new_findings if f.turn > self._news_after],
                max(self._news_after, self.stored_up_to),
            )
            signals.analyzed.send(Session, news=news)
        self._forget_changes()
        return True

    def _is_outdated(self) -> bool:
        session = self._session
        rows = _POSITION.select("id = %s" + db.row_lock(), [session.pk])
        if not rows or rows[0][:2] != [session.analyzed_revision, session.analyzed_turn]:
            return True
        session.amended_revision = rows[0][2]
        return past_changed(session, session.revision, self._progress.turn)

    def _clear(self) -> None:
        for model in _REWRITTEN:
            model._default_manager.filter(session=self._session).delete()
        Finding.objects.filter(session=self._session).update(withdrawn=True)

    def _save_findings(self) -> list[found.Finding]:
        """Returns those that were never stored before."""
        changed = self._book.changed_findings
        if not changed and not (self._rewrite and self._session.analyzed_turn):
            return []
        known = {uid for (uid,) in _FINDING_IDS.select_in("uid", list(changed), "session_id = %s", [self._session.pk])}
        _FINDINGS.upsert([self._finding_row(finding) for finding in changed.values()], keys=2)
        silenced = triage.settle(self._session)
        return [finding for uid, finding in changed.items() if uid not in known and finding.fact not in silenced]

    def _save_session(self, is_complete: bool) -> None:
        session, progress = self._session, self._progress
        totals = self._book.shared(Totals)
        if not is_complete:
            # Every change so far is dealt with, and a further revision keeps the session pending for the rest.
            Session.objects.filter(pk=session.pk, revision=session.revision).update(revision=session.revision + 1)
        session.cost, session.scale, session.limit = progress.cost, progress.analysis.calibration.scale, totals.limit
        position = (session.pk, session.revision, progress.turn, VERSION, progress.analysis.failures)
        _SESSION.update([(*position, session.scale, session.cost, *(getattr(totals, name) for name in _TOTALS))])

    def _forget_changes(self) -> None:
        self._book.changed_findings.clear()
        self._book.changed_facts.clear()

    def _stay_row(self, stay: timeline.Stay) -> db.Row:
        block, until = stay.block, stay.left and stay.left.number
        place = (self._session.pk, stay.number, block.key, stay.message.stored_id)
        return (*place, str(stay.source), stay.label, block.tokens, stay.since.number, until, bool(stay.eviction))

    def _eviction_row(self, eviction: timeline.Eviction) -> db.Row:
        why = (eviction.reason, eviction.reported, eviction.tokens, eviction.summary, eviction.sealed)
        return (self._session.pk, eviction.turn.number, *why, eviction.trigger and eviction.trigger.block.key)

    def _fact_row(self, fact: found.Fact) -> db.Row:
        return (self._session.pk, fact.id, str(fact.kind), str(fact.status), fact.turn, fact.tokens, fact)

    def _finding_row(self, finding: found.Finding) -> db.Row:
        session, cause = self._session, finding.cause
        return (
            *(session.pk, finding.id, session.project_id, finding.kind),
            *(finding.turn, finding.last_turn, self._progress.times[finding.turn]),
            *(str(finding.severity), finding.title, finding.evidence, finding.remedy),
            *((cause.turn, cause.reason) if cause else (None, "")),
            *(finding.tokens, finding.path, finding.tool, finding.fact, False),
        )
