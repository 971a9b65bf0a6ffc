"""Severities, stories and facts of reverted edits, repeats and loops, which the cases do not score."""

import pytest

from memory_core.analysis import Options
from memory_core.detectors.thresholds import Thresholds
from memory_core.reminders import reminders
from tests.support import runs
from tests.support.cases import STYLES, Script, analyze, findings
from tests.support.runs import assistant, marked, prose
from tests.support.windows import SYSTEM, call, read, result, user

TEXT = "def total(cart):\n    return cart.sum\n\n\nclass Cart:\n    pass\n"


@pytest.fixture(params=STYLES)
def s(request):
    script = Script("story", request.param)
    script.user("Tune the shop.")
    return script


def facts(script, kind):
    return [fact for fact in analyze(script).analysis.book.facts.values() if fact.kind == kind]


def test_a_revert_tells_what_was_known_how_it_left_and_what_was_done(s):
    edit = s.edit("db.ini", "pool = 10", "pool = 50")
    s.work(1)
    s.shell("mvn test", prose(3_000))
    s.evict(edit)
    s.edit("db.ini", "pool = 50", "pool = 10")
    (finding,) = findings(s, "reverted_edit")
    assert (finding.severity, finding.path) == ("critical", "db.ini")
    assert [(each.part, each.turn, each.excerpt) for each in finding.evidence] == [
        ("knew", 1, "- pool = 10\n+ pool = 50"),
        ("left", 4, "mvn test"),
        ("did", 4, "- pool = 50\n+ pool = 10"),
    ]
    assert "tokens" in finding.remedy and "Cutting the result of mvn test" in finding.remedy


def test_a_repeat_is_a_cost_first_and_a_warning_after_that(s):
    for _ in range(4):
        fetched = s.read("cart.py", TEXT)
        s.work(1)
        s.evict(fetched)
    repeats = findings(s, "repeated_call")
    assert [finding.severity for finding in repeats] == ["info", "warning", "warning"]
    assert {(finding.tokens, finding.path) for finding in repeats} == {(15, "cart.py")}


def test_a_repeated_side_effect_is_critical_even_if_it_fails_and_its_title_quotes_no_text(s):
    command = "gh issue create --title 'Payroll leak'"
    first = s.shell(command, "https://git.example/issues/1")
    s.work(1)
    s.evict(first)
    s.shell(command, "Error: already exists", failed=True)
    (finding,) = findings(s, "repeated_call")
    assert finding.severity == "critical" and finding.title.endswith("gh issue create")


def test_a_loop_is_one_warning_that_lasts_and_adds_up_its_cost(s):
    for _ in range(6):
        s.read("cart.py", TEXT)
    (finding,) = findings(s, "loop")
    assert (finding.severity, finding.turn, finding.last_turn, finding.cause) == ("warning", 3, 6, None)
    assert finding.tokens > 4 * 15


def test_a_project_can_ask_for_longer_loops(s):
    for _ in range(5):
        s.read("cart.py", TEXT)
    assert [finding.turn for finding in findings(s, "loop", Options(Thresholds(loop_repeats=5)))] == [5]


def test_a_projects_own_tool_counts_like_any_edit(s):
    tools = {"mutate": {"action": "edit", "path": "where", "old": "a", "new": "b"}}
    edit = s.tool("mutate", {"where": "db.ini", "a": "pool = 10", "b": "pool = 50"}, "ok")
    s.work(1)
    s.evict(edit)
    s.edit("db.ini", "pool = 50", "pool = 10")
    assert len(findings(s, "reverted_edit", Options(tools=tools))) == 1


def test_an_edit_is_in_view_then_kept_then_lost(s):
    s.edit("db.ini", "pool = 10", "pool = 50")
    s.work(1)
    s.compact("Raised the pool to 50.")
    s.work(1)
    s.compact("Tuning.")
    (fact,) = facts(s, "edit")
    assert (fact.status, fact.text) == ("lost", "Edited db.ini: replaced `pool = 10` with `pool = 50`")
    assert [(span.start, span.end, span.status) for span in fact.spans] == [(2, 3, "in_view"), (3, 4, "kept")]


def test_reminders_leave_out_undone_edits_and_outdated_reads(s):
    s.read("cart.py", TEXT)
    s.read("db.ini", "pool = 10\n")
    s.edit("db.ini", "pool = 10", "pool = 50")
    s.shell("git checkout -- db.ini")
    s.say("Next.")
    s.compact("Tuning.")
    assert reminders(facts(s, "edit") + facts(s, "read"), 500) == (
        "What you have already read:\n- cart.py, which defines total, Cart"
    )


START = [SYSTEM, user("Tune the shop."), assistant("Ready."), user("Go on.")]
READ = read("c0", "cart.py", TEXT)
EDIT = [call("c1", "edit_file", path="db.ini", old="pool = 10", new="pool = 50"), result("c1", "Updated.")]
AGAIN = [call("c2", "edit_file", path="db.ini", old="pool = 50", new="pool = 10"), result("c2", "Updated.")]
AGAIN += read("c3", "cart.py", TEXT)


def kinds_after(window):
    return [finding.kind for finding in runs.analyze(START, START + READ + EDIT, window, window + AGAIN).findings]


def test_an_encrypted_summary_may_have_kept_an_edit_but_not_a_read():
    assert kinds_after([*START, marked("sealed")]) == ["repeated_call"]


def test_what_leaves_in_a_rewind_is_not_forgotten():
    assert kinds_after([*START[:3], user("Continue.")]) == []
    assert sorted(kinds_after(START)) == ["repeated_call", "reverted_edit"]
