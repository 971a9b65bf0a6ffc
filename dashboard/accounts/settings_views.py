"""A project's settings pages. Everybody in a project sees who else is; the rest is for its owners."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard import db
from dashboard.accounts import keys, members, projects
from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.accounts.forms import DataForm, DetectionForm, KeyForm, RoleForm
from dashboard.accounts.models import Role
from dashboard.agent_sessions import deletion
from dashboard.api_parts import base_url

owners_only = project_view(reading=Role.OWNER)


@project_view(writing=Role.OWNER)
@never_cache
def team(request: Any) -> HttpResponse:
    form, link = RoleForm(request.POST or None), None
    if form.is_valid():
        link = base_url(request) + members.invite(request.project, form.cleaned_data["role"], request.user)
    return _page(
        request,
        "team",
        form=form,
        link=link,
        roles=Role.choices,
        memberships=request.project.memberships.select_related("user").order_by("user__username"),
        invitations=members.open_invitations().filter(project=request.project).select_related("invited_by"),
    )


@owners_only
@require_POST
def change_member(request: Any, membership_id: int) -> HttpResponse:
    membership, form = get_object_or_404(request.project.memberships, pk=membership_id), RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            members.change_role(membership, None, request.user)
        elif form.is_valid():
            members.change_role(membership, form.cleaned_data["role"], request.user)
    except members.LastOwner:
        messages.error(request, "A project needs an owner. Make somebody else one first.")
    has_left = membership.pk is None and membership.user == request.user
    return redirect("/") if has_left else redirect("settings", request.project.pk)


@owners_only
@require_POST
def withdraw_invitation(request: ProjectRequest, invitation_id: int) -> HttpResponse:
    with db.writing():
        get_object_or_404(request.project.invitations, pk=invitation_id).delete()
    return redirect("settings", request.project.pk)


@owners_only
@never_cache
def api_keys(request: ProjectRequest) -> HttpResponse:
    form = KeyForm(request.POST or None)
    token = keys.create_key(request.project, **form.cleaned_data) if form.is_valid() else None
    return _page(request, "keys", form=form, token=token, keys=request.project.keys.order_by("-id"))


@owners_only
@require_POST
def revoke_key(request: ProjectRequest, key_id: int) -> HttpResponse:
    keys.revoke(get_object_or_404(request.project.keys, pk=key_id))
    return redirect("settings-keys", request.project.pk)


@owners_only
def detection(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = DetectionForm(request.POST or None, initial={"tools": project.tools, **project.thresholds})
    if form.is_valid():
        projects.configure(project, tools=form.cleaned_data["tools"], thresholds=form.thresholds())
        messages.success(request, "Saved. Stored sessions are being analysed again; nobody is alerted.")
        return redirect(request.path)
    return _page(request, "detection", form=form)


@owners_only
def data(request: ProjectRequest) -> HttpResponse:
    project = request.project
    initial = {"retention_days": project.retention_days, "redaction_patterns": "\n".join(project.redaction_patterns)}
    form = DataForm(request.POST or None, initial=initial)
    if form.is_valid():
        projects.configure(project, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(request.path)
    return _page(request, "data", form=form)


@owners_only
@require_POST
def delete_project(request: ProjectRequest) -> HttpResponse:
    if request.POST.get("name") != request.project.name:
        messages.error(request, "Nothing was deleted: type the project's name exactly.")
        return redirect("settings-data", request.project.pk)
    deletion.delete_project(request.project)
    messages.success(request, "The project is deleted.")
    return redirect("/")


def _page(request: ProjectRequest, tab: str, **context: Any) -> HttpResponse:
    shared = {"tab": tab, "project": request.project, "is_owner": request.role == Role.OWNER}
    return render(request, f"accounts/{tab}.html", shared | context)
