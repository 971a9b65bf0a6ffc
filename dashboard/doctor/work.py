"""The database, Redis and the workers, and whether analysis and deliveries keep up."""

from collections.abc import Iterator
from datetime import timedelta

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.db.models import Count
from django.utils import timezone
from django.utils.timesince import timesince

from dashboard import bootstrap, db, presence
from dashboard.agent_sessions.models import Session
from dashboard.alerts.models import Delivery, State
from dashboard.doctor.results import Result, fault, note, ok
from dashboard.findings.lag import waiting_since
from memory_core.text import one_line

# Longer than analysis ever waits on purpose.
MAX_LAG = timedelta(minutes=3)
# Wake-ups expire after a few seconds, by the clock of whoever receives them.
MAX_CLOCK_ERROR_SECONDS = 2
SHOWN_TARGETS = 5


def check() -> Iterator[Result]:
    try:
        yield from _database()
    except (DatabaseError, ImproperlyConfigured) as error:
        mend = "Start PostgreSQL, or correct LAPSE_DATABASE_URL."
        yield fault("Database", one_line(str(error), 200), "Restore a backup." if db.is_sqlite() else mend)
    if settings.REDIS_URL:
        yield _workers()


def _database() -> Iterator[Result]:
    if db.is_sqlite():
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA query_only=ON"
    if missing := bootstrap.unapplied_migrations():
        yield fault("Database", f"{missing} migration(s) are not applied", "Start `lapse serve`, which applies them.")
        return
    version = ".".join(map(str, connection.get_database_version()))
    yield ok("Database", f"{connection.display_name} {version}, with all migrations applied")
    if not db.is_sqlite():
        yield from _postgres()
    yield _analysis()
    yield from _deliveries()


def _postgres() -> Iterator[Result]:
    before = timezone.now()
    [(its_time, commit, used, allowed)] = db.query(
        "SELECT clock_timestamp(), current_setting('synchronous_commit'),"
        " (SELECT sum(numbackends) FROM pg_stat_database), current_setting('max_connections')::int"
    )
    if (error := max(before - its_time, its_time - timezone.now()).total_seconds()) > MAX_CLOCK_ERROR_SECONDS:
        yield fault("Clock", f"{error:.0f} s away from the database's", "Turn on time synchronisation on every host.")
    if commit == "off":
        yield fault("Durability", "a crash can lose acknowledged snapshots", "Set synchronous_commit to on.")
    if used > 0.8 * allowed:
        yield note("Connections", f"{used} of {allowed} are in use", "Raise PostgreSQL's max_connections.")


def _workers() -> Result:
    try:
        workers, schedulers = map(presence.running, (presence.WORKER, presence.SCHEDULER))
    except (redis.RedisError, ValueError) as error:
        return fault("Redis", f"it cannot be used ({type(error).__name__})", "Start Redis, or correct LAPSE_REDIS_URL.")
    if not workers:
        return fault("Workers", "Redis answers, but no worker is running", "Start `lapse worker`.")
    if not schedulers:
        return fault("Workers", "no scheduler is running", "Start one `lapse worker` without --no-scheduler.")
    return ok("Workers", f"Redis answers, and {len(workers)} worker(s) and a scheduler are running")


def _analysis() -> Result:
    since = waiting_since(Session.objects.all())
    if not since:
        return ok("Analysis", "up to date")
    waiting = f"{Session.objects.pending().count()} session(s) waiting"
    if timezone.now() - since < MAX_LAG:
        return ok("Analysis", waiting)
    mend = "See that a worker runs, and read its log. If it is only busy, add workers."
    return fault("Analysis", f"{waiting}, for up to {timesince(since)}", mend)


def _deliveries() -> Iterator[Result]:
    now, mend = timezone.now(), "Correct the target on the project's Alerts page, and retry there."
    recent = Delivery.objects.filter(state=State.FAILED, notification__created__gt=now - timedelta(days=1))
    failing = (recent | Delivery.objects.filter(state=State.PENDING)).filter(attempts__gt=0, target__isnull=False)
    by_target = list(failing.values_list("target").annotate(count=Count("pk")).order_by("-count")[:SHOWN_TARGETS])
    for target, count in by_target:
        for last in failing.filter(target=target).order_by("-pk")[:1]:
            where = f"{last.label} in {last.notification.alert.project}"
            yield fault("Deliveries", f"{count} failing for {where}: {last.failures[-1]['error']}", mend)
    if overdue := Delivery.objects.filter(due__lt=now - MAX_LAG, attempts=0).count():
        yield fault("Deliveries", f"{overdue} overdue and never tried", "See that a worker and a scheduler run.")
    elif not by_target:
        yield ok("Deliveries", "none is failing")
