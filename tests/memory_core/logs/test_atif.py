from tests.support.log_samples import atif
from tests.support.logs import blocks, evictions, marks, reports, sessions, texts, turns


def test_copied_steps_are_history_and_a_handoff_is_a_compaction():
    first, second = turns(atif())
    assert texts(first) == ["Fix the cart", '{"keystrokes":"old"}', "screen after old"]
    assert (marks(second), evictions(atif())) == (["", "sealed", "summary"], [(2, "summary")])


def test_a_result_that_names_no_call_answers_the_last():
    assert blocks(reports(atif())[0].messages)[-1].call_id == "pwd"


def test_a_declared_compaction_replaces_the_history_with_its_summary():
    run = atif()
    run["steps"][3:5] = [
        {
            "source": "system",
            "message": "Done",
            "extra": {"context_management": {"type": "compaction", "boundary": "replace"}},
            "observation": {"results": [{"content": "The cart is read."}]},
        }
    ]
    assert texts(turns(run)[1]) == ["The cart is read."]


def test_embedded_subagents_are_child_sessions():
    main, child = sessions(atif() | {"subagent_trajectories": [atif()]})
    assert (main.name, child.parent) == ("a1", "a1")
    assert child.name != main.name
