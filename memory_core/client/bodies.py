"""An agent's own objects and requests, to events."""

import json
import logging
from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from memory_core import wire
from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.jsonio import Json, RawJson, dumps, loads

logger = logging.getLogger("lapse")

# Where the definition of a tool that the provider runs holds credentials for it.
_CREDENTIALS = ("authorization", "authorization_token", "headers", "domain_secrets")
_CREDENTIAL_MARKS = (b'"authorization', b'"headers"', b'"domain_secrets"')
_SCHEMAS = ("parameters", "input_schema")


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_none=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Collection):
        return list(value)
    # The providers' marks for an argument that was not given are false.
    return str(value) if value else None


_encode = msgspec.json.Encoder(enc_hook=_plain).encode


def freeze(fields: Json) -> bytes:
    """The fields as JSON, which nothing that the agent does afterwards can change."""
    try:
        return _encode(fields)
    except UnicodeEncodeError:
        # Half an emoji has no UTF-8 form, but it can be escaped.
        return json.dumps(fields, default=_plain).encode()


def _merged(*objects: bytes) -> bytes:
    """One JSON object with the fields of all. Of two fields with one name, the later counts."""
    if len(objects) == 1:
        return objects[0]
    pieces = [piece for each in objects for piece in (memoryview(each.strip())[1:-1], b",")]
    return b"".join([b"{", *pieces[:-1], b"}"])


def read_call(*parts: bytes) -> Snapshot:
    """Only the fields of a snapshot are read, so nothing else in a request ever leaves the process."""
    try:
        snapshot = wire.read_snapshot(_merged(*parts))
    except BadInput as error:
        if not (error.field or "").startswith(("response", "usage")):
            raise
        logger.warning("Lapse records a call without its reply: %s", error)
        snapshot = wire.read_snapshot(_merged(*parts, b'{"response":null,"usage":null}'))
    if isinstance(tools := snapshot.window.get("tools"), list):
        snapshot.window["tools"] = [tool if isinstance(tool, range) else _safe_tool(tool) for tool in tools]
    return snapshot


def _safe_tool(tool: RawJson) -> bytes:
    text = bytes(tool)
    return dumps(_without_credentials(loads(text))) if any(mark in text for mark in _CREDENTIAL_MARKS) else text


def _without_credentials(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kept = ((name, inner) for name, inner in value.items() if name not in _CREDENTIALS)
    return {name: inner if name in _SCHEMAS else _without_credentials(inner) for name, inner in kept}
