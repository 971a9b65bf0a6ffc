"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from dashboard import db
from memory_core.errors import BadInput, Malformed, TooLarge
from memory_core.jsonio import Json

CONTENT_TYPE = "application/problem+json"
RETRY_AFTER_SECONDS = 1


class Problem(Exception):
    """`code` is for programs. `project_id` says whose Connect page should list a refused key."""

    def __init__(
        self, status: int, detail: str, field: str | None = None, code: str | None = None, project_id: int | None = None
    ) -> None:
        super().__init__(detail)
        self.status, self.detail, self.field, self.code, self.project_id = status, detail, field, code, project_id

    def document(self) -> Json:
        named = {name: value for name, value in (("field", self.field), ("code", self.code)) if value}
        title = HTTPStatus(self.status).phrase
        return {"type": "about:blank", "title": title, "status": self.status, "detail": self.detail, **named}

    def headers(self) -> dict[str, str]:
        if self.status == 401:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(RETRY_AFTER_SECONDS)} if self.status in (429, 503) else {}


EXPECTED = (Problem, BadInput, *db.UNAVAILABLE)


def as_problem(error: Exception) -> Problem:
    """`error` is one of EXPECTED."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, BadInput):
        status = 413 if isinstance(error, TooLarge) else 400 if isinstance(error, Malformed) else 422
        return Problem(status, str(error), error.field)
    return Problem(503, "The database is unavailable or its disk is full. Nothing was acknowledged: try again.")
