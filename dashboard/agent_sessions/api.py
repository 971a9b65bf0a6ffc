"""Reading sessions, turns and evictions."""

from collections.abc import Sequence

from django.http import HttpResponse
from ninja import Query, Router

from dashboard.agent_sessions import deletion, reading
from dashboard.agent_sessions.models import Eviction, Session, Turn
from dashboard.agent_sessions.schemas import BlockTextOut, EvictionOut, SessionOut, TurnBlocksOut, TurnOut
from dashboard.agent_sessions.windows import snapshot_json
from dashboard.api_parts import (
    ADMIN,
    KeyRequest,
    Page,
    Paging,
    SessionName,
    TurnNumber,
    analyzed_session_named,
    base_url,
    page,
    session_named,
)
from dashboard.problems import Problem
from memory_core.items import eviction_item
from memory_core.jsonio import Json

router = Router(tags=["sessions"])


@router.get("/sessions", response=Page[SessionOut])
def list_sessions(request: KeyRequest, paging: Query[Paging], parent: str | None = None) -> Json:
    """Oldest first. `parent` keeps the subagents of the session with that name."""
    sessions = request.auth.project.sessions.order_by("id")
    if parent is not None:
        sessions = sessions.filter(parent=parent)
    return page(request, sessions, paging, lambda rows: [_session_item(request, session) for session in rows])


@router.get("/sessions/{name}", response=SessionOut)
def get_session(request: KeyRequest, name: SessionName) -> Json:
    return _session_item(request, session_named(request, name))


@router.delete("/sessions/{name}", response={204: None}, auth=ADMIN)
def delete_session(request: KeyRequest, name: SessionName, subagents: bool = False) -> HttpResponse:
    """Its text goes too, from the search index as well, unless another session holds the same."""
    session = session_named(request, name)
    deletion.delete_sessions(deletion.with_subagents(session) if subagents else [session])
    return HttpResponse(status=204)


@router.get("/sessions/{name}/turns", response=Page[TurnOut])
def list_turns(request: KeyRequest, name: SessionName, paging: Query[Paging]) -> Json:
    session = analyzed_session_named(request, name)
    return page(request, session.turns.all(), paging, lambda turns: reading.turn_items(session, turns))


@router.get("/sessions/{name}/turns/{n}", response=TurnBlocksOut)
def get_turn(request: KeyRequest, name: SessionName, n: TurnNumber) -> Json:
    session = analyzed_session_named(request, name)
    turn = _turn(session, n)
    blocks = [block.item() for block in reading.blocks_in(session, turn)]
    return reading.turn_items(session, [turn])[0] | {"blocks": blocks}


@router.get("/sessions/{name}/turns/{n}/snapshot", response=Json)
def get_snapshot(request: KeyRequest, name: SessionName, n: TurnNumber) -> HttpResponse:
    """The window's fields as posted, apart from redacted secrets and `cache_control` marks."""
    session = session_named(request, name)
    return HttpResponse(snapshot_json(session, _turn(session, n)), content_type="application/json")


@router.get("/sessions/{name}/blocks/{block}", response=BlockTextOut)
def get_block(request: KeyRequest, name: SessionName, block: str) -> Json:
    found = reading.find_block(analyzed_session_named(request, name), block)
    if not found:
        raise Problem(404, "This session has no such block.", "block")
    return found.item() | {"text": found.block.text}


@router.get("/sessions/{name}/evictions", response=Page[EvictionOut])
def list_evictions(request: KeyRequest, name: SessionName, paging: Query[Paging]) -> Json:
    session = analyzed_session_named(request, name)

    def as_items(evictions: Sequence[Eviction]) -> list[Json]:
        blocks = reading.evicted_at(session, evictions)
        return [eviction_item(e.turn, e.reason, e.reported, [b.item() for b in blocks[e.turn]]) for e in evictions]

    found = page(request, session.evictions.all(), paging, as_items)
    if not found["next"]:
        found["items"] += reading.announced_evictions(session)
    return found


def _turn(session: Session, number: int) -> Turn:
    if turn := session.turns.filter(number=number).first():
        return turn
    raise Problem(404, f"This session has no turn {number}.", "n")


def _session_item(request: KeyRequest, session: Session) -> Json:
    plain = (
        "name",
        "agent",
        "model",
        "tags",
        "peak_tokens",
        "limit",
        "cost",
        "started",
        "ended",
        "analyzed",
        "failures",
    )
    return {name: getattr(session, name) for name in plain} | {
        "id": session.public_id,
        "title": session.heading,
        "url": base_url(request) + session.get_absolute_url(),
        "parent": session.parent or None,
        "turns": session.turn_count,
        "findings": {"critical": session.critical_count, "warning": session.warning_count, "info": session.info_count},
    }
