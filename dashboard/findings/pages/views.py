from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from dashboard.accounts.access import ProjectRequest, project_view
from dashboard.agent_sessions.pages.views import session_or_404
from dashboard.findings import triage
from dashboard.findings.models import Finding, Verdict
from dashboard.findings.pages.inbox import Inbox
from memory_core.detectors.findings import FactKind


@project_view()
def inbox(request: ProjectRequest) -> HttpResponse:
    return render(request, "findings/inbox.html", {"inbox": Inbox(request)})


@require_POST
@project_view()
def judge(request: ProjectRequest, public_id: str, uid: str) -> HttpResponse:
    finding = get_object_or_404(Finding.objects.current(), session=session_or_404(request, public_id), uid=uid)
    verdict = request.POST.get("verdict", "")
    if verdict not in Verdict.values:
        return HttpResponseBadRequest(f"The verdict is one of {', '.join(Verdict.values)}.", "text/plain")
    triage.judge(finding, Verdict(verdict))
    return _changed(public_id)


@require_POST
@project_view()
def dismiss_rule(request: ProjectRequest, public_id: str) -> HttpResponse:
    session = session_or_404(request, public_id)
    rule = get_object_or_404(session.facts, kind=FactKind.RULE, uid=request.POST.get("rule", ""))
    triage.dismiss_rule(session, rule.uid, dismissed="restore" not in request.POST)
    return _changed(public_id)


def _changed(public_id: str) -> HttpResponse:
    """The page that asked catches up even while its socket is down."""
    return trigger_client_event(HttpResponse(status=204), "lapse:session", {"session": public_id})
