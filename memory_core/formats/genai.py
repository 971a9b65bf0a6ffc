"""The messages of OpenTelemetry's GenAI conventions: a role and typed parts."""

from memory_core.formats import gemini, parts
from memory_core.formats.content import first, read_output, read_turn, reads, role_of
from memory_core.jsonio import Json
from memory_core.window.blocks import Block


def recognises(message: Json) -> bool:
    listed = message.get("parts")
    return isinstance(listed, list) and any(isinstance(part, dict) and "type" in part for part in listed)


def read(message: Json) -> list[Block]:
    return read_turn(role_of(message.get("role") or "user"), message["parts"], name=message.get("name"))


@reads("tool_call_response", "server_tool_call_response")
def _response(role: str, part: Json) -> list[Block]:
    output = gemini.unwrapped(first(part, "response", "result", "server_tool_call_response"))
    return parts.result(part.get("id"), read_output(output), name=part.get("name"))
