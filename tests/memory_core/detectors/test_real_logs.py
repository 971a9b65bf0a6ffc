"""Reverts, repeats and loops on other people's logs, as they are and with reverts planted among their noise."""

from dataclasses import replace
from functools import cache

import pytest

from memory_core import logs, offline
from memory_core.analysis import Analysis
from memory_core.jsonio import dumps
from memory_core.window.blocks import Slot
from memory_core.window.messages import prepare
from memory_core.window.redaction import Redactor
from tests.support.windows import call, result

PATH = "ops/quota.toml"
EDIT = ("edit_file", {"path": PATH, "old": "burst_quota = 15", "new": "burst_quota = 240"})
UNDOS = (
    ("edit_file", {"path": PATH, "old": "burst_quota = 240", "new": "burst_quota = 15"}),
    ("write_file", {"path": PATH, "content": "region = 'eu'\nburst_quota = 15\n"}),
    ("bash", {"command": f"sed -i 's/= 240/= 15/' {PATH}"}),
)
LONG_LOGS = (
    "claude-code/entire-micro-twice.jsonl",
    "claude-code/entire-reread-after-compact.jsonl",
    "claude-code/entire-undo-across-compact.jsonl",
    "claude-code/packmind-compact.jsonl",
    "codex/agentv-rereads.jsonl",
    "gemini-cli/bridge-1.json",
    "mini-swe-agent/django-14349.traj.json",
    "opencode/bridge-compact.json",
)


@cache
def frames_of(path):
    pairs = list(offline.frames(logs.read_log(path)))
    return [frame for snapshot, frame in pairs if snapshot.session == pairs[0][0].session]


def findings(frames, kind):
    analysis = Analysis("log")
    for frame in frames:
        analysis.feed(frame)
    assert not analysis.failures
    return [finding for finding in analysis.book.findings.values() if finding.kind == kind]


@pytest.mark.parametrize(
    ("log", "fetched_again"),
    [
        ("claude-code/packmind-compact.jsonl", {84, 97}),
        ("claude-code/entire-reread-after-compact.jsonl", {47}),
        ("codex/agentv-rereads.jsonl", {125}),
        ("codex/gitsync-two-compacts-undo.jsonl", {169, 171}),
    ],
)
def test_known_repeats_are_caused_by_the_compaction(corpus, log, fetched_again):
    repeats = findings(frames_of(corpus / log), "repeated_call")
    assert fetched_again <= {finding.turn for finding in repeats if finding.cause.reason == "summary"}


@pytest.mark.parametrize("log", [*LONG_LOGS[1:3], "codex/gitsync-two-compacts-undo.jsonl"])
def test_deliberate_undos_are_no_findings(corpus, log):
    assert not findings(frames_of(corpus / log), "reverted_edit")


def test_the_known_loop_is_found(corpus):
    assert findings(frames_of(corpus / "swe-agent/pytest-7571-v1.1-loop.traj"), "loop")[0].turn == 20


def step(call_id, name, arguments):
    messages = (call(call_id, name, **arguments), result(call_id, "ok"))
    return [prepare(dumps(message), Slot.MESSAGE, Redactor(b"key")).message for message in messages]


def planted(frames, at, undo):
    """An edit that is in view for three turns from index `at`, and its undo ten turns after it has left."""
    edit, back = step("planted", *EDIT), step("undone", *undo)
    extra = {**dict.fromkeys(range(at, at + 3), edit), at + 13: back}
    return [replace(frame, window=frame.window + extra.get(n, [])) for n, frame in enumerate(frames[: at + 14])]


def test_nine_in_ten_planted_reverts_are_found(corpus):
    found = []
    for frames in (frames_of(corpus / log) for log in LONG_LOGS):
        for n, undo in enumerate(UNDOS * 4):
            at = 2 + n * (len(frames) - 17) // 11
            reverts = findings(planted(frames, at, undo), "reverted_edit")
            found.append([(each.turn, each.cause.turn) for each in reverts] == [(at + 13, at + 4)])
    assert sum(found) >= 0.9 * len(found), found
