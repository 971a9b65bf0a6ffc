import pytest

from tests.support.cases import STYLES, load, play

CASES = load()


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", CASES)
def test_case_raises_what_is_due_and_nothing_else(name, style):
    due, raised, _ = play(CASES[name], style)
    assert raised == due
