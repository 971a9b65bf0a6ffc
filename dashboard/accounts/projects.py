"""Making projects and changing their settings."""

from typing import Any

from django.contrib.auth.models import User

from dashboard import db
from dashboard.accounts.models import Project, Role
from dashboard.findings.runner import analyze_again

DEFAULT_PROJECT = "default"
_BEAR_ON_FINDINGS = {"thresholds", "tools"}


def project_named(name: str) -> Project:
    """Created where it is missing."""
    with db.writing():
        return Project.objects.get_or_create(name=name)[0]


def create_project(name: str, owner: User) -> Project:
    with db.writing():
        project = Project.objects.create(name=name)
        project.memberships.create(user=owner, role=Role.OWNER)
    return project


def configure(project: Project, **settings: Any) -> None:
    """Stored sessions are analysed again where the change bears on their findings."""
    changed = {name for name, value in settings.items() if getattr(project, name) != value}
    for name in changed:
        setattr(project, name, settings[name])
    with db.writing():
        project.save(update_fields=changed)
        if changed & _BEAR_ON_FINDINGS:
            analyze_again(project.sessions.all())
