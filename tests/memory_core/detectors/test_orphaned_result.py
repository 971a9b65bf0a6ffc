from tests.support.runs import assistant, found, spans
from tests.support.windows import SYSTEM, read, result, user

START = [SYSTEM, user("Look around.")]
ONE, TWO = read("c1", "a.py", "a = 1"), read("c2", "b.py", "b = 2")


def orphans(*turns):
    return found("orphaned_result", *turns)


def test_a_call_that_loses_its_result_is_critical_once():
    broken = START + ONE[:1] + TWO
    (finding,) = orphans(START + ONE, broken, broken, START + TWO)
    assert (finding.turn, finding.last_turn, finding.severity, finding.cause.turn) == (2, 3, "critical", 2)


def test_a_first_window_that_is_already_broken_has_no_cause():
    (finding,) = orphans(START + ONE[1:])
    assert finding.cause is None


def test_a_call_that_is_waiting_is_no_orphan():
    assert not orphans(START, START + ONE[:1], START + ONE[:1], START + ONE)


def test_a_call_that_the_conversation_goes_on_without_is_one():
    assert spans(orphans(START + ONE[:1], [*START, ONE[0], user("Never mind.")])) == [(2, 2)]
    assert spans(orphans(START + ONE[:1], [*START, ONE[0], assistant("So."), *TWO])) == [(2, 2)]


def test_a_window_that_the_provider_accepted_only_has_a_gap_in_its_record():
    usage = {"usage": {"prompt_tokens": 40}}
    assert not orphans({"messages": START + ONE[1:], **usage})
    assert not orphans({"messages": [*START, ONE[0], user("Never mind.")], **usage})


def test_a_blanked_result_still_answers_its_call():
    assert not orphans(START + ONE, [*START, ONE[0], result("c1", "[cleared]")])


def test_reused_ids_hide_no_orphan_and_make_none():
    again = read("c1", "b.py", "b = 2")
    assert not orphans(START + ONE, START + ONE + again, START + again)
    assert spans(orphans(START + ONE, START + ONE + again, START + ONE[1:] + again)) == [(3, 3)]
