"""Tells the user's words from what Claude Code itself puts in the user's role."""

from collections.abc import Iterator
from typing import Any

from memory_core.jsonio import Json, as_text
from memory_core.logs.messages import Content, by_author, message, split_tagged, text_of
from memory_core.window.blocks import Mark

CLEARED = "[Old tool result content cleared]"

_HARNESS_TAGS = (
    "system-reminder command-name command-message command-args command-contents local-command-caveat "
    "local-command-stdout local-command-stderr bash-input bash-stdout bash-stderr bash-notification "
    "task-notification ide_opened_file ide_selection ide_diagnostics user-prompt-submit-hook "
    "session-start-hook post-tool-use-hook skill-format system_instruction"
)
_MARKS = dict.fromkeys(_HARNESS_TAGS.split(), Mark.HARNESS)
_HARNESS_OPENINGS = (
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Stop hook feedback:",
)
_ARGUMENTS = "<command-args>"

# The attachments that the model reads: where the text is, and what kind of text it is.
_ATTACHMENTS: dict[str, tuple[tuple[str, ...], Mark]] = {
    "nested_memory": (("content", "content"), Mark.INSTRUCTIONS),
    "file": (("content", "file", "content"), Mark.HARNESS),
    "directory": (("content",), Mark.HARNESS),
    "edited_text_file": (("snippet",), Mark.HARNESS),
    "selected_lines_in_ide": (("content",), Mark.HARNESS),
    "hook_additional_context": (("content",), Mark.HARNESS),
    "skill_listing": (("content",), Mark.HARNESS),
    "invoked_skills": (("skills",), Mark.HARNESS),
    "plan_file_reference": (("planContent",), Mark.HARNESS),
    "agent_listing_delta": (("addedLines",), Mark.HARNESS),
    "deferred_tools_delta": (("addedLines",), Mark.HARNESS),
    "mcp_instructions_delta": (("addedBlocks",), Mark.HARNESS),
}
# The output of other hooks is shown to the user alone.
_HOOKS_THAT_SPEAK = ("SessionStart", "UserPromptSubmit")


def user_messages(content: Content, is_meta: bool = False) -> list[Json]:
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return by_author(piece for part in parts for piece in _marked(part, is_meta))


def _marked(part: Json, is_meta: bool) -> Iterator[tuple[Json, Mark]]:
    text = part.get("text")
    if not isinstance(text, str):
        yield part, Mark.NONE
    elif is_meta or text.startswith(_HARNESS_OPENINGS):
        yield part, Mark.HARNESS
    else:
        for piece, mark in split_tagged(text, _MARKS):
            typed = piece.strip().removeprefix(_ARGUMENTS).removesuffix("</command-args>")
            # A sentence after a slash command is the user's own.
            if piece.lstrip().startswith(_ARGUMENTS) and " " in typed.strip():
                yield {"type": "text", "text": typed}, Mark.NONE
            else:
                yield {"type": "text", "text": piece}, mark


def attachment_messages(attachment: Json) -> list[Json]:
    kind = as_text(attachment.get("type"))
    if kind == "queued_command":
        is_meta = bool(attachment.get("isMeta")) or attachment.get("commandMode") == "task-notification"
        return user_messages(text_of(attachment.get("prompt")), is_meta)
    if kind == "hook_success" and attachment.get("hookEvent") in _HOOKS_THAT_SPEAK:
        kind = "hook_additional_context"
    if kind not in _ATTACHMENTS:
        return []
    path, mark = _ATTACHMENTS[kind]
    value: Any = attachment
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    text = text_of(value)
    return [message("user", text, mark)] if text else []


def result_ids(content: Any) -> list[str]:
    parts = content if isinstance(content, list) else []
    return [as_text(part.get("tool_use_id")) for part in parts if part.get("type") == "tool_result"]


def with_results_cleared(user_message: Json, call_ids: set[str]) -> Json:
    parts = user_message["content"]
    cleared = [part | {"content": CLEARED} if as_text(part.get("tool_use_id")) in call_ids else part for part in parts]
    return user_message | {"content": cleared}
