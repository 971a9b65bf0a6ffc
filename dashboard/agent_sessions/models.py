import secrets
from datetime import timedelta

import msgspec
from django.db import models
from django.utils import timezone

from dashboard.accounts.models import Project
from dashboard.fields import AnyJson, AnyText
from memory_core.events import Details

# A session is live if a turn arrived this recently, and was itself recent: importing an old log makes nothing live.
LIVE_ARRIVAL, LIVE_AGE = timedelta(seconds=90), timedelta(minutes=3)


def live_sessions() -> models.Q:
    now = timezone.now()
    return models.Q(updated__gt=now - LIVE_ARRIVAL, ended__gt=now - LIVE_AGE)


def new_public_id() -> str:
    return f"s_{secrets.token_hex(8)}"


def session_path(project_id: int, public_id: str) -> str:
    return f"/p/{project_id}/sessions/{public_id}"


class SessionQuerySet(models.QuerySet["Session"]):
    def pending(self) -> "SessionQuerySet":
        return self.filter(revision__gt=models.F("analyzed_revision"))


class Session(models.Model):
    """One run of one agent."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sessions", db_index=False)
    public_id = models.CharField(max_length=20, unique=True, default=new_public_id)
    name = AnyText()
    created = models.DateTimeField(auto_now_add=True)

    # Kept by ingest.
    title = AnyText(default="")
    agent = AnyText(default="")
    model = AnyText(default="")
    parent = AnyText(default="")
    tags = AnyJson(default=list)
    rule_files = AnyJson(default=list)
    turn_count = models.PositiveIntegerField(default=0)
    last_turn = models.PositiveIntegerField(default=0)
    peak_tokens = models.BigIntegerField(default=0)
    # The first and last turn's own time, and when anything last arrived.
    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    updated = models.DateTimeField()
    # `revision` counts every change. The other two are its value at the last change to the past (a late turn,
    # report or response), and at the last change that outdates all analysis (new rules, settings or detectors).
    revision = models.BigIntegerField(default=0)
    amended_revision = models.BigIntegerField(default=0)
    reset_revision = models.BigIntegerField(default=0)

    # Kept by analysis.
    analyzed_revision = models.BigIntegerField(default=0)
    analyzed_turn = models.PositiveIntegerField(default=0)
    detector_version = models.PositiveIntegerField(default=0)
    failures = AnyJson(default=list)
    opening = AnyText(default="")
    limit = models.BigIntegerField(null=True)
    scale = models.FloatField(default=1.0)
    cost = models.FloatField(null=True)
    evicted_tokens = models.BigIntegerField(default=0)
    compactions = models.PositiveIntegerField(default=0)
    failed_checks = models.PositiveIntegerField(default=0)
    user_interventions = models.PositiveIntegerField(default=0)
    sparkline = AnyJson(default=list)

    # Totals of the findings that stand.
    critical_count = models.PositiveIntegerField(default=0)
    warning_count = models.PositiveIntegerField(default=0)
    info_count = models.PositiveIntegerField(default=0)
    refetched_tokens = models.BigIntegerField(default=0)

    objects = SessionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_session_per_name")]
        indexes = [
            models.Index(fields=["project", "updated"], name="sessions_by_update"),
            models.Index(fields=["project", "parent"], name="sessions_by_parent"),
            models.Index(
                fields=["id"], name="sessions_pending", condition=models.Q(revision__gt=models.F("analyzed_revision"))
            ),
        ]

    def get_absolute_url(self) -> str:
        return session_path(self.project_id, self.public_id)

    @property
    def analyzed(self) -> bool:
        return self.analyzed_revision >= self.revision

    @property
    def heading(self) -> str:
        return self.title or self.opening or self.name

    @property
    def is_live(self) -> bool:
        now = timezone.now()
        return self.ended is not None and self.updated > now - LIVE_ARRIVAL and self.ended > now - LIVE_AGE

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.started and self.ended else None

    @property
    def fullness(self) -> float | None:
        """The peak as a share of the limit."""
        return self.peak_tokens / self.limit if self.limit else None


class Message(models.Model):
    """Stored once for each project, redacted and compressed."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    digest = models.BinaryField()
    slot = models.CharField(max_length=8)
    # Each block's tokens before redaction.
    counts = AnyJson()
    body = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_message_per_digest")]


class Holding(models.Model):
    """A session refers to a message. A message that no session holds can be deleted."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="holdings")
    message = models.ForeignKey(Message, models.DO_NOTHING, related_name="holdings", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "session"], name="one_holding")]


class Turn(models.Model):
    """One model call. `layout` lists its window's messages: see `packing`."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="turns", db_index=False)
    key = AnyText()
    number = models.PositiveIntegerField()
    revision = models.BigIntegerField()
    time = models.DateTimeField()
    received = models.DateTimeField()
    layout = models.BinaryField()
    response = AnyJson()
    response_id = AnyText()
    details = AnyJson()
    counted = models.BigIntegerField()
    reported = models.BigIntegerField(null=True)

    # Kept by analysis. `by_source` is null until then, and holds plain counts in the order of `Source`.
    by_source = AnyJson(null=True)
    cached = models.BigIntegerField(null=True)
    cost = models.FloatField(null=True)
    # The key of the block whose change ended the cached prefix.
    prefix_break = models.BigIntegerField(null=True)
    # A side call or an incomplete snapshot, which analysis passes over.
    skipped = models.BooleanField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["session", "key"], name="one_turn_per_key")]
        indexes = [
            models.Index(fields=["session", "number"], name="turns_in_order"),
            models.Index(
                fields=["session", "response_id"],
                name="turns_by_response",
                condition=models.Q(response_id__gt=""),
            ),
        ]

    def get_details(self) -> Details:
        return msgspec.convert(self.details, Details)


class Report(models.Model):
    """An eviction as an agent reported it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="reports", db_index=False)
    turn = models.PositiveIntegerField()
    digest = models.BinaryField()
    revision = models.BigIntegerField()
    reason = AnyText()
    summary = AnyText()
    messages = AnyJson()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "turn", "digest"], name="one_report")]


class Eviction(models.Model):
    """Written by analysis. Its blocks are the evicted stays that end at its turn."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="evictions", db_index=False)
    turn = models.PositiveIntegerField()
    reason = AnyText()
    reported = models.BooleanField()
    tokens = models.BigIntegerField()
    summary = AnyText()
    sealed = models.BooleanField()
    # The key of the block that set it off.
    trigger = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["turn"]
        constraints = [models.UniqueConstraint(fields=["session", "turn"], name="one_eviction_per_turn")]


class Stay(models.Model):
    """Written by analysis: a block was in the window from turn `since` up to, but not including, `until`."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="stays", db_index=False)
    number = models.PositiveIntegerField()
    key = models.BigIntegerField()
    message_id = models.BigIntegerField()
    source = models.CharField(max_length=12)
    label = AnyText()
    tokens = models.PositiveIntegerField()
    since = models.PositiveIntegerField()
    until = models.PositiveIntegerField(null=True)
    evicted = models.BooleanField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["session", "number"], name="one_stay_per_number")]
