from django.db import models

from dashboard.accounts.models import Project
from dashboard.fields import AnyText


class Rejection(models.Model):
    """A request that was refused, or accepted with nothing of use in it. A wrong key belongs to no project."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="rejections")
    time = models.DateTimeField()
    path = models.CharField(max_length=40)
    status = models.PositiveSmallIntegerField()
    reason = AnyText()

    class Meta:
        ordering = ["-id"]
