import gzip
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from whitenoise.middleware import WhiteNoiseMiddleware  # type: ignore[import-untyped]

Handler = Callable[[HttpRequest], HttpResponse]

LAST_PROJECT_COOKIE = "lapse_project"
_YEAR_SECONDS = 365 * 24 * 3600

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    # The hash is that of no text: Plotly adds an empty style element, and fills it through the CSSOM.
    "style-src": "'self' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='",
    "img-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
_POLICY_HEADER = "; ".join(f"{directive} {sources}" for directive, sources in POLICY.items())


def content_security_policy(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = _POLICY_HEADER
        # Pages show what agents saw, which must not outlive signing out in a browser's cache.
        response.setdefault("Cache-Control", "no-store")
        return response

    return respond


def remember_project(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        project = getattr(request, "project", None)
        is_page = request.headers.get("Sec-Fetch-Dest", "document") == "document"
        if project and is_page and request.COOKIES.get(LAST_PROJECT_COOKIE) != str(project.pk):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                LAST_PROJECT_COOKIE, str(project.pk), _YEAR_SECONDS, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    return respond


class Assets(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise, for URLs that hold a fingerprint, and with whole bodies: ASGI cannot stream a plain file object."""

    def immutable_file_test(self, path: str, url: str) -> bool:
        return True

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        found = static_file.get_response(request.method, request.META)
        response = HttpResponse(status=int(found.status), headers=dict(found.headers))
        if found.file:
            with found.file:
                is_packed = found.status == HTTPStatus.OK and "gzip" in request.headers.get("Accept-Encoding", "")
                response.content = _packed(found.file.name) if is_packed else found.file.read()
            response["Content-Length"], response["Vary"] = len(response.content), "Accept-Encoding"
            if is_packed:
                response["Content-Encoding"] = "gzip"
        return response


@cache
def _packed(path: str) -> bytes:
    """Once for each file: Plotly takes a good part of a second."""
    return gzip.compress(Path(path).read_bytes(), compresslevel=6)
