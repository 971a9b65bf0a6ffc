from collections import Counter

from dashboard.presence import owner

SESSIONS = range(1, 3_001)


def test_sessions_spread_evenly_and_only_those_of_a_stopped_worker_move():
    before = {session: owner(session, ["a", "b", "c"]) for session in SESSIONS}
    assert all(900 < count < 1_100 for count in Counter(before.values()).values())
    moved = {session for session in SESSIONS if owner(session, ["b", "a"]) != before[session]}
    assert moved == {session for session in SESSIONS if before[session] == "c"}
