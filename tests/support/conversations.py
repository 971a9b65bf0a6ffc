"""Messages for a managed memory, and checks on its windows that share no code with it."""

import json
import re
from itertools import count, pairwise

from anthropic.types import ContentBlockParam
from openai.types.chat import ChatCompletionMessageParam
from pydantic import TypeAdapter

from memory_core.formats import blocks_of
from memory_core.window.blocks import Slot
from memory_core.window.tokens import count_block

_OPENAI_MESSAGE, _ANTHROPIC_PART = TypeAdapter(ChatCompletionMessageParam), TypeAdapter(ContentBlockParam)
_ids = count()


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def exchange(tool, result, **arguments):
    call_id = f"call_{next(_ids)}"
    call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": result},
    ]


def read(path, text):
    return exchange("read_file", text, path=path)


def edit(path, old, new, result="Saved"):
    return exchange("edit_file", result, path=path, old_string=old, new_string=new)


def run(command, output):
    return exchange("bash", output, command=command)


def code(name, lines=100):
    """About 10 tokens a line, and no line like another."""
    return "\n".join(f"    {name}{number} = compute({name!r}, {number})" for number in range(lines))


def chatter(rounds, lines=60):
    """Work that fills a window and has nothing to do with the rest of a test."""
    names = [f"filler{next(_ids)}x" for _ in range(rounds)]
    return [message for name in names for message in read(f"other/{name}.py", code(name, lines))]


def feed(memory, messages):
    """Ask for a window before each reply, as an agent does, and return the text of the last."""
    for message in messages:
        if message["role"] == "assistant":
            memory.window()
        memory.add(message)
    return text_of(memory.window())


def blocks(request):
    slots = [(Slot.SYSTEM, request["system"])] if "system" in request else []
    slots += [(Slot.TOOL, tool) for tool in request.get("tools", ())]
    slots += [(Slot.MESSAGE, message) for message in request["messages"]]
    return [block for slot, value in slots for block in blocks_of(slot, value)]


def tokens(request):
    return sum(map(count_block, blocks(request)))


def text_of(request):
    return "\n".join(block.text for block in blocks(request))


def assert_valid_for_openai(messages):
    waiting = []
    for message in messages:
        _OPENAI_MESSAGE.validate_python(message)
        assert message.keys() <= {"role", "content", "tool_calls", "tool_call_id"}
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
        else:
            assert not waiting
            assert message["content"] or message["tool_calls"]
            waiting = [call["id"] for call in message.get("tool_calls", ())]
        if isinstance(message["content"], list):
            assert {part["type"] for part in message["content"]} <= {"text", "image_url", "file"}
    assert not waiting


def assert_valid_for_anthropic(messages):
    assert [message["role"] for message in messages] == [("user", "assistant")[n % 2] for n in range(len(messages))]
    ids = [part["id"] for message in messages for part in message["content"] if part["type"] == "tool_use"]
    assert len(ids) == len(set(ids))
    assert all(re.fullmatch(r"[A-Za-z0-9_-]+", call_id) for call_id in ids)
    for before, message in pairwise([{"content": []}, *messages, {"content": []}]):
        asked = [part["id"] for part in before["content"] if part["type"] == "tool_use"]
        answered = [part.get("tool_use_id") for part in message["content"]]
        assert answered[: len(asked)] == asked
        assert not any(answered[len(asked) :])
    for message in messages:
        kinds = [part["type"] for part in message["content"]]
        assert kinds
        assert "thinking" not in kinds[1:]
        for part in message["content"]:
            _ANTHROPIC_PART.validate_python(part)
            assert part["type"] != "text" or part["text"].strip()
