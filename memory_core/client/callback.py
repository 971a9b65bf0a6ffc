"""The callback for LangChain and LangGraph."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGeneration, LLMResult

from memory_core.client.bodies import freeze
from memory_core.client.calls import Call
from memory_core.jsonio import Json

# What a model is shown of a message. Picking these takes a fraction of the time of `model_dump`.
_SHOWN = ("role", "name", "tool_call_id", "status", "tool_calls", "invalid_tool_calls", "additional_kwargs")
# Middleware marks the calls that it makes for itself, such as the one that writes a summary.
_INTERNAL_MARKS = ("lc_internal_call", "lc_source")


class LapseCallback(BaseCallbackHandler):
    """LangChain logs whatever a handler raises, and goes on."""

    # In a thread pool, an async agent could change its messages before they are read.
    run_inline = True

    def __init__(self, begin: Callable[[str | None], Call | None]) -> None:
        self._begin = begin
        self._calls: dict[UUID, Call] = {}

    def on_chat_model_start(
        self,
        serialized: Json,
        messages: list[list[BaseMessage]],
        *,
        run_id: UUID,
        metadata: Json | None = None,
        **kwargs: Any,
    ) -> None:
        metadata, options = metadata or {}, kwargs.get("invocation_params") or {}
        if any(mark in metadata for mark in _INTERNAL_MARKS):
            return
        model = metadata.get("ls_model_name") or options.get("model") or options.get("model_name")
        request = freeze({"messages": list(map(_shown, messages[0])), "tools": options.get("tools"), "model": model})
        thread = metadata.get("thread_id")
        if call := self._begin(None if thread is None else str(thread)):
            call.request, self._calls[run_id] = request, call

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        self._finish(run_id, response)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        self._finish(run_id, None)

    def _finish(self, run_id: UUID, result: LLMResult | None) -> None:
        if not (call := self._calls.pop(run_id, None)):
            return
        try:
            if result and isinstance(first := result.generations[0][0], ChatGeneration):
                facts = {name: getattr(first.message, name, None) for name in ("usage_metadata", "response_metadata")}
                call.chunks.append(freeze(_shown(first.message) | facts))
        finally:
            call.finish()


def _shown(message: BaseMessage) -> Json:
    fields = vars(message)
    return {"type": message.type, "content": message.content} | {
        name: fields[name] for name in _SHOWN if fields.get(name)
    }
