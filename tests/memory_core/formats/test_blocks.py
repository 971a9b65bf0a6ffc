import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, message_to_dict

from memory_core.errors import BadInput
from memory_core.formats import blocks_of, content
from memory_core.formats.replies import read_reply
from memory_core.window.blocks import Kind, Mark, Slot

ARGUMENTS = {"path": "a.py", "lines": 3}
NOISE = base64.b64encode(random.Random(1).randbytes(30_000)).decode()
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n\0").decode() + NOISE
URL = f"data:image/png;base64,{NOISE}"
LANGCHAIN = [
    HumanMessage("Fix it."),
    AIMessage("Looking.", tool_calls=[{"id": "c1", "name": "read", "args": ARGUMENTS}]),
    ToolMessage("x = 1", tool_call_id="c1", name="read", artifact={"never": "sent"}),
]


def gemini(call, response):
    return [
        {"parts": [{"text": "Fix it."}]},
        {
            "role": "model",
            "parts": [{"text": "Looking."}, {"text": None, call: {"id": "c1", "name": "read", "args": ARGUMENTS}}],
        },
        {"role": "user", "parts": [{response: {"id": "c1", "name": "read", "response": {"output": "x = 1"}}}]},
    ]


EXCHANGES = {
    "chat": [
        {"role": "user", "content": "Fix it."},
        {
            "role": "assistant",
            "content": "Looking.",
            "tool_calls": [{"id": "c1", "function": {"name": "read", "arguments": json.dumps(ARGUMENTS, indent=2)}}],
        },
        {"role": "tool", "tool_call_id": "c1", "content": "x = 1"},
    ],
    "anthropic": [
        {"role": "user", "content": [{"type": "text", "text": "Fix it."}]},
        {
            "role": "assistant",
            "content": [
                {"type": "text", "text": "Looking."},
                {"type": "tool_use", "id": "c1", "name": "read", "input": ARGUMENTS},
            ],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "x = 1"}]}],
        },
    ],
    "responses": [
        "Fix it.",
        {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": NOISE},
        {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "Looking.", "annotations": []}],
        },
        {"type": "function_call", "id": "fc", "call_id": "c1", "name": "read", "arguments": json.dumps(ARGUMENTS)},
        {"type": "function_call_output", "call_id": "c1", "output": "x = 1"},
        {"id": "a reference"},
    ],
    "gemini": gemini("functionCall", "functionResponse"),
    "gemini in Python": gemini("function_call", "function_response"),
    "genai": [
        {"role": "user", "parts": [{"type": "text", "content": "Fix it."}]},
        {
            "role": "assistant",
            "parts": [
                {"type": "text", "content": "Looking."},
                {"type": "tool_call", "id": "c1", "name": "read", "arguments": ARGUMENTS},
            ],
        },
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "x = 1"}]},
    ],
    "langchain": [message.model_dump() for message in LANGCHAIN],
    "langchain stored": list(map(message_to_dict, LANGCHAIN)),
    "langchain serialised": list(map(dumpd, LANGCHAIN)),
}


def blocks(*messages):
    return [block for message in messages for block in blocks_of(Slot.MESSAGE, message)]


def said(*parts, role="user"):
    return {"role": role, "content": list(parts)}


def outline(*messages):
    return [(block.kind, block.role, block.call_id, block.text) for block in blocks(*messages)]


@pytest.mark.parametrize("form", EXCHANGES)
def test_an_exchange_is_the_same_blocks_in_every_form(form):
    assert outline(*EXCHANGES[form]) == [
        ("text", "user", "", "Fix it."),
        ("text", "assistant", "", "Looking."),
        ("call", "assistant", "c1", '{"lines":3,"path":"a.py"}'),
        ("result", "tool", "c1", "x = 1"),
    ]
    assert [block.key for block in blocks(*EXCHANGES[form])] == [block.key for block in blocks(*EXCHANGES["chat"])]


@pytest.mark.parametrize(
    "value",
    [
        "Be brief.",
        [{"type": "text", "text": "Be brief."}],
        {"role": "user", "parts": [{"text": "Be brief."}]},
        [{"role": "developer", "content": "Be brief."}],
    ],
)
def test_a_system_prompt_is_the_same_block_wherever_it_is_sent(value):
    [block] = blocks_of(Slot.SYSTEM, value)
    assert [
        each.key
        for each in blocks({"role": "developer", "content": "Be brief."}, SystemMessage("Be brief.").model_dump())
    ] == [block.key] * 2


@pytest.mark.parametrize(
    ("tool", "names"),
    [
        ({"type": "function", "function": {"name": "read"}}, ["read"]),
        ({"type": "custom", "custom": {"name": "patch"}}, ["patch"]),
        ({"name": "read", "input_schema": {}}, ["read"]),
        ({"type": "web_search"}, ["web_search"]),
        ({"functionDeclarations": [{"name": "read"}, {"name": "edit"}]}, ["read", "edit"]),
        ({"function_declarations": None, "google_search": {}}, ["google_search"]),
    ],
)
def test_tool_definitions_are_named(tool, names):
    assert [block.name for block in blocks_of(Slot.TOOL, tool)] == names


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (
            [
                {"role": "assistant", "function_call": {"name": "f", "arguments": ""}},
                {"role": "function", "name": "f", "content": "ok"},
            ],
            ("f", "f", "{}"),
        ),
        (
            [
                {"role": "assistant", "tool_calls": [{"id": "c", "custom": {"name": "patch", "input": "*** Begin"}}]},
                {"type": "custom_tool_call_output", "call_id": "c", "output": "ok"},
            ],
            ("c", "patch", "*** Begin"),
        ),
        (
            [
                {"type": "shell_call", "call_id": "c", "action": {"commands": ["ls"], "timeout_ms": None}},
                {"type": "shell_call_output", "call_id": "c", "output": [{"stdout": "ok", "stderr": ""}]},
            ],
            ("c", "shell", '{"commands":["ls"]}'),
        ),
        (
            [
                {"type": "local_shell_call", "id": "i", "call_id": "c", "action": {"command": ["ls"]}},
                {"type": "local_shell_call_output", "id": "c", "output": "ok"},
            ],
            ("c", "local_shell", '{"command":["ls"]}'),
        ),
        (
            [{"type": "mcp_call", "id": "c", "name": "f", "arguments": '{"a": 1}', "output": "ok"}],
            ("c", "f", '{"a":1}'),
        ),
        (
            [{"parts": [{"executableCode": {"code": "1"}}, {"codeExecutionResult": {"output": "ok"}}]}],
            ("code_execution", "code_execution", '{"code":"1"}'),
        ),
    ],
)
def test_other_kinds_of_call_pair_with_their_results(messages, expected):
    call, result = blocks(*messages)
    assert (call.call_id, call.name, call.text) == expected
    assert (result.kind, result.call_id, result.text, bool(result.failed)) == (Kind.RESULT, call.call_id, "ok", False)


@pytest.mark.parametrize(
    "message",
    [
        said({"type": "tool_result", "tool_use_id": "c", "content": "no", "is_error": True}),
        {"parts": [{"functionResponse": {"name": "f", "response": {"error": "no"}}}]},
        ToolMessage("no", tool_call_id="c", status="error").model_dump(),
        {"type": "apply_patch_call_output", "call_id": "c", "status": "failed", "output": "no"},
        {"type": "shell_call_output", "output": [{"stderr": "no", "outcome": {"type": "exit", "exit_code": 2}}]},
        {"role": "tool", "content": "no", "lapse": {"failed": True}},
    ],
)
def test_failures_are_read(message):
    assert [(block.text, block.failed) for block in blocks(message)] == [("no", True)]


def test_reasoning_and_refusals_are_kept_apart():
    message = {"role": "assistant", "reasoning_content": "Hmm.", "refusal": "No.", "content": None}
    assert [(block.kind, block.text) for block in blocks(message)] == [("thinking", "Hmm."), ("text", "No.")]


@pytest.mark.parametrize(
    "message",
    [
        said({"type": "image_url", "image_url": {"url": URL}}),
        said({"type": "input_audio", "input_audio": {"data": NOISE}}),
        said({"type": "file", "file": {"file_data": NOISE}}),
        said({"type": "document", "source": {"type": "base64", "data": NOISE}}),
        said({"type": "tool_result", "content": [{"type": "image", "source": {"data": NOISE}}]}),
        said({"type": "hologram", "source": {"data": NOISE}}),
        {"role": "user", "content": f"What is {URL} showing?"},
        {"role": "tool", "content": json.dumps({"shot": PNG})},
        {"role": "tool", "content": {"screenshot": NOISE}},
        {"role": "assistant", "audio": {"id": "a", "data": NOISE}},
        {"type": "function_call", "name": "upload", "arguments": json.dumps({"file": URL})},
        {"type": "computer_call_output", "output": {"type": "computer_screenshot", "image_url": URL}},
        {"type": "image_generation_call", "id": "i", "result": NOISE},
        {"parts": [{"inline_data": {"data": NOISE}}]},
        {"role": "user", "parts": [{"type": "blob", "modality": "image", "content": NOISE}]},
    ],
)
def test_encoded_media_is_never_text(message):
    assert [block.kind for block in blocks(message)].count(Kind.MEDIA) == 1
    assert sum(len(block.text) for block in blocks(message)) < 200


@pytest.mark.parametrize(
    "text", ["a" * 50_000, "url(data:image/png;base64,iVBORw0KGgoAAAA)" + " " * 3_000], ids=["run", "icon"]
)
def test_text_that_resembles_media_stays_text(text):
    assert [block.text for block in blocks({"role": "user", "content": text})] == [text]


def test_a_tools_own_data_is_not_taken_for_parts():
    listing = [{"name": "a.py", "signature": "f(x)", "type": "file"}]
    [block] = blocks({"role": "tool", "content": listing})
    assert json.loads(block.text) == listing


@pytest.mark.parametrize(
    "message",
    [
        said(
            {"type": "thinking", "thinking": "Hmm.", "signature": NOISE}, {"type": "redacted_thinking", "data": NOISE}
        ),
        said({"type": "web_search_tool_result", "content": [{"title": "Hmm.", "encrypted_content": NOISE}]}),
        said({"type": "from_the_future", "note": "Hmm.", "signature": NOISE}),
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}], "encrypted_content": NOISE},
        {"role": "model", "parts": [{"text": "Hmm.", "thought": True}, {"thoughtSignature": NOISE}]},
    ],
)
def test_signatures_and_ciphertext_are_not_counted(message):
    [block] = blocks(message)
    assert "Hmm." in block.text and len(block.text) < 60


@pytest.mark.parametrize(
    ("message", "marks"),
    [
        (said({"type": "compaction", "content": "So far", "encrypted_content": NOISE}), [Mark.SUMMARY]),
        (said({"type": "compaction", "content": None, "encrypted_content": None}), []),
        ({"type": "compaction", "encrypted_content": NOISE}, [Mark.SEALED]),
        (HumanMessage("So far", additional_kwargs={"lc_source": "summarization"}).model_dump(), [Mark.SUMMARY]),
        ({"role": "user", "content": "AGENTS.md", "lapse": {"mark": "instructions"}}, [Mark.INSTRUCTIONS]),
        ({"role": "user", "content": "", "lapse": {"mark": "sealed"}}, [Mark.SEALED]),
    ],
)
def test_summaries_and_marks(message, marks):
    assert [block.mark for block in blocks(message)] == marks


def test_a_langchain_call_that_is_also_in_the_content_is_one_call():
    streamed = [{"type": "tool_use", "id": "c", "name": "f", "input": {}, "partial_json": '{"a": 1}'}]
    message = AIMessage(streamed, tool_calls=[{"id": "c", "name": "f", "args": {"a": 1}}])
    assert outline(message.model_dump()) == [("call", "assistant", "c", '{"a":1}')]


def test_a_call_in_plain_text_is_counted_once():
    call = {"id": "1", "name": "bash", "arguments": {"command": "ls -l"}}
    asked = {"role": "assistant", "content": "First:\nls -l", "lapse": {"call": call}}
    assert outline(asked, {"role": "user", "content": "a.py", "lapse": {"result_of": "1"}}) == [
        ("text", "assistant", "", "First:\n"),
        ("call", "assistant", "1", '{"command":"ls -l"}'),
        ("result", "tool", "1", "a.py"),
    ]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (7, "a number"),
        ({"content": "Hi"}, "`role`"),
        ({"role": None, "content": "Hi"}, "`role`"),
        ({"role": "user", "content": True}, "content"),
        ({"role": "assistant", "tool_calls": "ls"}, "`tool_calls`"),
        ({"role": "user", "content": "Hi", "lapse": {"mark": "bold"}}, "`lapse.mark`"),
    ],
)
def test_bad_messages_name_the_cause(message, cause):
    with pytest.raises(BadInput, match=cause):
        blocks(message)


FIELDS = """role type content parts text tool_calls function arguments input output id name source lapse call mark
result_of data kwargs additional_kwargs response summary action tools choices message candidates usage iterations
input_tokens context_management applied_edits cleared_tool_uses edits exclude_tools"""
WORDS = st.sampled_from(
    [*content._BY_TYPE, "user", "assistant", "tool", "ai", "chat", "constructor", "sealed", "{", ""]
)
KEYS = st.sampled_from([*FIELDS.split(), *content._BY_FIELD])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
HEADS = st.dictionaries(st.sampled_from(["type", "role"]), WORDS, max_size=1)


@settings(max_examples=400)
@given(VALUES | st.builds(dict.__or__, st.dictionaries(KEYS, VALUES, max_size=4), HEADS))
def test_any_json_gives_blocks_or_names_a_cause(value):
    def replied():
        return blocks(*map(json.loads, read_reply(value, value).messages))

    for read in (*(lambda slot=slot: blocks_of(slot, value) for slot in Slot), replied):
        try:
            found = read()
        except BadInput as error:
            assert error.message
        else:
            assert all(block.key >= 0 and block.role in ("system", "user", "assistant", "tool") for block in found)
