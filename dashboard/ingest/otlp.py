"""POST /v1/traces and /v1/logs, as the OTLP/HTTP specification has them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cachetools import LRUCache
from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc import code_pb2, status_pb2  # type: ignore[import-untyped]
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from starlette.requests import Request
from starlette.responses import Response

from dashboard.accounts.models import Project
from dashboard.ingest import intake, rest
from dashboard.ingest.writer import store_async
from dashboard.problems import Problem
from memory_core.errors import BadInput, Malformed, TooLarge
from memory_core.events import Snapshot
from memory_core.formats.otlp import Translation, Translator, json_encoding, protobuf
from memory_core.formats.otlp.records import Record
from memory_core.formats.otlp.size import check_json
from memory_core.limits import MAX_BATCH_EVENTS

PROTOBUF, JSON = "application/x-protobuf", "application/json"
REMEMBERED_PROJECTS = 64

_CODES = {
    401: code_pb2.UNAUTHENTICATED,
    403: code_pb2.PERMISSION_DENIED,
    413: code_pb2.RESOURCE_EXHAUSTED,
    429: code_pb2.RESOURCE_EXHAUSTED,
    503: code_pb2.UNAVAILABLE,
}
# Used on the event loop only.
_translators: LRUCache[int, Translator] = LRUCache(REMEMBERED_PROJECTS)


class _Signal(NamedTuple):
    read_protobuf: Callable[[bytes], Iterable[Record]]
    response: Any
    rejected_field: str


def _endpoint(signal: _Signal) -> rest.Endpoint:
    async def handle(request: Request, project: Project, body: bytes) -> Response:
        media_type = _media_type(request)
        if media_type not in (PROTOBUF, JSON):
            raise Problem(415, f"Send {PROTOBUF} or {JSON}.", "Content-Type")
        translator = _translators.setdefault(project.pk, Translator())
        found = Translation()

        def read() -> list[Snapshot]:
            nonlocal found
            found = _translate(translator, signal.read_protobuf if media_type == PROTOBUF else _read_json, body)
            return found.snapshots

        outcomes = await store_async(project, read, len(body))
        refused = [outcome.detail for outcome in outcomes if isinstance(outcome, Problem)]
        refused += map(str, found.rejected)
        remarks = [*(f"{len(refused)} refused. The first: {reason}" for reason in refused[:1]), *found.notices]
        for remark in remarks:
            await intake.note_refusal(request, project, Problem(200, remark))
        partial = {signal.rejected_field: len(refused), "error_message": " ".join(remarks)}
        return _reply(request, signal.response(partial_success=partial if remarks else None))

    return rest.endpoint(handle, _refusal)


def _translate(translator: Translator, read: Callable[[bytes], Iterable[Record]], body: bytes) -> Translation:
    try:
        found = translator.translate(read(body))
    except TooLarge:
        raise
    except BadInput as error:
        # The protocol has one status for all data that cannot be decoded.
        raise Malformed(error.message, error.field) from None
    if len(found.snapshots) > MAX_BATCH_EVENTS:
        raise TooLarge(f"A request holds at most {MAX_BATCH_EVENTS:,} model calls.")
    return found


def _read_json(body: bytes) -> Iterable[Record]:
    return json_encoding.records(check_json(body))


def _refusal(request: Request, problem: Problem) -> Response:
    status = status_pb2.Status(code=_CODES.get(problem.status, code_pb2.INVALID_ARGUMENT), message=problem.detail)
    return _reply(request, status, problem.status, problem.headers())


def _reply(request: Request, message: Message, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    if _media_type(request) == PROTOBUF:
        return Response(message.SerializeToString(), status, headers, PROTOBUF)
    return Response(json_format.MessageToJson(message, indent=None), status, headers, JSON)


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


traces = _endpoint(_Signal(protobuf.spans, ExportTraceServiceResponse, "rejected_spans"))
logs = _endpoint(_Signal(protobuf.logs, ExportLogsServiceResponse, "rejected_log_records"))
