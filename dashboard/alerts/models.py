"""An alert fires; firings are bundled into a notification; a notification has a delivery for each target."""

import base64
import secrets

from django.db import models

from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Session
from dashboard.fields import AnyJson, AnyText

SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(12)}"


class Metric(models.TextChoices):
    LIMIT_SHARE = "limit_share", "The window fills this share of its limit"
    EVICTED_TOKENS = "evicted_tokens", "This many tokens are evicted at once"
    SOURCE_SHARE = "source_share", "One source takes this share of the limit"
    SESSION_COST = "session_cost", "The session has cost this many dollars"


class Alert(models.Model):
    """Fires on findings, or with a `metric` on that figure reaching `value`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="alerts")
    name = AnyText()
    enabled = models.BooleanField(default=True)
    kinds = AnyJson(default=list)
    min_severity = models.CharField(max_length=8, default="warning")
    metric = models.CharField(max_length=20, choices=Metric.choices, blank=True)
    value = models.FloatField(default=0)
    source = models.CharField(max_length=12, blank=True)
    agent = AnyText(default="")
    model = AnyText(default="")
    tag = AnyText(default="")
    cooldown_seconds = models.PositiveIntegerField(default=300)
    include_content = models.BooleanField(default=False)
    secret = models.CharField(max_length=64, default=new_secret)
    # Where its maker reached the server, for links where no public address is set.
    base_url = AnyText()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def covers(self, session: Session) -> bool:
        return (
            self.agent in ("", session.agent) and self.model in ("", session.model) and self.tag in ("", *session.tags)
        )


class Target(models.Model):
    """`url` holds credentials: only `label` is ever shown or logged."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="targets")
    url = AnyText()
    label = AnyText()
    # One worker at a time serves a target, so a dead one ties up a single thread.
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]


class Notification(models.Model):
    """One message, and its entry in the app. A test has no session."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="notifications", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="notifications")
    uid = models.CharField(max_length=32, default=new_message_id)
    created = models.DateTimeField()
    # What a webhook receives.
    payload = AnyJson()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["alert", "session", "created"], name="notifications_by_alert")]


class Firing(models.Model):
    """Written with the analysis that found it. `key` makes sure that nothing fires twice."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="firings", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="firings", db_index=False)
    key = AnyText()
    created = models.DateTimeField()
    # A threshold's entry in the payload. A finding's is read from the finding when the message is made.
    item = AnyJson(null=True)
    # Null once it is in a notification.
    due = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "alert", "key"], name="one_firing")]
        indexes = [models.Index(fields=["due"], name="firings_waiting", condition=models.Q(due__isnull=False))]


class State(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(models.Model):
    notification = models.ForeignKey(Notification, models.CASCADE, related_name="deliveries")
    target = models.ForeignKey(Target, models.SET_NULL, null=True, related_name="deliveries")
    label = AnyText()
    state = models.CharField(max_length=10, choices=State.choices, default=State.PENDING)
    # Null unless it is pending.
    due = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    # The latest failures, each {"time", "error"}.
    failures = AnyJson(default=list)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["due"], name="deliveries_pending", condition=models.Q(due__isnull=False))]
