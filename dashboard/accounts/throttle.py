"""Slows down guessing at passwords. The count is in the database, so it holds across processes."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from dashboard import db
from dashboard.accounts.models import SignInAttempt

PERIOD = timedelta(minutes=15)
TRIES_PER_NAME = 8
TRIES_PER_ADDRESS = 60


def may_try(username: str, address: str) -> bool:
    """The try is counted before the password is checked, so that parallel guesses cannot slip past."""
    name, now = _hashed(username), timezone.now()
    with db.writing():
        SignInAttempt.objects.filter(time__lt=now - PERIOD).delete()
        attempt = SignInAttempt.objects.create(name=name, address=address[:64], time=now)
    allowed = (
        SignInAttempt.objects.filter(name=name).count() <= TRIES_PER_NAME
        and SignInAttempt.objects.filter(address=attempt.address).count() <= TRIES_PER_ADDRESS
    )
    if not allowed:
        with db.writing():
            attempt.delete()
    return allowed


def forgive(username: str) -> None:
    with db.writing():
        SignInAttempt.objects.filter(name=_hashed(username)).delete()


def _hashed(username: str) -> str:
    return salted_hmac("sign-in", username.casefold(), algorithm="sha256").hexdigest()
