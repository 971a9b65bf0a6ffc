from django.http import HttpResponse
from django.shortcuts import render

from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.agent_sessions.pages.views import session_or_404
from dashboard.pages import parameters
from dashboard.search import query


@project_view()
def search(request: ProjectRequest) -> HttpResponse:
    words, public_id = parameters.text(request, "q").strip(), parameters.text(request, "session")
    session = session_or_404(request, public_id) if public_id else None
    results = query.search(request.project, words, session, parameters.number(request, "before"))
    return render(request, "search/search.html", {"words": words, "session": session, "results": results})
