"""Who may see and change a project's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase

from dashboard.accounts.models import Membership, Project, Role

View = Callable[..., HttpResponseBase]


class ProjectRequest(HttpRequest):
    project: Project
    role: Role


def projects_of(user: Any) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(memberships__user=user)


def role_of(user: Any, project_id: int) -> Role | None:
    if not user.is_authenticated:
        return None
    if user.is_superuser:
        return Role.OWNER
    membership = Membership.objects.filter(user=user, project_id=project_id).first()
    return Role(membership.role) if membership else None


def project_view(reading: Role = Role.VIEWER, writing: Role = Role.MEMBER) -> Callable[[View], View]:
    """For a view under /p/<project_id>/. It gets `request.project` and `request.role` in place of the id."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: Any, project_id: int, **arguments: Any) -> HttpResponseBase:
            project = Project.objects.filter(pk=project_id).first()
            role = project and role_of(request.user, project.pk)
            if not project or not role:
                raise Http404
            if role < (reading if request.method in ("GET", "HEAD") else max(reading, writing)):
                raise PermissionDenied
            request.project, request.role = project, role
            return view(request, **arguments)

        return guarded

    return decorate
