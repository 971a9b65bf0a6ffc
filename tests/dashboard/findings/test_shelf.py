from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from dashboard.findings import shelf
from dashboard.findings.progress import Progress


@pytest.fixture
def kept_of(monkeypatch):
    monkeypatch.setattr(shelf, "TIDY_SECONDS", 0)

    def kept(**sessions):
        held = shelf.Shelf()
        for name, (weight, seconds) in sessions.items():
            held.put(name, SimpleNamespace(weight=weight, seconds_until_quiet=seconds))
        return [name for name in sessions if held.take(name)]

    return kept


def test_running_sessions_stay_up_to_the_larger_bound(kept_of):
    assert kept_of(**dict.fromkeys("abc", (shelf.RUNNING_BYTES // 2, 60))) == ["b", "c"]


def test_quiet_sessions_give_way_sooner(kept_of):
    quiet = dict.fromkeys("bcd", (shelf.QUIET_BYTES // 2, -1))
    assert kept_of(a=(shelf.QUIET_BYTES, 60), **quiet) == ["a", "c", "d"]


def test_the_session_in_hand_stays_whatever_it_weighs(kept_of):
    assert kept_of(a=(1, 60), b=(2 * shelf.RUNNING_BYTES, 60)) == ["b"]


@pytest.mark.parametrize(
    ("ages", "seconds"), [([40, 0], 120), ([1, 0], 8), ([90_040, 90_000], 8), ([9_000, 0], 900), ([], 8)]
)
def test_a_session_counts_as_running_by_its_own_pace(ages, seconds):
    times = {turn: timezone.now() - timedelta(seconds=age) for turn, age in enumerate(ages, 1)}
    assert Progress(None, None, times=times).seconds_until_quiet == pytest.approx(seconds, abs=5)
