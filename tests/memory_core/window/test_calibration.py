from hypothesis import given
from hypothesis import strategies as st

from memory_core.window.blocks import Source
from memory_core.window.calibration import SOURCES, calibrate

counts = st.dictionaries(st.sampled_from(Source), st.integers(0, 10**6))


@given(counts, st.none() | st.integers(0, 10**7), st.floats(1, 2))
def test_sources_sum_to_the_turns_tokens(counted, reported, scale):
    shares = calibrate(counted, reported, scale)
    assert tuple(shares) == SOURCES
    assert min(shares.values()) >= 0
    assert sum(shares.values()) == (sum(counted.values()) if reported is None else reported)


def test_what_was_not_seen_is_not_spread_over_what_was():
    shares = calibrate({Source.USER: 100, Source.FILE: 900}, 17_200, 1.2)
    assert (shares["user"], shares["file"], shares["unlogged"]) == (120, 1_080, 16_000)


def test_a_lower_report_scales_everything_down():
    shares = calibrate({Source.USER: 100, Source.FILE: 900}, 500, 1.2)
    assert (shares["user"], shares["file"], shares["unlogged"]) == (50, 450, 0)
