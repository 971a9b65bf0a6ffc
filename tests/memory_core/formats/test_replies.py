import pytest
from anthropic.types import Message
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage
from openai.types.chat import ChatCompletion

from memory_core.errors import BadInput
from memory_core.events import Clearing, Usage
from memory_core.formats import blocks_of
from memory_core.formats.replies import read_reply, read_usage
from memory_core.jsonio import loads
from memory_core.window.blocks import Slot

SAID = {"role": "assistant", "content": "Done."}
CHAT_USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 5,
    "total_tokens": 105,
    "prompt_tokens_details": {"cached_tokens": 80},
}
CHOICE = {"index": 0, "finish_reason": "stop", "message": SAID}
ANTHROPIC_USAGE = {"input_tokens": 20, "cache_read_input_tokens": 80, "output_tokens": 5}
OUTPUT = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}]
LANGCHAIN = AIMessage(
    "Done.",
    response_metadata={"id": "r", "model_name": "m"},
    usage_metadata={
        "input_tokens": 100,
        "output_tokens": 5,
        "total_tokens": 105,
        "input_token_details": {"cache_read": 80},
    },
)
WHOLE = [
    ChatCompletion(
        id="r", model="m", object="chat.completion", created=1, choices=[CHOICE], usage=CHAT_USAGE
    ).model_dump(),
    Message(
        id="r",
        model="m",
        type="message",
        role="assistant",
        content=[{"type": "text", "text": "Done."}],
        usage=ANTHROPIC_USAGE,
    ).model_dump(),
    {
        "id": "r",
        "model": "m",
        "output": OUTPUT,
        "usage": {"input_tokens": 100, "output_tokens": 5, "input_tokens_details": {"cached_tokens": 80}},
    },
    {
        "responseId": "r",
        "modelVersion": "m",
        "candidates": [{"content": {"parts": [{"text": "Done."}]}}],
        "usageMetadata": {
            "promptTokenCount": 100,
            "candidatesTokenCount": 2,
            "thoughtsTokenCount": 3,
            "cachedContentTokenCount": 80,
        },
    },
    LANGCHAIN.model_dump(),
    dumpd(LANGCHAIN),
]


@pytest.mark.parametrize(
    "response", [*WHOLE, "Done.", SAID, [SAID], OUTPUT, {"content": "Done."}, [{"type": "text", "text": "Done."}]]
)
def test_a_reply_is_the_block_that_the_next_window_holds(response):
    keys = [block.key for raw in read_reply(response).messages for block in blocks_of(Slot.MESSAGE, loads(raw))]
    assert keys == [block.key for block in blocks_of(Slot.MESSAGE, SAID)]


@pytest.mark.parametrize("response", WHOLE)
def test_a_whole_response_gives_its_id_model_and_usage(response):
    assert read_reply(response)[1:4] == ("r", "m", Usage(100, 5, 80))


@pytest.mark.parametrize(
    "response", [None, "", {}, {"choices": []}, {"type": "error", "error": {}}, {"error": {"code": 500}}]
)
def test_a_response_may_hold_no_reply(response):
    assert read_reply(response).messages == []


@pytest.mark.parametrize("response", [7, {"choices": "none"}, {"what": "ever"}])
def test_a_bad_response_is_named(response):
    with pytest.raises(BadInput) as refusal:
        read_reply(response)
    assert refusal.value.field == "response"


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"input_tokens": 900, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 7}, Usage(957, 0, 50, 7)),
        ({"prompt_tokens": 900, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 7}, Usage(900, 0, 50, 7)),
        ({"prompt_tokens": 4, "cache_creation_input_tokens": 1000}, Usage(1004, 0, 0, 1000)),
        ({"input": 900.0, "output": 1, "cache_read": 2, "cache_write": 3}, Usage(900, 1, 2, 3)),
        ({"prompt_tokens": 0, "completion_tokens": 3}, Usage(None, 3)),
        ({}, None),
    ],
)
def test_usage_includes_cached_tokens_once(usage, expected):
    assert read_usage(usage) == expected


def test_the_last_sampling_run_sizes_the_window():
    runs = [
        {"type": kind, "input_tokens": size, "cache_read_input_tokens": 1}
        for kind, size in (("message", 10), ("message", 30), ("compaction", 9))
    ]
    assert read_usage({"input_tokens": 40, "output_tokens": 5, "iterations": runs}) == Usage(31, 5, 1)


@pytest.mark.parametrize("figure", [-1, 1.5, "12", True, 10**30, [1]])
def test_a_bad_figure_is_named(figure):
    with pytest.raises(BadInput) as refusal:
        read_usage({"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": figure}})
    assert refusal.value.field == "usage.prompt_tokens_details.cached_tokens"


def test_clearing_joins_what_was_asked_with_what_was_done():
    kind = {"type": "clear_tool_uses_20250919"}
    response = WHOLE[1] | {"context_management": {"applied_edits": [kind | {"cleared_tool_uses": 3}]}}
    asked = {"edits": [kind | {"exclude_tools": ["memory"], "clear_tool_inputs": True}]}
    assert read_reply(response, asked).clearing == Clearing(3, ("memory",), inputs=True)
    assert read_reply(WHOLE[1], asked).clearing is None
