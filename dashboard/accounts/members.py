"""Joining a project, and leaving it."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from dashboard import db
from dashboard.accounts.keys import digest
from dashboard.accounts.models import Invitation, Membership, Project, Role

INVITATION_LIFETIME = timedelta(days=7)


class LastOwner(Exception):
    """The change would leave the project's members without an owner."""


def invite(project: Project, role: Role, by: User) -> str:
    """Returns the link's path."""
    token = secrets.token_urlsafe(32)
    with db.writing():
        project.invitations.create(
            role=role, invited_by=by, digest=digest(token), expires=timezone.now() + INVITATION_LIFETIME
        )
    return f"/join/{token}"


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now())


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(token)).select_related("project").first()


def accept(invitation: Invitation, user: User) -> bool:
    """Saves a new user too. Returns False if somebody else has just used the link. Nobody's role is lowered."""
    with db.writing():
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            return False
        if user.pk is None:
            user.save()
        membership, _ = invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        membership.role = max(membership.role, invitation.role)
        membership.save()
    return True


def change_role(membership: Membership, role: Role | None, by: User) -> None:
    """None removes the member. Whoever stops being an owner loses the invitations that they made."""
    project = membership.project
    with db.writing():
        db.lock_projects([project.pk])
        if role != Role.OWNER and membership.role == Role.OWNER:
            if not by.is_superuser and not project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk):
                raise LastOwner
            project.invitations.filter(invited_by=membership.user).delete()
        if role is None:
            membership.delete()
        else:
            membership.role = role
            membership.save()
