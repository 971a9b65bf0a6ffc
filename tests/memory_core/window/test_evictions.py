import pytest

from tests.support.runs import analyze, assistant, marked, prose
from tests.support.windows import SYSTEM, call, read, result, user

TASK = user("Explain the totals.")
ONE, TWO, THREE = (read(f"c{n}", f"m{n}.py", prose(100, n)) for n in (1, 2, 3))
BEFORE = [SYSTEM, TASK, *ONE, *TWO]


def prompt(ending):
    return {"role": "system", "content": f"{SYSTEM['content']}\n\n{ending}"}


def eviction(*turns):
    (only,) = analyze(BEFORE, *turns).evictions
    return only


@pytest.mark.parametrize(
    ("after", "reason", "blocks"),
    [
        ([SYSTEM, TASK, *TWO, *THREE], "fifo", 2),
        ([SYSTEM, *TWO], "fifo", 3),
        ([SYSTEM, TASK, *ONE, *THREE], "dropped", 2),
        ([SYSTEM, TASK, ONE[0], result("c1", "[gone]"), *TWO], "cleared", 1),
        ([SYSTEM, TASK, ONE[0], result("c1", prose(100, 1)[:90] + "…"), *TWO], "truncated", 1),
        ([SYSTEM, user("Summary of earlier work: two files were read.")], "summary", 5),
        ([SYSTEM, TASK, assistant("The totals add tax last."), *TWO], "summary", 2),
        ([SYSTEM, user("此前已经读了两个文件。"), *TWO], "summary", 3),
        ([SYSTEM, TASK, marked("sealed")], "summary", 4),
        ([SYSTEM, TASK, assistant("Two files were read.")], "summary", 4),
        ([SYSTEM, TASK, assistant("They add tax last."), user("Why?")], "fifo", 4),
        ([prompt("Summary of the conversation: two files were read."), TASK, *TWO], "summary", 2),
        ([prompt("Give a summary when you finish."), TASK, *TWO], "fifo", 2),
    ],
)
def test_the_reason_is_inferred(after, reason, blocks):
    inferred = eviction(after)
    assert (inferred.turn.number, inferred.reason, len(inferred.stays), inferred.reported) == (2, reason, blocks, False)


def test_going_back_to_an_earlier_request_is_a_rewind():
    asked = [*BEFORE, assistant("Done."), user("Now the tax."), *THREE]
    assert eviction(asked, [*BEFORE, assistant("Done."), user("No, the shipping.")]).is_rewind


def test_going_back_several_steps_is_a_rewind_and_losing_one_is_not():
    longer = [*BEFORE, *THREE]
    assert eviction(longer, [SYSTEM, TASK, *ONE]).is_rewind
    assert not eviction(longer, BEFORE).is_rewind


def test_a_summary_in_the_assistants_role_stays_one_when_it_is_rewritten():
    first, second = ([SYSTEM, TASK, assistant(f"{count} files were read.")] for count in ("Two", "Three"))
    assert [each.summary for each in analyze(BEFORE, first, [*second, *THREE]).evictions] == [
        "Two files were read.",
        "Three files were read.",
    ]


def test_a_prompt_whose_clock_moves_at_a_trim_has_no_new_summary():
    early, late = (prompt(f"Summary: be brief.\nIt is 10:0{minute}.") for minute in (1, 2))
    assert eviction([early, *BEFORE[1:]], [late, TASK, *TWO]).reason == "fifo"


def test_a_changed_system_prompt_is_no_eviction():
    assert not analyze(BEFORE, [{"role": "system", "content": "You are careful."}, *BEFORE[1:]]).evictions


def test_a_report_and_the_same_loss_are_one_eviction_with_the_reported_reason():
    both = eviction({"reason": "weighted", "messages": ONE}, [SYSTEM, TASK, *TWO])
    assert (both.reason, both.reported, len(both.stays)) == ("weighted", True, 2)


def test_a_report_on_the_first_turn_is_listed():
    (first,) = analyze({"reason": "fifo", "messages": ONE}, BEFORE[:2]).evictions
    assert (first.turn.number, len(first.stays)) == (1, 2)


def test_the_large_block_that_came_in_is_the_trigger():
    log = [call("c9", "bash", command="mvn test"), result("c9", prose(5_000))]
    assert eviction([SYSTEM, *TWO, *log]).trigger.label == "mvn test"
    assert eviction([*BEFORE, *log], [SYSTEM, *TWO, *log, *THREE]).trigger.label == "mvn test"
    assert eviction([SYSTEM, *TWO, *THREE]).trigger is None
