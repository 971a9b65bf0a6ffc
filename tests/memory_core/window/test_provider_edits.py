from memory_core.events import Clearing, Details, Snapshot
from memory_core.jsonio import dumps
from memory_core.offline import analyze
from tests.support.otlp import conversation
from tests.support.windows import SYSTEM, call, result, user

SEALED = {"type": "compaction", "id": "cmp", "encrypted_content": "gAAAA"}
HISTORY = conversation(3)[0]


def evictions(*turns):
    """For each turn, given as messages and a clearing: the eviction's reason, and what it took."""
    snapshots = [
        Snapshot("s", {"messages": list(map(dumps, sent))}, details=Details(clearing=done)) for sent, done in turns
    ]
    found = [change.eviction for change in analyze(snapshots)[0].changes]
    return [each and (each.reason, [stay.block.text for stay in each.stays]) for each in found]


def test_the_oldest_results_are_cleared_once():
    assert evictions((HISTORY, None), (HISTORY, Clearing(1)), (HISTORY, Clearing(1)), (HISTORY, Clearing(2))) == [
        None,
        ("cleared", ["contents of file 0"]),
        None,
        ("cleared", ["contents of file 1"]),
    ]


def test_excluded_tools_are_spared_and_inputs_go_on_request():
    window = [*HISTORY[:2], call("m", "memory"), result("m", "notes"), *HISTORY[2:]]
    lost = evictions((window, None), (window, Clearing(1, ("memory",), inputs=True)))[1]
    assert lost == ("cleared", ['{"path":"src/file0.py"}', "contents of file 0"])


def test_a_compaction_block_supersedes_all_but_the_system_prompt():
    compacted = [
        *HISTORY,
        {"role": "assistant", "content": [{"type": "compaction", "content": "We read three files."}]},
    ]
    _, (reason, lost), later = evictions((HISTORY, None), (compacted, None), ([*compacted, user("Go on.")], None))
    assert (reason, lost[0], len(lost), later) == ("summary", "Rename the API.", 7, None)


def test_a_failed_compaction_changes_nothing():
    failed = [*HISTORY, {"role": "assistant", "content": [{"type": "compaction", "content": None}]}]
    assert evictions((HISTORY, None), (failed, None)) == [None, None]


def test_a_sealed_summary_added_to_the_history_stands_for_it():
    _, (reason, lost), pruned = evictions((HISTORY, None), ([*HISTORY, SEALED], None), ([SYSTEM, SEALED], None))
    assert (reason, len(lost), pruned) == ("summary", 7, None)


def test_what_the_sender_keeps_beside_a_sealed_summary_stays_in_view():
    reason, lost = evictions((HISTORY, None), ([*HISTORY[:2], SEALED], None))[1]
    assert reason == "summary" and "Rename the API." not in lost
