"""The Connect page."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.accounts.keys import create_key
from dashboard.accounts.models import Scope
from dashboard.api_parts import base_url
from dashboard.ingest.models import Rejection
from memory_core.limits import MAX_BODY_BYTES

SHOWN_REJECTIONS = 15
SHOWN_SESSIONS = 3


@require_http_methods(["GET", "HEAD", "POST"])
@project_view()
def connect(request: ProjectRequest) -> HttpResponse:
    """A POST makes a key, which is shown this once."""
    project = request.project
    # A wrong key names no project, so only the operator may see what was sent with it.
    visible = Q(project=project) | Q(project=None) if request.user.is_superuser else Q(project=project)
    context = {
        "key": create_key(project, Scope.INGEST, "Made on the Connect page") if request.method == "POST" else "",
        "url": base_url(request),
        "max_bytes": MAX_BODY_BYTES,
        "sessions": project.sessions.order_by("-updated")[:SHOWN_SESSIONS],
        "rejections": Rejection.objects.filter(visible)[:SHOWN_REJECTIONS],
    }
    return render(request, "ingest/connect.html", context)
