"""The forms that a message can take. Importing a form also registers the kinds of part that it brings."""

from typing import Any, Protocol

from memory_core.errors import BadInput
from memory_core.formats import anthropic, gemini, genai, langchain, openai_chat, openai_responses
from memory_core.formats.content import json_type
from memory_core.jsonio import Json
from memory_core.window.blocks import Block


class Form(Protocol):
    def recognises(self, message: Json) -> bool: ...

    def read(self, message: Json) -> list[Block]: ...


# The first that recognises a message reads it.
FORMS: tuple[Form, ...] = (langchain, genai, gemini, anthropic, openai_chat, openai_responses)


def form_of(message: Any) -> Form:
    if not isinstance(message, dict):
        raise BadInput(f"expected a message object, got {json_type(message)}")
    for form in FORMS:
        if form.recognises(message):
            return form
    raise BadInput("not a message: it has no `role`, `type` or `parts`")
