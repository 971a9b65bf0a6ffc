"""Whatever the order of arrival, and however often a turn is repeated, the session is the same."""

import random

import pytest

from tests.support.windows import SYSTEM, call, read, result, unique, user


def step(rng, number):
    path, call_id = rng.choice("abc") + ".py", f"c{number}"
    old, new = rng.sample(["LIMIT = 10", "LIMIT = 50"], 2)
    return rng.choice(
        [
            read(call_id, path, f"# {path}\n" + "value = compute(1)\n" * 20),
            [call(call_id, "edit_file", path=path, old_text=old, new_text=new), result(call_id, "Updated.")],
            [call(call_id, "run_command", command="git push"), result(call_id, "Pushed.")],
            [user(rng.choice(["Never run git push.", "Do not touch b.py.", "Carry on."]))],
        ]
    )


def session_events(rng):
    steps, events = [[user("Tidy up. Never run git push.")]], []
    for turn in range(1, rng.randint(6, 14)):
        if len(steps) > 2 and rng.random() < 0.5:
            gone = [message for _ in range(rng.randint(1, 2)) for message in steps.pop(rng.randrange(len(steps) - 1))]
            if rng.random() < 0.3:
                steps.insert(0, [user(f"Summary of the conversation so far: {turn} turns of tidying.")])
            elif rng.random() < 0.5:
                events.append(("evictions", {"turn": turn, "reason": "weighted", "messages": gone}))
        snapshot = {"turn": turn, "messages": [SYSTEM, *(message for held in steps for message in held)]}
        steps.append(step(rng, turn))
        events.append(("snapshots", snapshot))
        if steps[-1][0]["role"] == "assistant" and rng.random() < 0.5:
            events.append(("snapshots", snapshot | {"response": steps[-1][0]}))
    return events


def outcome(api, name):
    def plain(items, *own):
        kept = [{key: value for key, value in item.items() if key not in own} for item in items]
        return sorted(kept, key=repr)

    return (
        plain(api.items(name, "turns"), "time"),
        plain(api.items(name, "evictions")),
        plain(api.items(name, "findings"), "id", "session", "url", "fact"),
    )


@pytest.mark.parametrize("seed", range(12))
def test_order_and_repeats_change_nothing(api, seed):
    rng = random.Random(seed)
    events, in_order, shuffled = session_events(rng), unique(), unique()
    for path, body in events:
        api.post(path, json={"session": in_order, **body}).raise_for_status()
    arrivals = events + rng.choices(events, k=4)
    rng.shuffle(arrivals)
    for index, (path, body) in enumerate(arrivals):
        api.post(path, json={"session": shuffled, **body}).raise_for_status()
        if seed % 4 == 0 and index == len(arrivals) // 2:
            api.analyzed(shuffled)
    for body in (body for path, body in events if path == "snapshots"):
        assert api.read(shuffled, f"turns/{body['turn']}/snapshot")["messages"] == body["messages"]
    assert outcome(api, shuffled) == outcome(api, in_order)
