"""Damaged logs are read or refused. Any other exception fails the test."""

import copy
import json
import random

import pytest

from memory_core import wire
from memory_core.client.lines import Encoder
from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.offline import analyze
from tests.support.log_samples import SAMPLES
from tests.support.logs import encoded, events

ROUNDS = 150
ODD_VALUES = [None, True, -1, 10**30, 1e300, "", "x" * 300, "u1", "²", [], [None], [[]], [{}], {}, {"text": 5}]


def places(value):
    for key, child in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


def damaged(log, rng):
    log = json.loads(json.dumps(log))
    for _ in range(rng.randint(1, 3)):
        spots = list(places(log))
        (holder, key), (other, other_key) = rng.choice(spots), rng.choice(spots)
        roll = rng.random()
        if roll < 0.2:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(other[other_key] if roll < 0.4 else rng.choice(ODD_VALUES))
    if isinstance(log, list) and rng.random() < 0.3:
        rng.shuffle(log)
    data = bytearray(encoded(log))
    if rng.random() < 0.2:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_log_gives_valid_events_or_bad_input(name):
    rng, read = random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            found = events(damaged(SAMPLES[name](), rng))
            sessions = analyze(found)
        except BadInput:
            continue
        read += 1
        assert [session.analysis.failures for session in sessions] == [[]] * len(sessions)
        for event in found:
            if isinstance(event, Snapshot) and name != "requests":
                assert wire.read_event(Encoder().line(event)).turn == event.turn
    assert read > ROUNDS / 10
