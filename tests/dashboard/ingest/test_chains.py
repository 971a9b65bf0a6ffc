"""Responses requests that hold only what was added, in any order of arrival."""

from itertools import permutations

import pytest

from tests.support.windows import unique, user


def reply(turn):
    return {"role": "assistant", "content": f"Answer {turn}."}


def snapshot(session, turn, link):
    response = {"id": f"resp_{turn}", "output": [reply(turn)]}
    links = {"conversation": "c" if turn > 1 else "other", "previous_response_id": f"resp_{turn - 1}"}
    return {"session": session, "turn": turn, "input": [user(f"Ask {turn}.")], "response": response, link: links[link]}


@pytest.mark.parametrize(("link", "first"), [("previous_response_id", 1), ("conversation", 2)])
def test_every_order_gives_the_same_windows(api, link, first):
    for order in permutations(range(1, 5)):
        session = unique()
        for status in (201, 200):
            assert {api.post("snapshots", json=snapshot(session, n, link)).status_code for n in order} == {status}
        history = [message for n in range(first, 5) for message in (user(f"Ask {n}."), reply(n))]
        assert api.read(session, "turns/4/snapshot")["input"] == history[:-1], order


def test_a_missing_link_is_no_eviction_and_analysis_goes_on_once_it_comes(api):
    session = unique()
    for turn in (1, 3, 4):
        api.post("snapshots", json=snapshot(session, turn, "previous_response_id"))
    assert api.items(session, "evictions") == []
    api.post("snapshots", json=snapshot(session, 2, "previous_response_id"))
    assert api.items(session, "evictions") == []
    assert [block["since_turn"] for block in api.read(session, "turns/4")["blocks"]] == [1, 2, 2, 3, 3, 4, 4]
