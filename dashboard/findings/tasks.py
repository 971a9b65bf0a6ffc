import logging

from dashboard import db, wakeups
from dashboard.agent_sessions.models import Session
from dashboard.celery import app
from dashboard.findings import runner

logger = logging.getLogger(__name__)

SESSIONS_PER_SWEEP = 1_000


@app.task
def analyze(session_ids: list[int]) -> None:
    with db.riding_out_outages():
        for session_id in session_ids:
            try:
                runner.analyze(session_id)
            except db.UNAVAILABLE:
                raise
            except Exception:
                logger.exception("Analysis of session %d failed", session_id)


@app.task
def sweep() -> None:
    """Starts whatever is due: after a crash, a lost broker or a wait at a gap."""
    with db.riding_out_outages():
        pending = Session.objects.pending().order_by("?").values_list("pk", flat=True)
        wakeups.analysis(list(pending[:SESSIONS_PER_SWEEP]))
