from django.db import models

from dashboard.accounts.models import Project
from dashboard.agent_sessions.models import Session
from dashboard.fields import AnyJson, AnyText


class Verdict(models.TextChoices):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class FindingQuerySet(models.QuerySet["Finding"]):
    def current(self) -> "FindingQuerySet":
        """Those that the latest analysis still holds."""
        return self.filter(withdrawn=False)

    def standing(self) -> "FindingQuerySet":
        """Those that are current, and that nobody has dismissed, themselves or through their rule."""
        return self.current().filter(silenced=False).exclude(verdict=Verdict.DISMISSED)


class Finding(models.Model):
    """A withdrawn finding keeps its row, so that it keeps its verdict and is not alerted twice if it returns."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="findings", db_index=False)
    uid = models.CharField(max_length=16)
    kind = models.CharField(max_length=40)
    turn = models.PositiveIntegerField()
    last_turn = models.PositiveIntegerField()
    # The turn's own time.
    time = models.DateTimeField()
    severity = models.CharField(max_length=8)
    title = AnyText()
    evidence = AnyJson()
    remedy = AnyText()
    cause_turn = models.PositiveIntegerField(null=True)
    cause_reason = AnyText()
    tokens = models.BigIntegerField()
    path = AnyText()
    tool = AnyText()
    fact = AnyText()
    withdrawn = models.BooleanField(db_default=False)
    verdict = models.CharField(max_length=10, choices=Verdict.choices, db_default=Verdict.OPEN)
    silenced = models.BooleanField(db_default=False)

    objects = FindingQuerySet.as_manager()

    class Meta:
        ordering = ["turn", "kind", "uid"]
        constraints = [models.UniqueConstraint(fields=["session", "uid"], name="one_finding_per_uid")]
        indexes = [
            models.Index(fields=["project", "time"], name="findings_by_time"),
            models.Index(fields=["uid"], name="findings_by_uid"),
        ]


class Fact(models.Model):
    """A rule, an edit or a read that the agent knew. `data` is a `memory_core.detectors.findings.Fact`."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="facts", db_index=False)
    uid = AnyText()
    kind = models.CharField(max_length=8)
    status = models.CharField(max_length=8)
    turn = models.PositiveIntegerField()
    tokens = models.BigIntegerField()
    data = AnyJson()

    class Meta:
        ordering = ["turn", "uid"]
        constraints = [models.UniqueConstraint(fields=["session", "uid"], name="one_fact_per_uid")]


class DismissedRule(models.Model):
    """Somebody said that this fact is no rule. Kept apart from `Fact`, which analysis rewrites."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="dismissed_rules", db_index=False)
    fact = AnyText()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "fact"], name="one_dismissal")]
