"""Searching all that agents saw."""

from urllib.parse import quote

from ninja import Field, Query, Router, Schema

from dashboard.api_parts import KeyRequest, Page, base_url, session_named
from dashboard.search import query
from memory_core.jsonio import Json
from memory_core.limits import MAX_NAME_CHARS

router = Router(tags=["search"])


class SearchIn(Schema):
    q: str = Field(min_length=1, max_length=MAX_NAME_CHARS, description="Words, and phrases in double quotes.")
    session: str | None = Field(None, description="Search only the session with this name or id.")
    before: int | None = Field(None, ge=1, le=query.NEWEST, description="Set by `next`.")


class TurnsOut(Schema):
    first: int
    last: int | None = Field(description="Null while the text is still in the window.")


class PlaceOut(Schema):
    session: str
    url: str
    turns: list[TurnsOut] = Field(description="When the text was in the window. Empty if only a reply held it.")


class HitOut(Schema):
    block: str
    source: str
    label: str
    tokens: int
    excerpt: str
    places: list[PlaceOut] = Field(description="The newest sessions that hold the text.")
    other_sessions: int


@router.get("/search", response=Page[HitOut])
def search(request: KeyRequest, wanted: Query[SearchIn]) -> Json:
    """Blocks that hold all the words, newest first."""
    session = session_named(request, quote(wanted.session)) if wanted.session else None
    hits, before = query.search(request.auth.project, wanted.q, session, wanted.before)
    following = request.GET.copy()
    following["before"] = str(before)
    url = f"{base_url(request)}{request.path}?{following.urlencode()}"
    return {"items": [_item(request, hit) for hit in hits], "next": url if before else None}


def _item(request: KeyRequest, hit: query.Hit) -> Json:
    places = [
        {
            "session": session.name,
            "url": f"{base_url(request)}{session.get_absolute_url()}/blocks/{hit.block.id}",
            "turns": [{"first": s.since, "last": s.until and s.until - 1} for s in stays if s.since != s.until],
        }
        for session, stays in hit.places
    ]
    block = {"block": hit.block.id, "source": hit.source, "label": hit.label, "tokens": hit.block.tokens}
    return block | {"excerpt": hit.excerpt, "places": places, "other_sessions": hit.other_sessions}
