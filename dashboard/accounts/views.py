"""Signing in, joining, and a user's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from dashboard.accounts import links, members, projects
from dashboard.accounts.forms import NewProjectForm, SignInForm

_CAME_BY_LINK = "came_by_link"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    next_page = "/"

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        response.status_code = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return response


@require_GET
@never_cache
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := links.redeem(token):
        login(request, user)
        request.session[_CAME_BY_LINK] = True
    elif not request.user.is_authenticated:
        return render(request, SignIn.template_name, {"link_is_spent": True, "form": SignInForm()}, status=403)
    target = request.GET.get("next", "")
    return redirect(target if target.startswith("/") and url_has_allowed_host_and_scheme(target, None) else "/")


@never_cache
def join(request: Any, token: str) -> HttpResponse:
    invitation = members.find_invitation(token)
    form: Any = None if request.user.is_authenticated else UserCreationForm(request.POST or None)
    if invitation and request.method == "POST" and (not form or form.is_valid()):
        user = form.save(commit=False) if form else request.user
        if members.accept(invitation, user):
            login(request, user)
            return redirect(f"/p/{invitation.project_id}/sessions")
        invitation = None
    context = {"invitation": invitation, "form": form}
    return render(request, "accounts/join.html", context, status=200 if invitation else 404)


@login_required
def account(request: Any) -> HttpResponse:
    """A one-time link is also how a forgotten password is replaced."""
    knows_password = request.user.has_usable_password() and not request.session.get(_CAME_BY_LINK)
    form = (PasswordChangeForm if knows_password else SetPasswordForm)(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, "Your password is set, and your other sessions are signed out.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@login_required
def new_project(request: Any) -> HttpResponse:
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(f"/p/{projects.create_project(form.cleaned_data['name'], request.user).pk}/connect")
    return render(request, "accounts/new_project.html", {"form": form})
