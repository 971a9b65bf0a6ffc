"""The OpenAPI description of the ingest endpoints, made from the types that parse their bodies."""

import msgspec

from memory_core import wire
from memory_core.jsonio import Json

_EXAMPLE_MESSAGES = [{"role": "user", "content": "Rename the API. Do not change the database schema."}]
_STORED = {
    "type": "object",
    "required": ["session", "url"],
    "properties": {
        "session": {"type": "string"},
        "turn": {"type": "integer"},
        "tokens": {"type": "integer"},
        "url": {"type": "string", "description": "The session's page."},
    },
}
_RESULTS = {
    "type": "object",
    "required": ["results"],
    "properties": {
        "results": {
            "type": "array",
            "description": "For each line, its `line` and `status`, with what its own endpoint would have answered.",
            "items": {"type": "object"},
        }
    },
}


def describe() -> tuple[Json, Json]:
    """The paths, and the schemas that they refer to."""
    (snapshot, eviction), schemas = msgspec.json.schema_components(
        [wire.SnapshotBody, wire.EvictionBody], ref_template="#/components/schemas/{name}"
    )
    example = {"session": "refactor-42", "turn": 1, "messages": _EXAMPLE_MESSAGES}
    answers = {"201": _answer("Stored, and durable.", _STORED), "200": _answer("It was stored before.", _STORED)}
    lines = {"schema": {"type": "string", "description": 'One event a line, with "type": snapshot, eviction or rules.'}}
    return {
        "/api/v1/snapshots": _post(
            "post_snapshot", {"application/json": {"schema": snapshot, "example": example}}, answers
        ),
        "/api/v1/evictions": _post(
            "post_eviction", {"application/json": {"schema": eviction, "example": example | {"turn": 2}}}, answers
        ),
        "/api/v1/batch": _post(
            "post_batch", {"application/x-ndjson": lines}, {"200": _answer("Every line is stored.", _RESULTS)}
        ),
    }, schemas


def _post(name: str, content: Json, responses: Json) -> Json:
    return {
        "post": {
            "operationId": name,
            "summary": name.replace("_", " ").title(),
            "tags": ["ingest"],
            "security": [{"Key": []}],
            "requestBody": {"required": True, "content": content},
            "responses": dict(responses),
        }
    }


def _answer(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
