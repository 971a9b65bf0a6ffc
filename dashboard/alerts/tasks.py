import time

from django.db.models import Min
from django.utils import timezone

from dashboard import db, wakeups
from dashboard.alerts import bundling, firing, outbox
from dashboard.alerts.models import Firing
from dashboard.celery import app


@app.task
def dispatch() -> None:
    """Bundles what has fired, and wakes the targets that have something due. It never waits for a target."""
    with db.riding_out_outages():
        _dispatch_due()
        # Waiting out a burst here is quicker than leaving it to the next sweep.
        next_due = Firing.objects.filter(due__isnull=False).aggregate(next=Min("due"))["next"]
        if next_due and (wait := next_due - timezone.now()) <= firing.BURST:
            time.sleep(max(0, wait.total_seconds()))
            _dispatch_due()


@app.task
def deliver(target_id: int, is_failing: bool) -> None:
    with db.riding_out_outages():
        outbox.serve(target_id, is_failing)


def _dispatch_due() -> None:
    bundling.bundle_due()
    for target in outbox.due_targets():
        deliver.apply_async(target, expires=wakeups.LIFETIME_SECONDS)
