"""What holds for every policy, whatever the conversation."""

import json
from random import Random

import pytest

from memory_core.memory import POLICIES, BudgetError, Memory
from tests.support.conversations import (
    assert_valid_for_anthropic,
    assert_valid_for_openai,
    code,
    text_of,
    tokens,
    user,
)

SYSTEM = "You maintain a shop's code."
TOOLS = [{"type": "function", "function": {"name": "bash", "parameters": {"type": "object"}}}]
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo="}}
VALID = {"openai": assert_valid_for_openai, "anthropic": assert_valid_for_anthropic}


def some_call(dice):
    name = f"f{dice.randrange(6)}x"
    size = dice.choice([0, 2, 30, 90, 500])
    return dice.choice(
        [
            ("read_file", {"path": f"src/{name}.py"}, code(name, size)),
            ("bash", {"command": "make"}, "\n".join(f"步骤 {n} is done" for n in range(size))),
            ("bash", {"command": "dump"}, "x1 " * size * 4),
            ("edit_file", {"path": f"src/{name}.py", "old_string": code(name, 2), "new_string": code("n", 3)}, "ok"),
            ("write_file", {"path": f"src/{name}.py", "content": code(name, size)}, "ok"),
        ]
    )


def some_round(dice, number):
    """A reply and the results of its calls, in either form. Ids may repeat, and a call may go unanswered."""
    calls = {f"call.{dice.choice([0, number])}:{place}": some_call(dice) for place in range(dice.choice([0, 1, 1, 3]))}
    answered = [call_id for call_id in calls if dice.random() < 0.9]
    dice.shuffle(answered)
    words = dice.choice(["", " ", f"Step {number}."]) if calls else f"Done with {number}."
    if dice.random() < 0.5:
        listed = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for call_id, (name, arguments, _) in calls.items()
        ]
        results = [{"role": "tool", "tool_call_id": call_id, "content": calls[call_id][2]} for call_id in answered]
        return [{"role": "assistant", "content": words, "tool_calls": listed}, *results]
    thinking = [{"type": "thinking", "thinking": "Let me see.", "signature": "c2ln"}] * dice.randrange(2)
    uses = [{"type": "tool_use", "id": i, "name": name, "input": given} for i, (name, given, _) in calls.items()]
    results = [
        {"type": "tool_result", "tool_use_id": i, "content": [{"type": "text", "text": calls[i][2]}, *images]}
        for i in answered
        for images in [[IMAGE] * (dice.random() < 0.1)]
    ]
    reply = {"role": "assistant", "content": [*thinking, {"type": "text", "text": words}, *uses]}
    return [reply, *([user(results)] if results else [])]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("policy", POLICIES)
def test_every_window_keeps_the_promises(policy, seed):
    dice = Random(seed)
    budget, most = dice.choice([900, 2_500, 8_000]), dice.choice([None, None, 14])
    memory = Memory(budget, policy, system=SYSTEM, tools=TOOLS, max_messages=most)
    anchors, rules, request, evictions = [], [], "", 0
    for number in range(30):
        if not number or dice.random() < 0.25:
            rules += [f"Never edit vendor/lib{number}.py."] * (dice.random() < 0.5)
            request = f"Please work on ticket {number}, which is about the totals of a cart. {''.join(rules[-1:])}"
            memory.add(user(request))
        if len(anchors) < 3 and dice.random() < 0.1:
            anchors.append(f"The port is {8000 + number}.")
            memory.add_context(anchors[-1], anchor=True)
        for form, assert_valid in VALID.items():
            window = memory.window(form)
            evictions += bool(memory.evicted)
            assert_valid(window["messages"])
            assert tokens(window) <= budget
            assert len(window["messages"]) <= (most or 1000)
            text = text_of(window)
            assert all(words in text for words in (SYSTEM, *anchors))
            assert policy != "hybrid" or all(words in text for words in (request, *rules))
        memory.extend(some_round(dice, number))
    assert evictions


@pytest.mark.parametrize("policy", POLICIES)
def test_what_cannot_fit_is_a_clear_error_and_nothing_is_lost(policy):
    memory = Memory(400, policy, system=SYSTEM)
    memory.extend([user("First."), {"role": "assistant", "content": "An early answer."}])
    anchor = memory.add_context(code("spec", 60), anchor=True)
    held = memory.tokens
    with pytest.raises(BudgetError, match=r"must stay in the window \(anchors [\d,]+, .*budget is 400"):
        memory.window()
    assert memory.tokens == held
    memory.release(anchor)
    assert tokens(memory.window()) <= 400


@pytest.mark.parametrize("policy", POLICIES)
def test_too_many_anchors_for_the_message_count_is_a_clear_error(policy):
    memory = Memory(10_000, policy, max_messages=2)
    for number in range(3):
        memory.add(user(f"Fact {number}"), anchor=True)
    with pytest.raises(BudgetError, match="3 messages must stay in the window, and max_messages is 2"):
        memory.window()
