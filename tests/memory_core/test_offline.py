from memory_core import offline
from memory_core.events import EvictionReport, Snapshot
from memory_core.jsonio import dumps
from tests.support.windows import user


def test_a_report_for_a_missing_turn_belongs_to_the_next_one():
    first, second = dumps(user("one")), dumps(user("two"))
    events = [
        Snapshot("s", {"messages": [first, second]}, 1),
        EvictionReport("s", 2, "weighted", [first]),
        Snapshot("s", {"messages": [second]}, 3),
    ]
    [session] = offline.analyze(events)
    assert [(eviction.turn.number, eviction.reason) for eviction in session.evictions] == [(3, "weighted")]
