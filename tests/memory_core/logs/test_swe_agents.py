from tests.support.log_samples import chat_call, mini_swe_agent, swe_agent
from tests.support.logs import blocks, evictions, marks, texts, turns, window


def test_recorded_windows_show_retries_and_elision():
    found = turns(swe_agent())
    assert len(found) == 5
    assert evictions(swe_agent()) == [(4, "stale"), (5, "cleared")]
    assert (texts(found[2])[-2:], marks(found[2])[-1]) == (["Hmm.", "Use a code block."], "harness")
    assert found[0].details.model == "m"


def test_a_command_in_the_text_is_a_call_with_a_result():
    call, result = window(turns(swe_agent())[1])[-2:]
    assert (call.name, call.text, result.text, result.call_id) == ("bash", '{"command":"ls"}', "cart.py", call.call_id)


def test_without_recorded_windows_the_history_is_the_window():
    run = swe_agent()
    run["trajectory"] = [step | {"query": None} for step in run["trajectory"] if step["action"]]
    assert [len(turn.window["messages"]) for turn in turns(run)] == [2, 4, 6, 8]


def test_two_runs_of_a_task_have_different_names_and_a_longer_run_keeps_its_name():
    shorter, other = mini_swe_agent(), mini_swe_agent()
    del shorter["messages"][4:]
    other["messages"][2]["extra"]["response"]["id"] = "another"
    assert turns(shorter)[0].session == turns(mini_swe_agent())[0].session != turns(other)[0].session


def test_mini_1_runs_only_a_lone_code_block():
    found = turns(mini_swe_agent())
    assert [turn.details.usage.input for turn in found] == [100, 200, 300]
    kinds = [(block.kind, block.failed, block.mark) for block in window(found[-1])[3:]]
    assert kinds == [("call", None, ""), ("result", True, ""), ("text", None, ""), ("text", None, "harness")]


def test_mini_2_has_tool_calls_and_an_exit():
    run = mini_swe_agent() | {"trajectory_format": "mini-swe-agent-1.1"}
    call = {"type": "function_call", "call_id": "b", "name": "bash", "arguments": "{}"}
    run["messages"][2:] = [
        {"role": "assistant", "content": None, "tool_calls": [chat_call("a", command="ls")]},
        {"role": "tool", "tool_call_id": "a", "content": "cart.py", "extra": {"raw_output": "cart.py"}},
        {"object": "response", "output": [call], "usage": {"input_tokens": 9}, "extra": {}},
        {"type": "function_call_output", "call_id": "b", "output": "ok"},
        {"role": "exit", "content": "Submitted"},
    ]
    _, second = turns(run)
    assert texts(second)[2:] == ['{"command":"ls"}', "cart.py"]
    assert (blocks(second.response)[0].call_id, second.details.usage.input) == ("b", 9)
