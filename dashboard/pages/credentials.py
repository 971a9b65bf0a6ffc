"""Who is behind a connection that Django's handler does not serve: a page's socket or an upload."""

import io

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse
from starlette.types import Scope


def request_of(scope: Scope) -> HttpRequest:
    """The connection as a request with a user and no body. Reading the user queries the database."""
    scheme = "https" if scope["scheme"] in ("https", "wss") else "http"
    request = ASGIRequest({"method": "GET", **scope, "scheme": scheme}, io.BytesIO())
    SessionMiddleware(no_view).process_request(request)
    AuthenticationMiddleware(no_view).process_request(request)
    return request


def no_view(request: HttpRequest) -> HttpResponse:
    """Stands where a middleware wants the next handler, though only its checks are used."""
    return HttpResponse()
