from tests.support.log_samples import opencode
from tests.support.logs import evictions, marks, texts, turns


def test_each_step_is_a_turn_with_cached_tokens_added():
    assert [turn.details.usage.input for turn in turns(opencode())] == [215, 215, 415, 615, 815]


def test_a_pruned_result_is_blank_from_the_time_of_its_pruning():
    _, before, after, *_ = turns(opencode())
    assert (texts(before)[2], texts(after)[2]) == ("text of a", "[Old tool result content cleared]")


def test_a_compaction_keeps_its_tail():
    last = turns(opencode())[-1]
    assert texts(last) == ["The cart is fixed.", "Now the footer", '{"filePath":"b"}', "text of b", "Continue"]
    assert marks(last) == ["summary", "", "", "", "harness"]
    assert evictions(opencode()) == [(3, "cleared"), (5, "summary")]
