"""A model's reply: a string, a message, a list of them, or any provider's whole response."""

from typing import Any, NamedTuple

from memory_core.errors import BadInput
from memory_core.events import Clearing, Usage
from memory_core.formats import langchain, registry
from memory_core.formats.content import first, object_in, objects_in
from memory_core.formats.usage import read_usage
from memory_core.jsonio import Json, RawJson, dumps
from memory_core.limits import MAX_MESSAGE_BLOCKS, MAX_NAME_CHARS, MAX_NESTING, MAX_WINDOW_MESSAGES

__all__ = ["Reply", "read_reply", "read_usage"]

_USAGE_FIELDS = ("usage", "usageMetadata", "usage_metadata")
# A response with one of these and no message is a refusal, an error or a bare receipt.
_RECEIPT_FIELDS = frozenset({"id", "error", "promptFeedback", "prompt_feedback", *_USAGE_FIELDS})


class Reply(NamedTuple):
    messages: list[RawJson]
    id: str = ""
    model: str = ""
    usage: Usage | None = None
    clearing: Clearing | None = None


def read_reply(response: Any, context_management: Any = None) -> Reply:
    """`context_management` is the request's, which says what the provider may clear."""
    try:
        messages: list[RawJson] = [dumps(message) for message in _messages(response)]
        facts = _facts(response)
        return Reply(
            messages,
            _label(first(facts, "id", "responseId", "response_id")),
            _label(first(facts, "model", "model_name", "modelVersion", "model_version")),
            read_usage(first(facts, *_USAGE_FIELDS), "response.usage"),
            _clearing(object_in(facts, "context_management"), context_management),
        )
    except BadInput as error:
        raise type(error)(error.message, error.field or "response") from None
    except RecursionError:
        raise BadInput(f"nested deeper than {MAX_NESTING} levels", "response") from None


def _messages(response: Any) -> list[Json]:
    if response in (None, "", {}):
        return []
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    if isinstance(response, list):
        if len(response) > MAX_MESSAGE_BLOCKS:
            raise BadInput(f"more than {MAX_MESSAGE_BLOCKS:,} messages")
        return [message for item in response for message in _messages(item)]
    if isinstance(response, dict) and (inner := _unwrap(response)) is not response:
        return _messages(inner)
    if isinstance(response, dict):
        response = _as_sent_back(response)
    registry.form_of(response)
    return [response]


def _unwrap(response: Json) -> Any:
    """The reply inside a whole response. Of several candidates, agents go on with the first."""
    if "role" in response or "parts" in response or response.get("type") not in (None, "error"):
        return None if response.get("type") == "error" else response
    if "choices" in response:
        return [first(choice, "message", "delta", "text") for choice in objects_in(response, "choices")[:1]]
    if "candidates" in response:
        return [candidate.get("content") for candidate in objects_in(response, "candidates")[:1]]
    if response.get("object") == "response.compaction":
        return [item for item in objects_in(response, "output") if item.get("type") == "compaction"]
    if (inner := first(response, "output", "message")) is not None:
        return inner
    is_receipt = "content" not in response and "tool_calls" not in response and _RECEIPT_FIELDS & response.keys()
    return None if is_receipt else response


def _as_sent_back(message: Json) -> Json:
    """The message as the next request will hold it."""
    if message.get("type") == "message" and "usage" in message:
        return {"role": "assistant", "content": message.get("content")}
    if message.get("role") is None and "type" not in message and message.keys() & {"content", "parts", "tool_calls"}:
        return message | {"role": "assistant"}
    return message


def _facts(response: Any) -> Json:
    """The object that holds the response's id, model and usage."""
    if isinstance(response, list) and len(response) == 1:
        response = response[0]
    if not isinstance(response, dict):
        return {}
    if not langchain.recognises(response):
        return response
    fields = langchain.fields_of(response)
    metadata = object_in(fields, "response_metadata")
    return metadata | {"usage": fields.get("usage_metadata") or first(metadata, "usage", "token_usage")}


def _label(value: Any) -> str:
    return value[:MAX_NAME_CHARS] if isinstance(value, str) else ""


def _clearing(outcome: Json, requested: Any) -> Clearing | None:
    counts = [edit.get("cleared_tool_uses") for edit in objects_in(outcome, "applied_edits")]
    cleared = sum(count for count in counts if isinstance(count, int) and count > 0)
    if not cleared:
        return None
    edits = objects_in(requested, "edits") if isinstance(requested, dict) else []
    edit = next((edit for edit in edits if _label(edit.get("type")).startswith("clear_tool_uses")), {})
    excluded = edit.get("exclude_tools")
    spared = tuple(map(_label, excluded)) if isinstance(excluded, list) else ()
    return Clearing(min(cleared, MAX_WINDOW_MESSAGES), spared, edit.get("clear_tool_inputs") is True)
