import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core import jsonio

AWKWARD = st.lists(st.sampled_from(["\\", '"', ",", "[", "{", "ud83d", "\ud83d", "\ude00", "a"])).map("".join)


@given(AWKWARD)
def test_only_half_a_surrogate_pair_is_replaced(text):
    assert jsonio.loads(json.dumps(text).encode()) == text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@given(st.lists(AWKWARD, min_size=1), st.integers(1, 9), st.integers(0, 9))
def test_marks_inside_strings_are_no_values_wherever_a_chunk_ends(texts, chunk, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonio, "_SCAN_BYTES", chunk)
        patch.setattr(jsonio, "MAX_MESSAGE_VALUES", limit)
        assert jsonio.holds_too_many_values(json.dumps(texts).encode()) == (len(texts) > limit)
