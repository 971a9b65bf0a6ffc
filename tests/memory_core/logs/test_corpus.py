import csv
import json

import pytest

from memory_core.events import Snapshot
from memory_core.jsonio import loads
from memory_core.logs import read_log
from memory_core.logs.messages import text_of
from memory_core.offline import analyze
from tests.support.logs import orphans

# The losses, other than compactions, that the logs record.
OTHER_REASONS = {
    "entire-micro-twice.jsonl": ["cleared"] * 2,
    "marshmallow-1867-replay-elided.traj": ["cleared"] * 7,
    "pytest-7571-v1.1-loop.traj": ["stale"] * 15,
}


def test_every_file_gives_its_manifest_row(corpus):
    with (corpus / "manifest.tsv").open() as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if not row["file"].startswith("otlp")]
    for row in rows:
        path = corpus / row["file"]
        sessions = analyze(read_log(path))
        others = [each.reason for session in sessions for each in session.evictions if each.reason != "summary"]
        assert others == OTHER_REASONS.get(path.name, []), path
        assert not any(map(orphans, sessions)), path
        main = sessions[0]
        peak = max(change.turn.tokens for change in main.changes)
        found = [len(main.changes), peak, sum(each.reason == "summary" for each in main.evictions)]
        if row["model_calls"]:
            assert found == [int(row[key]) for key in ("model_calls", "peak_input_tokens", "compactions")], path


@pytest.mark.parametrize(
    ("name", "field", "offset"),
    [("pytest-7571-v1.1-loop.traj", "query", 0), ("marshmallow-1867-replay-elided.traj", "messages", 1)],
)
def test_swe_agent_windows_are_the_recorded_ones(corpus, name, field, offset):
    def words(messages):
        return [(said["role"], text_of(said["content"]), said.get("tool_calls") or None) for said in messages]

    path = corpus / "swe-agent" / name
    turns = [event for event in read_log(path) if isinstance(event, Snapshot)][offset:]
    recorded = [words(step[field]) for step in json.loads(path.read_bytes())["trajectory"][:-1]]
    assert [words(map(loads, turn.window["messages"])) for turn in turns] == recorded
