"""The items of Codex's history, as the model gets them."""

from collections.abc import Iterator

from msgspec import Struct

from memory_core.jsonio import Json, RawJson, decode
from memory_core.logs import messages
from memory_core.window.blocks import Mark

# Never sent to the model, or an encrypted summary, for which a sealed one stands in.
_DROPPED_ITEMS = ("ghost_snapshot", "compaction_trigger", "compaction", "compaction_summary", "context_compaction")
# These differ between copies of the same item.
_DROPPED_FIELDS = ("id", "internal_chat_message_metadata_passthrough", "metadata", "phase")
_HARNESS_TAGS = (
    "environment_context turn_aborted subagent_notification recommended_plugins skill user_shell_command "
    "user_action hook_prompt goal_context codex_internal_context in-app-browser-context"
)
_MARKS = dict.fromkeys(_HARNESS_TAGS.split(), Mark.HARNESS) | {"user_instructions": Mark.INSTRUCTIONS}
_OPENINGS = {
    "# AGENTS.md instructions": Mark.INSTRUCTIONS,
    "Another language model started to solve this problem": Mark.SUMMARY,
    "You were originally given instructions from a user over one or more turns": Mark.SUMMARY,
    "Warning: apply_patch was requested via": Mark.HARNESS,
    "Warning: The maximum number of unified exec processes": Mark.HARNESS,
}
_IDE_CONTEXT = ("# Context from my IDE setup", "\n# Files mentioned by the user", "# Files mentioned by the user")
_IDE_REQUEST = "## My request for Codex:"


class _Item(Struct):
    type: str = "message"
    role: str | None = None
    content: messages.Content | None = None


def is_from_model(item: Json) -> bool:
    kind = item.get("type", "")
    return item.get("role") == "assistant" or kind == "reasoning" or kind.endswith("_call")


def messages_of(raw: RawJson) -> list[Json]:
    """A user message is split wherever its author changes."""
    item = decode(raw, _Item)
    if item.type in _DROPPED_ITEMS:
        return []
    if item.type == "agent_message":
        return [messages.message("user", item.content, Mark.HARNESS)]
    if item.role != "user":
        return [{key: value for key, value in decode(raw, Json).items() if key not in _DROPPED_FIELDS}]
    parts = [{"type": "input_text", "text": item.content}] if isinstance(item.content, str) else item.content or []
    return messages.by_author(piece for part in parts for piece in _marked(part))


def _marked(part: Json) -> Iterator[tuple[Json, Mark]]:
    text = part.get("text")
    if not isinstance(text, str):
        yield part, Mark.NONE
    elif mark := next((mark for opening, mark in _OPENINGS.items() if text.startswith(opening)), None):
        yield part, mark
    elif text.startswith(_IDE_CONTEXT) and _IDE_REQUEST in text:
        context, _, request = text.rpartition(_IDE_REQUEST)
        yield part | {"text": context + _IDE_REQUEST}, Mark.HARNESS
        yield part | {"text": request}, Mark.NONE
    else:
        yield from ((part | {"text": piece}, mark) for piece, mark in messages.split_tagged(text, _MARKS))
