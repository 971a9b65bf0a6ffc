"""Small windows in the OpenAI Chat form."""

import json
import uuid

SYSTEM = {"role": "system", "content": "You are a coding agent."}


def user(text):
    return {"role": "user", "content": text}


def call(call_id, name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": call_id, "type": "function", "function": function}],
    }


def result(call_id, text):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def read(call_id, path, text):
    return [call(call_id, "read_file", path=path), result(call_id, text)]


def unique(prefix="session"):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def lines(*events):
    return "\n".join(json.dumps(event) for event in events)
