"""Middleware for a database that is busy or away, and the health check."""

import threading
from collections.abc import Callable

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from dashboard import db, problems
from dashboard.api import problem_response

Handler = Callable[[HttpRequest], HttpResponse]

# Django gives each request a connection of its own. PostgreSQL allows 100 by default, for all processes together.
REQUESTS_AT_ONCE = 16
MAX_WAIT_SECONDS = 20


class DatabaseGate:
    """Lets a few requests use the database at a time, and turns an outage into 503."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._places = threading.BoundedSemaphore(REQUESTS_AT_ONCE)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not self._places.acquire(timeout=MAX_WAIT_SECONDS):
            return problem_response(problems.Problem(503, "The server is busy. Try again shortly."))
        try:
            return self._get_response(request)
        finally:
            connection.close()
            self._places.release()

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return problem_response(problems.as_problem(error)) if isinstance(error, db.UNAVAILABLE) else None


def healthz(get_response: Handler) -> Handler:
    """Ahead of the check of the Host header, as load balancers ask by address, and never queued behind pages."""

    def respond(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz" or request.method not in ("GET", "HEAD"):
            return get_response(request)
        try:
            db.query("SELECT 1")
        except db.UNAVAILABLE as error:
            return problem_response(problems.as_problem(error))
        return JsonResponse({"status": "ok"})

    return respond
