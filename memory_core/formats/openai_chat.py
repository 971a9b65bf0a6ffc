"""OpenAI Chat Completions, and the servers that copy it."""

from memory_core.formats import media, parts
from memory_core.formats.content import first, object_in, objects_in, read_turn, role_of
from memory_core.jsonio import Json
from memory_core.window.blocks import Block


def recognises(message: Json) -> bool:
    return "role" in message and message.get("type") != "additional_tools"


def read(message: Json) -> list[Block]:
    role = role_of(message["role"])
    name = first(message, "name", "tool_name")
    said = read_turn(role, message.get("content"), message.get("tool_call_id"), name, message.get("is_error"))
    if role != "assistant":
        # Ollama has a message's images beside its content.
        images = message.get("images")
        return said + [media.block(role, "image", image) for image in (images if isinstance(images, list) else ())]
    # A reply holds the audio itself, and the next request only its id.
    audio = object_in(message, "audio")
    return [
        *parts.thinking(first(message, "reasoning_content", "reasoning")),
        *said,
        *parts.text(role, message.get("refusal")),
        *([media.block(role, "audio", audio.get("id"))] if audio else []),
        *calls(message),
    ]


def calls(message: Json) -> list[Block]:
    listed = objects_in(message, "tool_calls")
    if not listed and (legacy := object_in(message, "function_call")):
        listed = [legacy]
    return [block for call in listed for block in _call(call)]


def _call(call: Json) -> list[Block]:
    tool = object_in(call, "function", "custom") or call
    return parts.call(call.get("id"), tool.get("name"), first(tool, "arguments", "input", "args"))
