from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.agent_sessions import reading
from dashboard.agent_sessions.deletion import delete_sessions, with_subagents
from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.pages.block import BlockView
from dashboard.agent_sessions.pages.comparison import Comparison
from dashboard.agent_sessions.pages.eviction import EvictionView
from dashboard.agent_sessions.pages.listing import Listing
from dashboard.agent_sessions.pages.overview import PARTS, Overview
from dashboard.agent_sessions.pages.turn import TurnView
from dashboard.agent_sessions.pages.what_if import WhatIf
from dashboard.agent_sessions.windows import snapshot_json
from dashboard.pages import parameters, tags

ROWS_PER_TURN_PAGE = 200


def session_or_404(request: ProjectRequest, public_id: str) -> Session:
    return get_object_or_404(request.project.sessions, public_id=public_id)


@project_view()
def sessions(request: ProjectRequest) -> HttpResponse:
    return render(request, "sessions/list.html", {"listing": Listing(request)})


@project_view()
def session(request: ProjectRequest, public_id: str) -> HttpResponse:
    found = session_or_404(request, public_id)
    return _page(request, "session", PARTS, {"session": found, "view": Overview(request, found)})


@require_POST
@project_view()
def delete(request: ProjectRequest, public_id: str) -> HttpResponse:
    found = session_or_404(request, public_id)
    deleted = delete_sessions(with_subagents(found) if "subagents" in request.POST else [found])
    messages.success(request, f"Deleted {tags.count(deleted, 'session')}.")
    return redirect("sessions", request.project.pk)


@project_view()
def turn(request: ProjectRequest, public_id: str, number: int) -> HttpResponse:
    found = session_or_404(request, public_id)
    view = TurnView(request, found, get_object_or_404(found.turns, number=number), ROWS_PER_TURN_PAGE)
    return render(request, "sessions/turn.html", {"session": found, "turn": view})


@project_view()
def window_download(request: ProjectRequest, public_id: str, number: int) -> HttpResponse:
    found = session_or_404(request, public_id)
    window = snapshot_json(found, get_object_or_404(found.turns, number=number))
    return _download(window, "application/json", f"{public_id}-turn-{number}.json")


@project_view()
def eviction(request: ProjectRequest, public_id: str, number: int) -> HttpResponse:
    found = session_or_404(request, public_id)
    view = EvictionView(request, found, get_object_or_404(found.evictions, turn=number))
    return render(request, "sessions/eviction.html", {"session": found, "view": view})


@project_view()
def block(request: ProjectRequest, public_id: str, block_id: str) -> HttpResponse:
    found = session_or_404(request, public_id)
    view = BlockView(found, _block_or_404(found, block_id), parameters.text(request, "q"))
    return _page(request, "block", ["block"], {"session": found, "view": view})


@project_view()
def block_download(request: ProjectRequest, public_id: str, block_id: str) -> HttpResponse:
    text = _block_or_404(session_or_404(request, public_id), block_id).block.text
    return _download(text.encode(), "text/plain; charset=utf-8", f"{block_id}.txt")


@project_view()
def compare(request: ProjectRequest) -> HttpResponse:
    return render(request, "sessions/compare.html", {"view": Comparison(request)})


@project_view()
def what_if(request: ProjectRequest, public_id: str) -> HttpResponse:
    """The page comes at once, and then asks for the replay."""
    found = session_or_404(request, public_id)
    return _page(request, "what_if", ["replay"], {"session": found, "view": WhatIf(request, found)})


def _page(request: ProjectRequest, name: str, parts: Sequence[str], context: dict[str, Any]) -> HttpResponse:
    """The whole page, or only those of its parts that an open page asks for in a header."""
    wanted = request.headers.get("Lapse-Parts", "").split()
    templates = [f"sessions/parts/{part}.html" for part in parts if part in wanted]
    return render(request, f"sessions/{'parts' if templates else name}.html", context | {"parts": templates})


def _block_or_404(found: Session, block_id: str) -> reading.PlacedBlock:
    if placed := reading.find_block(found, block_id):
        return placed
    raise Http404


def _download(content: bytes, content_type: str, name: str) -> HttpResponse:
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})
