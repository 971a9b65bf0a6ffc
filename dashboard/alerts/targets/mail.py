"""`mailto:name@example.com`, through the mail server that the operator has set up."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email

from dashboard.alerts import wording
from dashboard.alerts.targets.base import DeliveryError
from memory_core.errors import BadInput
from memory_core.jsonio import Json
from memory_core.text import one_line


def check(url: str) -> str:
    if not settings.EMAIL_HOST:
        raise BadInput(
            "no mail server is set up: set LAPSE_EMAIL_URL, or give your own as mailtos://user:password@host"
        )
    try:
        validate_email(_address(url))
    except ValidationError:
        raise BadInput("not a valid e-mail address") from None
    return url


def send(url: str, payload: Json, secret: str) -> None:
    def plain(text: str) -> str:
        return one_line(text, 300)

    try:
        EmailMessage(wording.subject(payload, plain), wording.body(payload, plain), to=[_address(url)]).send()
    except OSError as error:
        raise DeliveryError(f"The mail server did not take the message ({type(error).__name__}).") from None


def _address(url: str) -> str:
    return url.partition(":")[2]
