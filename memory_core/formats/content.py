"""A message's content: a string or parts. Frameworks mix the providers' parts, so one table serves every form."""

from collections.abc import Callable
from typing import Any

from memory_core.errors import BadInput
from memory_core.formats import media, parts
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Block, Kind, Mark

PartReader = Callable[[str, Json], list[Block]]

# By a part's `type`; a name that starts with * stands for every type that ends so.
_BY_TYPE: dict[str, PartReader] = {}
# Parts with no `type` are known by the field that they fill.
_BY_FIELD: dict[str, PartReader] = {}

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "bot", "chatbot", "tool-call"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "tool-response"), "tool"),
}
_MEDIA_TYPES = {
    **dict.fromkeys(("image", "image_url", "input_image", "output_image", "computer_screenshot"), "image"),
    **dict.fromkeys(("audio", "audio_url", "input_audio", "output_audio"), "audio"),
    **dict.fromkeys(("video", "video_url", "input_video"), "video"),
    **dict.fromkeys(("file", "input_file", "container_upload"), "file"),
    **dict.fromkeys(("media", "blob", "uri"), "media"),
}
_JSON_TYPES = {dict: "an object", list: "an array", str: "a string", bool: "a boolean", type(None): "null"}


def reads(*types: str, fields: tuple[str, ...] = ()) -> Callable[[PartReader], PartReader]:
    """Register a reader for the parts of these types, or for untyped parts that fill one of these fields."""

    def register(reader: PartReader) -> PartReader:
        _BY_TYPE.update(dict.fromkeys(types, reader))
        _BY_FIELD.update(dict.fromkeys(fields, reader))
        return reader

    return register


def read_content(role: str, content: Any) -> list[Block]:
    if content is None or isinstance(content, str):
        return parts.text(role, content)
    if isinstance(content, list):
        return [block for part in content for block in read_content(role, part)]
    if not isinstance(content, dict):
        raise BadInput(f"content must be a string or a list of parts, got {json_type(content)}")
    return (reader_of(content) or _unknown)(role, content)


def read_output(output: Any) -> list[Block]:
    """What a tool returned: text, parts, or data of its own."""
    items = output if isinstance(output, list) else [output]
    if any(isinstance(item, dict) and _is_content(item) for item in items):
        return [block for item in items for block in _output_part(item)]
    return parts.text("tool", None if output == [] else output)


def read_turn(role: str, content: Any, call_id: Any = None, name: Any = None, failed: Any = None) -> list[Block]:
    """Content in any role. All that a tool says is its result."""
    if role != "tool":
        return read_content(role, content)
    blocks = read_output(content)
    if any(block.kind is Kind.RESULT for block in blocks):
        return blocks
    return parts.result(call_id, blocks, failed, name)


def reader_of(part: Json) -> PartReader | None:
    kind = part.get("type")
    if not isinstance(kind, str):
        return next((reader for field, reader in _BY_FIELD.items() if part.get(field) is not None), None)
    if kind in _BY_TYPE:
        return _BY_TYPE[kind]
    return next((reader for name, reader in _BY_TYPE.items() if name[0] == "*" and kind.endswith(name[1:])), None)


def role_of(name: Any) -> str:
    """System, assistant or tool; anyone else who speaks is a user."""
    if not isinstance(name, str) or not name:
        raise BadInput(f'`role` must be a name such as "user", got {json_type(name) if name != "" else "nothing"}')
    return _ROLES.get(name.lower(), "user")


def first(source: Json, *names: str) -> Any:
    """The value under the first of these names that has one."""
    return next((value for name in names if (value := source.get(name)) is not None), None)


def object_in(source: Json, *names: str) -> Json:
    """An optional field that has to be an object."""
    value = first(source, *names)
    if value is not None and not isinstance(value, dict):
        raise BadInput(f"`{names[0]}` must be an object, got {json_type(value)}")
    return value or {}


def objects_in(source: Json, *names: str) -> list[Json]:
    """An optional field that has to be a list of objects."""
    value = first(source, *names)
    if value is not None and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise BadInput(f"`{names[0]}` must be a list of objects")
    return value or []


def unsealed(value: Any) -> Any:
    """A provider's own structure, less its signatures, ciphertext and empty fields."""
    if isinstance(value, list):
        return [unsealed(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: unsealed(item)
        for key, item in value.items()
        if item is not None and not key.lower().endswith("signature") and not key.startswith("encrypted")
    }


def json_type(value: Any) -> str:
    return _JSON_TYPES.get(type(value), "a number")


def _is_content(part: Json) -> bool:
    """Tells a part from a tool's own data that happens to have a `type`, such as a folder's entries."""
    kind = part.get("type")
    if kind == "file":
        return first(part, "file", "file_id", "base64", "source_type") is not None
    return isinstance(kind, str) and kind in _BY_TYPE


def _output_part(item: Any) -> list[Block]:
    return read_content("tool", item) if isinstance(item, dict) and "type" in item else parts.text("tool", item)


def _unknown(role: str, part: Json) -> list[Block]:
    return parts.text(role, unsealed(part) or None)


@reads("text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal")
def _text(role: str, part: Json) -> list[Block]:
    return parts.text(role, first(part, "text", "content", "refusal"))


@reads(*_MEDIA_TYPES)
def _media(role: str, part: Json) -> list[Block]:
    return [media.block(role, _MEDIA_TYPES[part["type"]], unsealed(part))]


@reads("reasoning", "thinking", "redacted_thinking")
def _reasoning(role: str, part: Json) -> list[Block]:
    pieces = [part.get(name) for name in ("thinking", "reasoning", "text", "summary", "content")]
    return parts.thinking("\n".join(block.text for block in read_content(role, pieces)))


@reads("tool_call", "invalid_tool_call", "server_tool_call")
def _tool_call(role: str, part: Json) -> list[Block]:
    return parts.call(part.get("id"), part.get("name"), first(part, "arguments", "args", "server_tool_call"))


@reads("compaction", "compaction_summary")
def _compaction(role: str, part: Json) -> list[Block]:
    """Anthropic's is readable, and null where it failed. OpenAI's is encrypted."""
    if summary := as_text(part.get("content")):
        return [Block(Kind.TEXT, role, summary, mark=Mark.SUMMARY, supersedes=True)]
    if part.get("id") or ("content" not in part and "encrypted_content" in part):
        return parts.sealed_summary(role, part.get("encrypted_content") or part.get("id"))
    return []
