from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from dashboard import db, problems
from dashboard.api import problem_response


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        db.query("SELECT 1")
    except db.UNAVAILABLE as error:
        return problem_response(problems.as_problem(error))
    return JsonResponse({"status": "ok"})
