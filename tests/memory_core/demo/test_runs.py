from typing import NamedTuple

from memory_core.demo import SETUPS, shop, simulate
from memory_core.events import Snapshot
from memory_core.memory import Fifo
from memory_core.offline import analyze

SYMPTOMS = {"reverted_edit", "violated_constraint", "repeated_call"}


class Run(NamedTuple):
    events: list
    findings: list
    peak: int


def run(setup, root):
    events = list(simulate(setup, setup, root=root))
    (session,) = analyze(events)
    assert not session.analysis.failures
    return Run(events, session.findings, max(change.turn.tokens for change in session.changes))


def migrations(root):
    return len(list((root / shop.MIGRATIONS).iterdir()))


def is_refactored(root):
    controllers = [(root / shop.controller_path(resource.name)).read_text() for resource in shop.RESOURCES]
    return len(controllers) == 18 and all("ApiResponse<" in c and "ResponseEntity" not in c for c in controllers)


def test_fifo_shows_all_three_symptoms_and_hybrid_none_at_under_30_percent_of_the_peak(tmp_path):
    fifo, hybrid = run("fifo", tmp_path / "fifo"), run("hybrid", tmp_path / "hybrid")
    assert {finding.kind for finding in fifo.findings if finding.cause} >= SYMPTOMS
    assert len(fifo.findings) < 15
    assert not [finding.kind for finding in hybrid.findings if finding.cause or finding.kind in SYMPTOMS]
    assert hybrid.peak <= 0.3 * fifo.peak
    assert is_refactored(tmp_path / "fifo")
    assert is_refactored(tmp_path / "hybrid")
    assert (migrations(tmp_path / "fifo"), migrations(tmp_path / "hybrid")) == (19, 18)
    for event in (*fifo.events, *hybrid.events):
        assert not isinstance(event, Snapshot) or ("simulated" in event.tags and "simulated" in event.title)


def test_the_symptoms_come_from_the_window_and_not_from_the_script(tmp_path, monkeypatch):
    monkeypatch.setitem(SETUPS, "roomy", SETUPS["fifo"]._replace(budget=1_000_000))
    assert not SYMPTOMS & {finding.kind for finding in run("roomy", tmp_path).findings}
    assert migrations(tmp_path) == 18


def test_the_cure_comes_from_the_policy_and_not_from_the_server(tmp_path, monkeypatch):
    monkeypatch.setitem(SETUPS, "served", SETUPS["hybrid"]._replace(policy=Fifo(0.5), budget=112_000))
    assert "violated_constraint" in {finding.kind for finding in run("served", tmp_path).findings}
