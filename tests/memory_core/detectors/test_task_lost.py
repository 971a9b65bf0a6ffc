from tests.support.runs import assistant, found, marked, spans
from tests.support.windows import SYSTEM, read, user

TASK = user("Move the invoice exporter over to streaming uploads.")
NEXT = user("Now add pagination to the audit log page.")
ONE, TWO = read("c1", "a.py", "a = 1"), read("c2", "b.py", "b = 2")
DONE = assistant("The exporter streams its uploads now.")
START = [SYSTEM, TASK, *ONE]


def lost(*turns):
    return found("task_lost", *turns)


def test_a_trimmed_request_is_one_warning_until_the_user_speaks_again():
    (finding,) = lost(START, [SYSTEM, *ONE], [SYSTEM, *ONE, *TWO], [SYSTEM, *ONE, *TWO, NEXT])
    assert (finding.severity, finding.turn, finding.last_turn, finding.cause.turn) == ("warning", 2, 3, 2)


def test_an_older_request_may_leave():
    later = [*ONE, DONE, NEXT]
    assert not lost(START, [SYSTEM, TASK, *later], [SYSTEM, *later, *TWO])


def test_continue_is_no_new_request():
    later = [*ONE, assistant("Halfway."), user("continue")]
    assert spans(lost(START, [SYSTEM, TASK, *later], [SYSTEM, *later, *TWO])) == [(3, 3)]


def test_a_summary_keeps_the_request_until_one_forgets_it():
    keeping, forgetting = marked("summary", "Goal: stream the invoice export."), marked("summary", "Read two files.")
    assert spans(lost(START, [SYSTEM, keeping], [SYSTEM, keeping, *TWO], [SYSTEM, forgetting])) == [(4, 4)]


def test_a_sealed_summary_or_a_rewind_is_no_loss():
    assert not lost(START, [SYSTEM, marked("sealed")])
    assert not lost(START, [*START, DONE, NEXT, *TWO], [*START, DONE, user("Do the sidebar instead.")])


def test_a_finished_request_that_is_left_as_the_last_one_in_view():
    (finding,) = lost(START, [*START, DONE, NEXT], [*START, DONE, NEXT, *TWO], [SYSTEM, TASK, *TWO])
    assert finding.title == "A finished request is in view without its completion"
    assert finding.evidence[1].excerpt == DONE["content"]


def test_a_finished_request_that_a_compaction_puts_back():
    summary = marked("summary", "Adding pagination to the audit log page.")
    (finding,) = lost(START, [*START, DONE, NEXT], [SYSTEM, DONE, NEXT, *TWO], [SYSTEM, summary, TASK])
    assert (finding.turn, finding.title) == (4, "A finished request is in view without its completion")


def test_a_user_who_asks_for_the_same_again_means_it():
    assert not lost(START, [*START, DONE, NEXT], [SYSTEM, NEXT, *TWO], [SYSTEM, NEXT, *TWO, assistant("Done."), TASK])
