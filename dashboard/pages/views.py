from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.accounts.access import ProjectRequest, project_view, projects_of
from dashboard.pages.frame import last_used


@login_required
def home(request: HttpRequest) -> HttpResponse:
    project = last_used(request, list(projects_of(request.user).only("name")))
    return redirect("project", project.pk) if project else render(request, "no_project.html")


@project_view()
def project_home(request: ProjectRequest) -> HttpResponse:
    return redirect("sessions" if request.project.sessions.exists() else "connect", request.project.pk)
