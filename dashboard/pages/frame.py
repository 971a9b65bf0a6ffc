"""What surrounds every page: the navigation and the project menu."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from dashboard.accounts.access import projects_of
from dashboard.accounts.models import Project, Role
from dashboard.pages.middleware import LAST_PROJECT_COOKIE

SECTIONS = ("sessions", "findings", "compare", "alerts", "connect", "settings")


def last_used(request: HttpRequest, projects: Sequence[Project]) -> Project | None:
    remembered = request.COOKIES.get(LAST_PROJECT_COOKIE)
    return next((project for project in projects if str(project.pk) == remembered), projects[0] if projects else None)


def context(request: HttpRequest) -> dict[str, Any]:
    """The frame is lazy, so that a fragment pays for none of it."""
    return {"frame": SimpleLazyObject(lambda: _frame(request)), "may_write": getattr(request, "role", 0) >= Role.MEMBER}


def _frame(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not user or not user.is_authenticated:
        return {}
    projects = list(projects_of(user).only("name"))
    project = getattr(request, "project", None) or last_used(request, projects)
    root = f"/p/{project.pk}" if project else ""
    section = request.path.removeprefix(f"{root}/").partition("/")[0]
    return {"projects": projects, "project": project, "root": root, "sections": SECTIONS, "section": section}
