import logging

from dashboard import db
from dashboard.agent_sessions.models import Session
from dashboard.celery import app
from dashboard.findings import runner, wake

logger = logging.getLogger(__name__)

SESSIONS_PER_SWEEP = 1_000


@app.task
def analyze(session_ids: list[int]) -> None:
    for session_id in session_ids:
        try:
            with db.reconnecting():
                runner.analyze(session_id)
        except db.UNAVAILABLE as error:
            logger.warning("The database is away (%s). The sweep will resume analysis.", type(error).__name__)
            return
        except Exception:
            logger.exception("Analysis of session %d failed", session_id)


@app.task
def sweep() -> None:
    """Starts whatever is due: after a crash, a lost broker or a wait at a gap."""
    try:
        with db.reconnecting():
            pending = Session.objects.pending().order_by("?").values_list("pk", flat=True)
            wake.send(list(pending[:SESSIONS_PER_SWEEP]), expires=2)
    except db.UNAVAILABLE as error:
        logger.warning("The database is away (%s).", type(error).__name__)
