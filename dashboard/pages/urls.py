from django.urls import URLPattern, URLResolver, include, path

from dashboard.agent_sessions.pages import views as sessions
from dashboard.findings.pages import views as findings
from dashboard.ingest.views import connect
from dashboard.pages import views
from dashboard.search.views import search

_session = [
    path("turns/<int:number>", sessions.turn),
    path("turns/<int:number>/window.json", sessions.window_download),
    path("evictions/<int:number>", sessions.eviction),
    path("blocks/<slug:block_id>", sessions.block),
    path("blocks/<slug:block_id>/text", sessions.block_download),
    path("delete", sessions.delete),
    path("what-if", sessions.what_if),
    path("findings/<slug:uid>", findings.judge),
    path("rules", findings.dismiss_rule),
]
_project: list[URLPattern | URLResolver] = [
    path("", views.project_home, name="project"),
    path("sessions", sessions.sessions, name="sessions"),
    path("sessions/<slug:public_id>", sessions.session),
    path("sessions/<slug:public_id>/", include(_session)),
    path("compare", sessions.compare),
    path("findings", findings.inbox),
    path("search", search),
    path("connect", connect, name="connect"),
]
urlpatterns = [path("", views.home), path("p/<int:project_id>/", include(_project))]
