import pytest

from tests.support.windows import SYSTEM, read, unique, user

TASK, FIRST, SECOND = user("Explain the code."), read("a", "a.py", "A = 1"), read("b", "b.py", "B = 2")


def snapshots(name):
    return [
        ("snapshots", {"session": name, "turn": 1, "messages": [SYSTEM, TASK, *FIRST]}),
        ("snapshots", {"session": name, "turn": 2, "messages": [SYSTEM, TASK, *SECOND]}),
    ]


def test_an_eviction_is_inferred_block_by_block(api):
    name = unique()
    for path, body in snapshots(name):
        api.post(path, json=body)
    [eviction] = api.items(name, "evictions")
    assert (eviction["turn"], eviction["reported"]) == (2, False)
    assert [block["source"] for block in eviction["blocks"]] == ["tool_call", "file"]
    assert eviction["tokens"] == sum(block["tokens"] for block in eviction["blocks"])
    assert api.read(name, f"blocks/{eviction['blocks'][1]['id']}")["text"] == "A = 1"


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_report_merges_with_the_inference_whenever_it_comes(api, place):
    name = unique()
    report = {"session": name, "turn": 2, "reason": "weighted", "messages": FIRST}
    events = snapshots(name)
    events.insert(place, ("evictions", report))
    for path, body in events:
        assert api.post(path, json=body).status_code == 201
        api.analyzed(name)
    assert api.post("evictions", json=report).status_code == 200
    [eviction] = api.items(name, "evictions")
    assert (eviction["reason"], eviction["reported"], len(eviction["blocks"])) == ("weighted", True, 2)


def test_a_report_is_listed_before_its_snapshot_comes(api):
    name = unique()
    first, second = snapshots(name)
    api.post("snapshots", json=first[1])
    api.post("evictions", json={"session": name, "turn": 2, "reason": "weighted", "messages": FIRST})
    [announced] = api.items(name, "evictions")
    api.post("snapshots", json=second[1])
    assert api.items(name, "evictions") == [announced]
