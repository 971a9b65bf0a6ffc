"""One-time sign-in links."""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.utils import timezone

from dashboard import db
from dashboard.accounts.keys import digest
from dashboard.accounts.models import SignInLink

LIFETIME = timedelta(hours=1)


def operator() -> User:
    """Whoever can run `lapse` against the database. They can read all of it anyway, so they own every project."""
    with db.writing():
        unusable = {"is_superuser": True, "password": make_password(None)}
        return (
            User.objects.filter(is_superuser=True).order_by("id").first()
            or (User.objects.get_or_create(username="operator", defaults=unusable)[0])
        )


def create_link(user: User, base_url: str) -> str:
    token = secrets.token_urlsafe(32)
    with db.writing():
        SignInLink.objects.filter(expires__lt=timezone.now()).delete()
        SignInLink.objects.create(user=user, digest=digest(token), expires=timezone.now() + LIFETIME)
    return f"{base_url}/sign-in/{token}"


def redeem(token: str) -> User | None:
    with db.writing():
        link = SignInLink.objects.filter(digest=digest(token), expires__gt=timezone.now(), user__is_active=True).first()
        return link.user if link and SignInLink.objects.filter(pk=link.pk).delete()[0] else None
