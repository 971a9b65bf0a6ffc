import secrets
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models

from dashboard.fields import AnyJson
from memory_core.detectors.thresholds import Thresholds
from memory_core.window.redaction import Redactor


def new_hash_key() -> str:
    return secrets.token_hex(32)


class Project(models.Model):
    """Owns keys, members, sessions and alerts. Nothing is shared between projects, not even equal content."""

    name = models.CharField(max_length=100, unique=True)
    # Keys message digests and secrets' placeholders. It lives with the data, so SECRET_KEY can change freely.
    hash_key = models.CharField(max_length=64, default=new_hash_key, editable=False)
    redaction_patterns = AnyJson(default=list)
    thresholds = AnyJson(default=dict)
    tools = AnyJson(default=dict)
    retention_days = models.PositiveIntegerField(null=True, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(bytes.fromhex(self.hash_key), self.redaction_patterns)

    def get_thresholds(self) -> Thresholds:
        """A threshold that a later release has dropped is ignored."""
        known = {name: value for name, value in self.thresholds.items() if name in Thresholds.__struct_fields__}
        return msgspec.convert(known, Thresholds)


class Role(models.IntegerChoices):
    VIEWER = 1
    MEMBER = 2
    OWNER = 3


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Scope(models.TextChoices):
    INGEST = "ingest"
    READ = "read"
    ADMIN = "admin"


class ApiKey(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    # The key's last characters, for telling keys apart.
    hint = models.CharField(max_length=4)
    scope = models.CharField(max_length=10, choices=Scope.choices)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)
    revoked = models.DateTimeField(null=True)

    def allows(self, scope: Scope) -> bool:
        return self.scope in (scope, Scope.ADMIN)


class SignInLink(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Invitation(models.Model):
    """A link that lets one person join, once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class SignInAttempt(models.Model):
    """A password that was tried and not accepted. Names are hashed, as people type passwords there by mistake."""

    name = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    time = models.DateTimeField()


class Installation(models.Model):
    """One row, with what all hosts of a deployment must agree on."""

    secret_key = models.CharField(max_length=100)
