from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from dashboard import problems
from dashboard.api import problem_response

_DETAILS = {
    404: "There is no such endpoint. /api/v1/openapi.json lists them.",
    405: "This endpoint takes another method.",
}


def api_problems(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Under /api/, the errors that Django answers by itself are problem documents too."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if status < 400 or not request.path.startswith("/api/") or response["Content-Type"] == problems.CONTENT_TYPE:
            return response
        worded = problem_response(problems.Problem(status, _DETAILS.get(status, response.reason_phrase)))
        if "Allow" in response:
            worded["Allow"] = response["Allow"]
        return worded

    return respond
