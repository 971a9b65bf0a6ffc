"""API keys. Only their hashes are stored."""

import hashlib
import secrets
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone

from dashboard import db
from dashboard.accounts.models import ApiKey, Project, Scope
from dashboard.problems import Problem

# How long another process may go on accepting a key after it is revoked.
CACHE_SECONDS = 1.0
LAST_USE_PRECISION = timedelta(minutes=1)

_recent: dict[str, tuple[float, ApiKey]] = {}


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def create_key(project: Project, scope: Scope = Scope.ADMIN, name: str = "") -> str:
    token = f"lapse_{secrets.token_hex(20)}"
    with db.writing():
        ApiKey.objects.create(project=project, name=name, scope=scope, digest=digest(token), hint=token[-4:])
    return token


def revoke(key: ApiKey) -> None:
    key.revoked = key.revoked or timezone.now()
    with db.writing():
        key.save(update_fields=["revoked"])
    forget_recent_keys()


def recent_key(authorization: str) -> ApiKey | None:
    """The key, if it was checked a moment ago. This never touches the database."""
    checked, key = _recent.get(_digest_in(authorization), (0.0, None))
    return key if time.monotonic() - checked < CACHE_SECONDS else None


def find_key(authorization: str) -> ApiKey:
    wanted = _digest_in(authorization)
    key = ApiKey.objects.select_related("project").filter(digest=wanted).first()
    if not key:
        raise Problem(401, "The key is not known. Make one with `lapse key create`, or on the Connect page.")
    if key.revoked:
        raise Problem(401, f"The key that ends in {key.hint} was revoked.", project_id=key.project_id)
    now = timezone.now()
    if not key.last_used or now - key.last_used > LAST_USE_PRECISION:
        # A full disk must not stop reading.
        with suppress(*db.UNAVAILABLE), db.writing():
            ApiKey.objects.filter(pk=key.pk).update(last_used=now)
    _recent[wanted] = (time.monotonic(), key)
    return key


def require_scope(key: ApiKey, scope: Scope) -> ApiKey:
    if not key.allows(scope):
        detail = f"This needs a key with the `{scope}` scope, and this key's is `{key.scope}`."
        raise Problem(403, detail, project_id=key.project_id)
    return key


def _digest_in(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Problem(401, "Send a key in the header `Authorization: Bearer KEY`.")
    return digest(token.strip())


@receiver([post_save, post_delete], sender=ApiKey)
@receiver([post_save, post_delete], sender=Project)
def forget_recent_keys(**_: Any) -> None:
    _recent.clear()
