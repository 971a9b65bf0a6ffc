from datetime import timedelta

from django.utils import timezone

from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.windows import StoredFrame
from dashboard.findings.pacing import Pacing
from memory_core.events import Details
from memory_core.window.timeline import Frame


def turn(number, age=0):
    received = timezone.now() - timedelta(seconds=age)
    return StoredFrame(number, received, received, Frame(str(number), number, [], Details()))


def test_a_gap_is_waited_at_only_while_it_is_fresh():
    session = Session(analyzed_turn=3, last_turn=5)
    assert Pacing().waits_before(turn(5), 3, session)
    assert not Pacing().waits_before(turn(5, age=10), 3, session)
    assert not Pacing().waits_before(turn(4), 3, session)


def test_the_newest_turn_of_a_long_session_is_held_for_its_amendment():
    pacing, session = Pacing(), Session(analyzed_turn=900, last_turn=901, revision=7, amended_revision=6)
    pacing.passed_again(0.01, for_newest_turn=True)
    assert not pacing.waits_before(turn(901), 900, session)
    pacing.passed_again(1, for_newest_turn=True)
    assert pacing.is_resting
    assert pacing.waits_before(turn(901), 900, session)
    assert not pacing.waits_before(turn(901, age=600), 900, session)
    assert not pacing.waits_before(
        turn(901), 900, Session(analyzed_turn=900, last_turn=901, revision=8, amended_revision=8)
    )
    pacing.went_on_unamended()
    assert not pacing.waits_before(turn(901), 900, session)
