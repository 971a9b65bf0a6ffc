"""The items of the OpenAI Responses API. Its messages have a role, and are read as Chat messages are."""

from memory_core.formats import media, parts, tools
from memory_core.formats.content import first, objects_in, read_content, read_output, reads, unsealed
from memory_core.jsonio import Json, as_text
from memory_core.window.blocks import Block, Kind

_BOOKKEEPING = frozenset({"type", "id", "call_id", "status", "caller", "execution", "pending_safety_checks"})
# The provider runs these tools itself, and puts the outcome in the call's own item.
_OUTCOME_FIELDS = ("output", "outputs", "results", "result", "error")


def recognises(item: Json) -> bool:
    if item.get("type") is None:
        return item.keys() <= {"id", "type"} and isinstance(item.get("id"), str)
    return isinstance(item["type"], str)


def read(item: Json) -> list[Block]:
    if item.get("type") is None:
        return _nothing_to_read("", item)
    return read_content("user" if item["type"].startswith("input_") else "assistant", item)


@reads("function_call", "custom_tool_call")
def _function_call(role: str, item: Json) -> list[Block]:
    return parts.call(first(item, "call_id", "id"), item.get("name"), first(item, "arguments", "input"))


@reads("*_call", "program")
def _built_in_call(role: str, item: Json) -> list[Block]:
    call_id, name = first(item, "call_id", "id"), item.get("name") or item["type"].removesuffix("_call")
    arguments = first(item, "arguments", "operation") if item["type"] != "image_generation_call" else None
    if arguments is None:
        action = item.get("action")
        arguments = unsealed(action if isinstance(action, dict) else _without(item, *_OUTCOME_FIELDS))
    blocks = parts.call(call_id, name, arguments)
    if (outcome := first(item, *_OUTCOME_FIELDS)) is None:
        return blocks
    is_image = item["type"] == "image_generation_call" and item.get("result")
    content = [media.block("tool", "image", outcome)] if is_image else read_output(unsealed(outcome))
    return blocks + parts.result(call_id, content, _failed(item), name)


@reads("*_call_output", "program_output")
def _call_output(role: str, item: Json) -> list[Block]:
    return parts.result(first(item, "call_id", "id"), read_output(first(item, "output", "result")), _failed(item))


@reads("shell_call_output")
def _shell_output(role: str, item: Json) -> list[Block]:
    if isinstance(item.get("output"), str):
        return _call_output(role, item)
    runs = objects_in(item, "output")
    printed = [block for run in runs for name in ("stdout", "stderr") for block in parts.text("tool", run.get(name))]
    failed = any(run.get("outcome") not in (None, {"type": "exit", "exit_code": 0}) for run in runs)
    return parts.result(item.get("call_id"), printed, failed)


@reads("tool_search_output")
def _found_tools(role: str, item: Json) -> list[Block]:
    return parts.result(item.get("call_id"), parts.text("tool", item.get("tools")))


@reads("additional_tools", "mcp_list_tools")
def _tool_listing(role: str, item: Json) -> list[Block]:
    return [block for tool in objects_in(item, "tools") for block in tools.read(tool)]


@reads("mcp_approval_request", "mcp_approval_response", "current_time_reminder", "reasoning_deadline")
def _notice(role: str, item: Json) -> list[Block]:
    return [Block(Kind.TEXT, "system", as_text(unsealed(_without(item))))]


@reads("item_reference", "compaction_trigger", "configuration_update")
def _nothing_to_read(role: str, item: Json) -> list[Block]:
    return []


def _without(item: Json, *names: str) -> Json:
    return {key: value for key, value in item.items() if key not in _BOOKKEEPING and key not in names}


def _failed(item: Json) -> bool | None:
    return True if item.get("status") == "failed" or item.get("error") else None
