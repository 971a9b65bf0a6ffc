from types import SimpleNamespace

from dashboard.findings import shelf


def kept_of(weights):
    held = shelf.Shelf()
    for name, weight in weights.items():
        held.put(name, SimpleNamespace(weight=weight))
    return [name for name in weights if held.take(name)]


def test_busy_sessions_stay_up_to_the_larger_bound():
    assert kept_of(dict.fromkeys("abc", shelf.BUSY_BYTES // 2)) == ["b", "c"]


def test_quiet_sessions_give_way_sooner(monkeypatch):
    monkeypatch.setattr(shelf, "QUIET_AFTER_SECONDS", -1)
    assert kept_of(dict.fromkeys("abcd", shelf.QUIET_BYTES // 2)) == ["c", "d"]


def test_the_session_in_hand_stays_whatever_it_weighs():
    assert kept_of({"a": 1, "b": 2 * shelf.BUSY_BYTES}) == ["b"]
