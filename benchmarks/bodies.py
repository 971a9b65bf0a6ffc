"""The workload's turns as request bodies."""

import json
import time
from typing import Any

from benchmarks import workload

Json = dict[str, Any]


def call_message(step: workload.Step) -> Json:
    call = {"id": step.call_id, "type": "function", "function": {"name": step.tool, "arguments": step.arguments}}
    return {"role": "assistant", "content": step.thought, "tool_calls": [call]}


def result_message(step: workload.Step) -> Json:
    return {"role": "tool", "tool_call_id": step.call_id, "content": step.result}


def chat_snapshot(turn: workload.Turn) -> Json:
    """The turn in the OpenAI Chat form, as POST /api/v1/snapshots takes it."""
    messages: list[Json] = [{"role": "system", "content": workload.SYSTEM}]
    messages += [{"role": "user", "content": workload.TASK}] * turn.has_task
    messages += [message for step in turn.history for message in (call_message(step), result_message(step))]
    return {
        "session": turn.session,
        "turn": turn.number,
        "model": workload.MODEL,
        "tools": [{"type": "function", "function": tool} for tool in workload.TOOLS],
        "messages": messages,
        "response": call_message(turn.reply),
        "usage": {"prompt_tokens": turn.tokens, "completion_tokens": 20},
    }


def encode(turn: workload.Turn, form: str) -> bytes:
    """`form` is `rest`, or one of the workload's OTLP conventions."""
    if form == "rest":
        return json.dumps(chat_snapshot(turn)).encode()
    return workload.encode(turn, form, _START_NS)


_START_NS = time.time_ns() - 3_600 * 10**9
