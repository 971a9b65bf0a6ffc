"""Gemini's contents, in the API's camel case or the Python library's snake case."""

from typing import Any

from memory_core.formats import media, parts
from memory_core.formats.content import first, object_in, read_content, read_output, reader_of, reads, role_of
from memory_core.jsonio import Json
from memory_core.window.blocks import Block

_CALL = ("functionCall", "function_call")
_RESPONSE = ("functionResponse", "function_response")
_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_CODE = ("executableCode", "executable_code")
_CODE_RESULT = ("codeExecutionResult", "code_execution_result")
# A response has to be an object, so plain output comes wrapped in one of these.
_WRAPPERS = ("output", "result", "content", "response", "error")


def recognises(message: Json) -> bool:
    """`contents` may also list bare parts."""
    return "parts" in message or ("role" not in message and "type" not in message and reader_of(message) is not None)


def read(message: Json) -> list[Block]:
    return read_content(role_of(message.get("role") or "user"), message.get("parts", message))


@reads(fields=("text",))
def _text(role: str, part: Json) -> list[Block]:
    return parts.thinking(part["text"]) if part.get("thought") else parts.text(role, part["text"])


@reads(fields=_CALL)
def _call(role: str, part: Json) -> list[Block]:
    call = object_in(part, *_CALL)
    return parts.call(call.get("id"), call.get("name"), call.get("args"))


@reads(fields=_RESPONSE)
def _response(role: str, part: Json) -> list[Block]:
    answer = object_in(part, *_RESPONSE)
    response = answer.get("response")
    failed = isinstance(response, dict) and bool(response.get("error"))
    content = read_output(unwrapped(response)) + read_content("tool", answer.get("parts"))
    return parts.result(answer.get("id"), content, failed or None, answer.get("name"))


@reads(fields=_MEDIA)
def _media(role: str, part: Json) -> list[Block]:
    return [media.block(role, "media", first(object_in(part, *_MEDIA), "data", "fileUri", "file_uri"))]


@reads(fields=_CODE)
def _code(role: str, part: Json) -> list[Block]:
    return parts.call(None, "code_execution", {"code": object_in(part, *_CODE).get("code")})


@reads(fields=_CODE_RESULT)
def _code_result(role: str, part: Json) -> list[Block]:
    run = object_in(part, *_CODE_RESULT)
    failed = run.get("outcome") not in (None, "OUTCOME_OK")
    return parts.result(None, parts.text("tool", run.get("output")), failed, "code_execution")


def unwrapped(response: Any) -> Any:
    if isinstance(response, dict) and len(response) == 1 and next(iter(response)) in _WRAPPERS:
        return first(response, *_WRAPPERS)
    return response
