from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.reminders import reminders
from memory_core.window.tokens import count_text
from tests.support.cases import Script, analyze


def fact(kind, text, turn=1, status=Status.LOST, **fields):
    return Fact(id=text, kind=kind, label=text, text=text, turn=turn, status=status, **fields)


def items(text):
    return [line.removeprefix("- ") for line in text.splitlines() if line.startswith("- ")]


def test_rules_come_first_then_the_newest_edits_then_reads():
    facts = [
        fact(FactKind.READ, "read a.py"),
        fact(FactKind.EDIT, "old edit", 2),
        fact(FactKind.EDIT, "new edit", 5),
        fact(FactKind.RULE, "Never push.", 9),
    ]
    assert items(reminders(facts, 500)) == ["Never push.", "new edit", "old edit", "read a.py"]


def test_only_what_is_or_may_be_lost_is_given():
    facts = [fact(FactKind.RULE, str(status), status=status) for status in Status]
    assert items(reminders(facts, 500)) == ["lost", "unknown"]


def test_a_broken_rule_comes_before_the_others():
    facts = [fact(FactKind.RULE, "first"), fact(FactKind.RULE, "second", 2, broken=True)]
    assert items(reminders(facts, 500)) == ["second", "first"]


def test_a_line_that_does_not_fit_is_left_out_whole():
    facts = [fact(FactKind.RULE, "Never touch " + "this and " * 50 + "that."), fact(FactKind.RULE, "Never push.", 2)]
    assert items(reminders(facts, 20)) == ["Never push."]
    assert reminders(facts, 3) == ""


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(FactKind), st.text(max_size=40)), max_size=12), st.integers(0, 120))
def test_it_is_never_over_budget(rows, budget):
    assert count_text(reminders([fact(kind, text) for kind, text in rows], budget)) <= budget


def test_a_session_is_reminded_in_the_users_own_words():
    s = Script("run", "openai")
    s.user("Speed up the listing. pls dont touch the db schema")
    s.edit("listing.py", "PAGE = 10", "PAGE = 50")
    s.work(1)
    s.compact("Speeding up the listing.")

    lines = items(reminders(analyze(s).analysis.book.facts.values(), 500))

    assert lines[0] == "pls dont touch the db schema"
    assert "listing.py" in lines[1]
