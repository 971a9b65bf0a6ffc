import json

import pytest

from memory_core.logs import find_logs, read_log
from tests.support.log_samples import openhands_v0, openhands_v1
from tests.support.logs import events, evictions, jsonl, sessions, texts, turns, window


def test_v0_groups_parallel_calls_and_adds_uncounted_cache_tokens():
    found = turns(openhands_v0())
    assert [(len(turn.response), turn.details.usage and turn.details.usage.input) for turn in found] == [
        (2, 100),
        (1, 200),
        (1, 150),
        (1, None),
    ]
    assert len(found[0].window["tools"]) == 1


def test_v0_condensation_keeps_the_head_the_tail_and_the_latest_summary():
    assert evictions(openhands_v0()) == [(3, "summary"), (4, "summary")]
    kept = texts(turns(openhands_v0())[-1])
    assert kept == ["You code.", "Fix the cart", "Read a, b and c.", "Next.", '{"command":"cat d"}', "text of d"]


def test_v0_cuts_long_output_as_the_agent_does():
    log = openhands_v0()
    log[4]["content"] = "x" * 5000
    run = {"history": log, "metadata": {"llm_config": {"max_message_chars": 100}}}
    assert f"{'x' * 50}\n[... Observation truncated due to length ...]\n{'x' * 50}" in texts(turns(run)[1])


def test_v1_pairs_results_by_action_though_call_ids_repeat():
    (session,) = sessions(openhands_v1())
    results = [stay for stay in session.changes[1].entered if stay.block.kind == "result"]
    assert [(stay.call.arguments["command"], stay.block.text) for stay in results] == [
        ("cat b", "text of b"),
        ("cat a", "text of a"),
    ]
    last = window(turns(openhands_v1())[-1])
    assert [block.text for block in last[2:]] == ["Read a and b.", '{"command":"cat c"}', "No such file"]
    assert last[-1].failed


def terminal_output(log):
    shown = (f"\x1b[1m--JSON Event--\x1b[0m\n{json.dumps(event, indent=2)}\nAgent is working\n" for event in log)
    return ("Starting [agent]\n" + "".join(shown).replace("Fix the", "Fix \nthe")).encode()


@pytest.mark.parametrize("sample", [openhands_v0, openhands_v1])
@pytest.mark.parametrize(
    "container",
    [
        lambda log: json.dumps(log, indent=1).encode(),
        lambda log: json.dumps(log).encode(),
        lambda log: {"trajectory": log},
        lambda log: jsonl([{"history": None, "error": "timeout"}, {"history": log}]),
        terminal_output,
    ],
)
def test_every_container_gives_the_same_events(sample, container):
    assert events(container(sample())) == events(sample())


def test_an_evaluation_has_a_session_for_each_line_with_its_usage():
    usages = {"token_usages": [{"response_id": "r2", "prompt_tokens": 77}]}
    found = sessions([{"instance_id": name, "history": openhands_v1(), "metrics": usages} for name in "xy"])
    assert [(each.title, each.changes[1].turn.reported) for each in found] == [("x", 77), ("y", 77)]


def test_a_folder_of_events_is_one_log(tmp_path):
    (folder := tmp_path / "events").mkdir()
    for event in openhands_v0():
        (folder / f"{event['id']}.json").write_text(json.dumps(event, indent=2))
    assert find_logs([tmp_path]) == [folder]
    assert list(read_log(folder)) == events(openhands_v0())
