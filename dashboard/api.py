"""/api/v1: the apps' routers, errors as problem documents, and the OpenAPI document."""

from importlib.metadata import version
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser

from dashboard import problems
from dashboard.api_parts import READ
from dashboard.ingest import openapi
from dashboard.problems import Problem
from memory_core.errors import BadInput
from memory_core.jsonio import dumps, loads

_PROBLEM = {
    "type": "object",
    "required": ["title", "status", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string"},
        "field": {"type": "string", "description": "The part of the request that is at fault."},
        "code": {"type": "string"},
    },
}


class _JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = loads(request.body)
        if not isinstance(body, dict):
            raise BadInput("The body must be a JSON object.")
        return body


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**options)
        paths, schemas = openapi.describe()
        document["paths"] = paths | document["paths"]
        document["components"]["schemas"] |= schemas | {"Problem": _PROBLEM}
        content = {problems.CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for operation in (operation for path in document["paths"].values() for operation in path.values()):
            operation["responses"]["4XX"] = {"description": "The request is refused.", "content": content}
            operation["responses"]["503"] = {"description": "Try again after `Retry-After`.", "content": content}
        return document


api = _Api(
    title="Lapse", version=version("lapse"), auth=READ, parser=_JsonParser(), docs_url=None, urls_namespace="api"
)
api.add_router("", "dashboard.accounts.api.router")
api.add_router("", "dashboard.agent_sessions.api.router")
api.add_router("", "dashboard.alerts.api.router")
api.add_router("", "dashboard.findings.api.router")
api.add_router("", "dashboard.search.api.router")


def problem_response(problem: Problem) -> HttpResponse:
    return HttpResponse(dumps(problem.document()), problems.CONTENT_TYPE, problem.status, headers=problem.headers())


def _expected(request: HttpRequest, error: Any) -> HttpResponse:
    return problem_response(problems.as_problem(error))


for expected in problems.EXPECTED:
    api.add_exception_handler(expected, _expected)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    # The location starts with where the value was sent, and for a body with the name of the view's argument.
    field = ".".join(map(str, first["loc"][2 if first["loc"][0] == "body" else 1 :])) or "body"
    return problem_response(Problem(422, f"{field}: {first['msg']}", field))


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = error.__cause__
    return problem_response(Problem(error.status_code, str(cause or error)))
