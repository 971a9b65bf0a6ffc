import warnings

import pytest
from anthropic.types import Message
from openai.types.chat import ChatCompletion

from memory_core.client import Lapse
from memory_core.errors import BadInput
from memory_core.memory import BudgetError, Memory, plan_budget
from tests.support.conversations import assistant, chatter, code, edit, feed, read, text_of, user
from tests.support.server import wait_for

PNG = "iVBORw0KGgo="


def test_a_window_that_fits_is_what_was_added():
    messages = [user("Read a.py."), *read("a.py", "x = 1"), assistant("It sets x.")]
    messages[1]["tool_calls"][0]["function"]["arguments"] = '{"path":"a.py"}'
    memory = Memory(1_000, system="Be brief.")
    memory.extend(messages)
    assert memory.window() == {"messages": [{"role": "system", "content": "Be brief."}, *messages]}


def test_an_anthropic_response_comes_back_with_its_signed_thinking():
    parts = [
        {"type": "thinking", "thinking": "", "signature": "c2ln"},
        {"type": "text", "text": "Reading."},
        {"type": "tool_use", "id": "toolu_1", "name": "read_file", "input": {"path": "a.py"}},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    response = Message(id="m", type="message", role="assistant", model="m", content=parts, usage=usage)
    result = user([{"type": "tool_result", "tool_use_id": "toolu_1", "content": "No such file", "is_error": True}])
    memory = Memory(1_000, system="Be brief.")
    memory.extend([user("Go."), response, result])
    window = memory.window("anthropic")
    assert window["system"] == "Be brief."
    assert window["messages"][1:] == [{"role": "assistant", "content": parts}, result]


def test_an_openai_response_is_taken_whole():
    choice = {"index": 0, "finish_reason": "stop", "message": assistant("Hello.")}
    memory = Memory(1_000)
    memory.extend(
        [user("Hi."), ChatCompletion(id="c", object="chat.completion", created=0, model="m", choices=[choice])]
    )
    assert memory.window()["messages"][-1] == assistant("Hello.")


def test_images_are_given_in_either_form():
    ours = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}
    theirs = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}}
    memory = Memory(5_000)
    memory.add(user([ours, theirs]))
    assert memory.window("openai")["messages"] == [user([ours, ours])]
    assert memory.window("anthropic")["messages"] == [user([theirs, theirs])]


def test_changing_a_message_or_a_window_does_not_change_the_memory():
    message = user([{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}])
    memory = Memory(5_000)
    memory.add(message)
    message["content"][0]["image_url"]["url"] = "changed"
    memory.window()["messages"][0]["content"][0]["image_url"]["url"] = "changed"
    assert "changed" not in str(memory.window())


def test_odd_text_is_kept():
    memory = Memory(1_000)
    memory.add(user("half an emoji \ud83d, a NUL \0 and <|endoftext|>"))
    assert text_of(memory.window()) == "half an emoji \ufffd, a NUL \0 and <|endoftext|>"


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Memory(0), "budget: must be at least 1"),
        (lambda: Memory(100, "lru"), "'lru' is not one of hybrid, fifo"),
        (lambda: Memory(100).window("gemini"), "'gemini' is not one of openai, anthropic"),
        (lambda: Memory(100).add("hello"), "an object with a role"),
        (lambda: Memory(100).add(read("a.py", "x")[1]), "is waiting for a result"),
        (lambda: Memory(100).release(1), "not the id of an anchor"),
        (lambda: plan_budget("no-such-model"), "give it in tokens"),
        (lambda: plan_budget(8_000, usable=80), "usable: must be above 0"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(BadInput, match=words):
        attempt()


def test_the_ninth_anchor_warns():
    memory = Memory(1_000)
    with warnings.catch_warnings(action="error"):
        for number in range(8):
            memory.add(user(f"Fact {number}"), anchor=True)
    with pytest.warns(UserWarning, match="9 anchors"):
        memory.add(user("One more"), anchor=True)


def test_an_anchored_result_keeps_its_call_until_it_is_released():
    call, result = read("spec.py", code("spec", 20))
    memory = Memory(2_000, "fifo")
    memory.add(call)
    anchor = memory.add(result, anchor=True)
    assert all(words in feed(memory, chatter(6)) for words in ("spec.py", code("spec", 20)))
    memory.release(anchor)
    assert "spec" not in feed(memory, chatter(6))


def test_the_plan_for_128k():
    plan = plan_budget("gpt-4o")
    assert (plan.limit, plan.history, plan.retrieved) == (128_000, 45_240, 30_160)
    assert plan.window + plan.output == 102_400


def test_every_part_of_a_plan_is_adjustable():
    plan = plan_budget(10_000, system=100, tools=0, output=900, usable=1, history_share=0.5)
    assert (plan.history, plan.retrieved) == (4_500, 4_500)
    with pytest.raises(BudgetError, match="only 800 of the model's 1,000"):
        plan_budget(1_000, output=900)


def test_retrieved_text_stays_within_its_share():
    memory = Memory(plan_budget(8_000))
    for name in "abcd":
        memory.add_context(code(name * 3, 60))
    text = text_of(memory.window())
    assert [code(name * 3, 60) in text for name in "abcd"] == [False, False, True, True]


def test_a_read_goes_stale_when_its_file_changes_on_disk(tmp_path):
    (tmp_path / "a.py").write_text("timeout = 1")
    memory = Memory(1_000, root=tmp_path)
    assert "timeout = 1" in feed(memory, [user("Look."), *read(str(tmp_path / "a.py"), "timeout = 1")])
    (tmp_path / "a.py").write_text("timeout = 22")
    text = text_of(memory.window())
    assert "timeout = 1" not in text
    assert "a.py changed after this read" in text
    assert memory.evicted.reason == "stale"


def test_the_agents_own_edit_leaves_its_read_in_view(tmp_path):
    (tmp_path / "a.py").write_text("timeout = 1\nretries = 3")
    memory = Memory(1_000, root=tmp_path)
    feed(memory, [user("Look."), *read("a.py", "timeout = 1\nretries = 3")])
    call, result = edit("a.py", "timeout = 1", "timeout = 22")
    memory.add(call)
    (tmp_path / "a.py").write_text("timeout = 22\nretries = 3")
    assert "retries = 3" in feed(memory, [result])
    assert memory.stale_reads() == ["a.py"]


@pytest.mark.parametrize("form", ["openai", "anthropic"])
@pytest.mark.parametrize(("policy", "reason", "lost"), [("fifo", "fifo", 1), ("hybrid", "weighted", 0)])
def test_with_a_client_it_reports_its_turns_and_evictions(server, form, policy, reason, lost):
    session = f"managed-{form}-{policy}"
    lapse = Lapse(session, url=server.url, key=server.key)
    memory = Memory(2_500, policy, system="Be brief.", client=lapse)
    first = user(f"Never edit db/schema.sql. Here is the module:\n```\n{code('paste', 90)}\n```")
    second = user("Now please go through the other modules one after another, and tell me what each of them does.")
    for message in [first, assistant("I see."), second, *chatter(6), assistant("Done.")]:
        if message["role"] == "assistant":
            memory.window(form)
        memory.add(message)
    assert lapse.flush()
    wait_for(lambda: server.api.read(session)["analyzed"])
    assert lapse.dropped == 0
    assert server.api.read(session)["turns"] == 8
    assert {(e["reason"], e["reported"]) for e in server.api.items(session, "evictions")} == {(reason, True)}
    assert [f["kind"] for f in server.api.items(session, "findings")].count("dropped_constraint") == lost
