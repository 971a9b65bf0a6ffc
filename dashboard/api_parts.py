"""What the routers of the reading API share: keys, paging, and finding a session."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import unquote

from django.conf import settings
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Field, Path, Schema
from ninja.security import HttpBearer

from dashboard.accounts import keys
from dashboard.accounts.models import ApiKey, Scope
from dashboard.agent_sessions import reading
from dashboard.agent_sessions.models import Session
from dashboard.problems import Problem
from memory_core.jsonio import Json
from memory_core.limits import MAX_TURN

T = TypeVar("T")
M = TypeVar("M", bound=Model)

SessionName = Annotated[str, Path(description="The session's percent-encoded name, or its id.")]
TurnNumber = Annotated[int, Path(ge=1, le=MAX_TURN)]


class KeyRequest(HttpRequest):
    auth: ApiKey


class Key(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def __call__(self, request: HttpRequest) -> ApiKey:
        return self.authenticate(request, request.headers.get("Authorization", ""))

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey:
        return keys.require_scope(keys.recent_key(token) or keys.find_key(token), self.scope)


READ, ADMIN = Key(Scope.READ), Key(Scope.ADMIN)


class Paging(Schema):
    limit: int = Field(200, ge=1, le=1_000)
    offset: int = Field(0, ge=0, le=MAX_TURN)


class Page(Schema, Generic[T]):
    items: list[T]
    next: str | None


def page(request: HttpRequest, rows: QuerySet[M], paging: Paging, items: Callable[[Sequence[M]], list[Any]]) -> Json:
    end = paging.offset + paging.limit
    found = list(rows[paging.offset : end + 1])
    following = request.GET.copy()
    following["offset"] = str(end)
    more = len(found) > paging.limit
    # The path is still percent-encoded: see `dashboard.asgi`.
    url = f"{base_url(request)}{request.path}?{following.urlencode()}"
    return {"items": items(found[: paging.limit]), "next": url if more else None}


def base_url(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}")


def session_named(request: KeyRequest, name: str) -> Session:
    if session := reading.find_session(request.auth.project, unquote(name)):
        return session
    raise Problem(404, "This project has no session with that name or id.", "name")


def analyzed_session_named(request: KeyRequest, name: str) -> Session:
    session = session_named(request, name)
    reading.await_analysis(session)
    return session
