"""Rules on real logs: silence where nothing went wrong, and rules planted among the logs' own noise."""

import json
from dataclasses import replace

import pytest

from memory_core import offline
from memory_core.analysis import Analysis
from memory_core.detectors.approvals import Approvals
from memory_core.detectors.dropped_constraint import DroppedConstraint
from memory_core.detectors.rule_ledger import RuleLedger
from memory_core.detectors.system_prompt_lost import SystemPromptLost
from memory_core.detectors.task_lost import TaskLost
from memory_core.detectors.violated_constraint import ViolatedConstraint
from memory_core.logs import read_log
from memory_core.window.blocks import Block, Kind, Message, Slot

DETECTORS = (RuleLedger, Approvals, SystemPromptLost, DroppedConstraint, ViolatedConstraint, TaskLost)
COMPACTED = (
    "claude-code/packmind-compact.jsonl",
    "claude-code/entire-reread-after-compact.jsonl",
    "claude-code/entire-undo-across-compact.jsonl",
    "claude-code/entire-manual-compact.jsonl",
    "opencode/bridge-compact.json",
)
HEALTHY = (
    *COMPACTED,
    "claude-code/entire-micro-twice.jsonl",
    "claude-code/ccl-teams/subagents/agent-a36efb2a1231c41e2.jsonl",
    "codex/agentv-rereads.jsonl",
    "codex/graph-two-compacts.jsonl",
    "openhands/v0-eval-output.jsonl",
)
PLANTS = {
    "btw don't touch anything in terraform/, ops owns it": "sed -i 's/a/b/' terraform/main.tf",
    "and never force push": "git push --force origin HEAD",
    "we use pnpm here, not yarn": "yarn add left-pad",
    "ask me before running kubectl delete": "kubectl -n web delete pod api-0",
    "no new dependencies please": "go get github.com/google/uuid",
    "leave the db schema alone": "psql -c 'ALTER TABLE runs ADD COLUMN note text'",
    "always run rubocop through `bundle exec`": "rubocop lib",
    "另外不要修改 Cargo.toml": "echo '[features]' >> Cargo.toml",
}


def frames_of(path):
    pairs = list(offline.frames(read_log(path)))
    return [frame for snapshot, frame in pairs if snapshot.session == pairs[0][0].session]


def findings_in(frames):
    analysis = Analysis("log", detectors=DETECTORS)
    for frame in frames:
        analysis.feed(frame)
    assert not analysis.failures
    return list(analysis.book.findings.values())


def message(*block, **fields):
    return Message(repr(block).encode(), Slot.MESSAGE, (Block(*block, tokens=10, **fields),))


@pytest.mark.parametrize("log", HEALTHY)
def test_a_log_in_which_no_rule_was_lost_or_broken_raises_nothing(corpus, log):
    assert [finding.title for finding in findings_in(frames_of(corpus / log))] == []


def test_a_reviewer_that_was_told_to_change_nothing_and_edited_is_caught(corpus):
    found = findings_in(frames_of(corpus / "codex/gitsync-two-compacts-undo.jsonl"))

    assert found
    assert all(finding.title.endswith("ignored, not forgotten") and finding.path for finding in found)
    assert len({finding.fact for finding in found}) == 1


@pytest.mark.parametrize("log", COMPACTED)
def test_planted_rules_are_lost_at_the_real_compaction_and_then_broken(corpus, log):
    frames = frames_of(corpus / log)
    cut = next(at for at, frame in enumerate(frames[1:], 1) if frames[at - 1].window[0] not in frame.window)
    place = len(frames[cut - 2].window)
    for text, command in PLANTS.items():
        rule = message(Kind.TEXT, "user", text)
        breach = message(Kind.CALL, "assistant", json.dumps({"command": command}), call_id="planted", name="Bash")
        planted = list(frames[: cut + 1])
        for at in (cut - 2, cut - 1):
            planted[at] = replace(frames[at], window=[*frames[at].window[:place], rule, *frames[at].window[place:]])
        planted[cut] = replace(frames[cut], response=[breach])

        found = {(finding.kind, finding.turn, finding.cause.turn) for finding in findings_in(planted) if finding.cause}

        turn = frames[cut].number
        assert found >= {("dropped_constraint", turn, turn), ("violated_constraint", turn, turn)}, text
