import json

import pytest
from typer.testing import CliRunner

from dashboard.cli import app
from memory_core.demo import simulate
from memory_core.events import Details, Snapshot
from memory_core.jsonio import dumps
from memory_core.logs import read_log
from memory_core.memory import POLICIES, Memory
from memory_core.memory.entries import Role
from memory_core.memory.policies.registry import resolve_policy
from memory_core.memory.replay import recommend, record, record_log, replay
from memory_core.memory.replay.player import Player
from memory_core.offline import frames
from memory_core.window.tokens import count_text
from tests.support.conversations import assistant, chatter, code, edit, read, tokens, user

FILE = code("aaa", 60)
LINES = FILE.split("\n")


def snapshots(messages, keep=None):
    """A session whose agent keeps everything, or only its last `keep` messages."""
    whole = [user("Go."), *messages, assistant("Done.")]
    ends = [place for place, message in enumerate(whole) if message["role"] == "assistant"]
    windows = (whole[:end][-(keep or end) :] for end in ends)
    return [Snapshot("s", {"messages": [*map(dumps, window)]}, details=Details("gpt-4o")) for window in windows]


def played(messages, policy="fifo", budget=2_500):
    return replay(record_log(snapshots(messages)), policy, budget).replayed


def test_an_edit_of_evicted_lines_misses_once_and_reloads_their_block():
    edits = [*edit("a.py", LINES[3], "x = 1"), *edit("a.py", LINES[9], "y = 2")]
    outcome = played([*read("a.py", FILE), *chatter(5), *edits])
    assert [(miss.turn, miss.path, miss.lines) for miss in outcome.missed] == [(7, "a.py", 1)]
    assert (outcome.misses, outcome.reloaded_tokens) == (1, count_text(FILE))
    assert outcome.peak_tokens <= 2_500


@pytest.mark.parametrize(
    "ending",
    [
        pytest.param(edit("a.py", LINES[3], "x", result="Error: old_string not found"), id="the edit failed"),
        pytest.param(edit("a.py", "never_seen = True", "x"), id="the lines were never seen"),
        pytest.param(edit("a.py", "}\nelse:", "x"), id="the lines are trivial"),
        pytest.param([*read("a.py", f"   4\t{LINES[3]}"), *edit("a.py", LINES[3], "x")], id="they were read again"),
    ],
)
def test_what_is_no_miss(ending):
    assert played([*read("a.py", f"{FILE}\n}}\nelse:"), *chatter(5), *ending]).misses == 0


@pytest.mark.parametrize(
    ("seen", "old"),
    [
        pytest.param(read("a.py", FILE), "aaa3 = compute(", id="part of a line"),
        pytest.param(read("a.py", json.dumps({"content": 'say("hi there")'})), 'say("hi there")', id="inside JSON"),
        pytest.param(edit("a.py", "x", 'say("hi there")'), 'say("hi there")', id="written by the agent"),
    ],
)
def test_lines_are_seen_in_any_wrapping(seen, old):
    assert played([*seen, *edit("a.py", old, "y")]).misses == 0
    assert played([*seen, *chatter(5), *edit("a.py", old, "y")]).misses == 1


def test_a_record_does_not_count_as_seeing():
    messages = [*edit("a.py", "x = 1", "retries = 30"), *chatter(9), *edit("a.py", "retries = 30", "retries = 5")]
    assert played(messages, "summary", 3_000).misses == 1


def test_the_recorded_run_has_misses_of_its_own():
    messages = [*read("a.py", FILE), *chatter(5), *edit("a.py", LINES[3], "x = 1")]
    result = replay(record_log(snapshots(messages, keep=4)), "fifo", 100_000)
    assert (result.recorded.misses, result.replayed.misses) == (1, 0)


def test_with_room_for_everything_a_replay_is_the_recording():
    result = replay(record_log(snapshots(chatter(5))), "fifo", 100_000)
    assert result.replayed == result.recorded
    assert result.recorded.cached_tokens == sum(result.recorded.curve[:-1])


def test_evicting_at_every_turn_costs_more_for_each_token():
    result = replay(record_log(snapshots(chatter(30))), "fifo", 8_000)
    recorded, replayed = result.recorded, result.replayed
    assert replayed.cost / replayed.total_tokens > 1.5 * recorded.cost / recorded.total_tokens


@pytest.mark.parametrize("policy", POLICIES)
def test_replay_gives_the_windows_that_an_agent_would_get(policy):
    messages = [*read("a.py", FILE), *edit("a.py", LINES[3], "x = 1"), *chatter(12)]
    memory, sizes = Memory(3_000, policy), []
    for message in [user("Go."), *messages, assistant("Done.")]:
        if message["role"] == "assistant":
            sizes.append(tokens(memory.window()))
        memory.add(message)
    assert played(messages, policy, 3_000).curve == sizes


@pytest.mark.parametrize("policy", POLICIES)
def test_later_turns_change_nothing_before_them(policy):
    opening = [*read("a.py", FILE), *read("b.py", code("bbb", 60)), *chatter(8)]
    one = played([*opening, *edit("a.py", LINES[3], "x")], policy)
    other = played([*opening, *edit("b.py", code("bbb", 2), "x"), *chatter(2)], policy)
    assert one.curve[:10] == other.curve[:10]


@pytest.fixture(scope="module")
def forgetful():
    return record("demo", (frame for _, frame in frames(simulate("fifo", "demo"))))


def test_it_says_which_evidence_would_have_stayed(forgetful):
    def fates(policy):
        return {finding.kind: finding.fate for finding in replay(forgetful, policy, 32_000).findings}

    assert set(fates("fifo").values()) == {"lost"}
    kinds = ("dropped_constraint", "violated_constraint", "reverted_edit")
    assert all(fates("hybrid")[kind] in ("in_view", "noted") for kind in kinds)


def test_the_recommendation_is_code_that_runs(forgetful):
    advice = recommend(forgetful)
    names = {"system_prompt": "Be brief.", "tools": [], "message": user("Hi.")}
    exec(advice.code, names)
    assert names["request"]["messages"][-1] == user("Hi.")
    assert (advice.policy, advice.budget, advice.misses) == ("hybrid", 32_000, 0)
    assert advice.cost < forgetful.recorded.cost


@pytest.mark.parametrize("log", ["claude-code/packmind-compact.jsonl", "codex/agentv-rereads.jsonl"])
def test_on_a_real_log_hybrid_holds_the_request_and_misses_less(corpus, log):
    recording = record_log(read_log(corpus / log))
    player, request = Player(recording, resolve_policy("hybrid"), 32_000), None
    for beat in recording.beats:
        player.arrive(beat)
        player.act(beat)
        said = [stay.block for stay in beat.arrivals if stay.source == "user" and not stay.block.mark]
        request = said[-1] if said else request
        assert request in [entry.block for entry in player.keeper.history if entry.role is Role.USER]
    assert player.outcome.peak_tokens <= 32_000
    assert player.outcome.misses < replay(recording, "fifo", 32_000).replayed.misses


@pytest.fixture
def log(tmp_path):
    lines = [
        {"type": "snapshot", "session": "[red]s\x1b[2J", "messages": [*map(json.loads, snapshot.window["messages"])]}
        for snapshot in snapshots([*read("a.py", FILE), *chatter(5), *edit("a.py", LINES[3], "x = 1")])
    ]
    path = tmp_path / "log.jsonl"
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def test_the_command_prints_json(log):
    result = CliRunner().invoke(app, ["replay", str(log), "--policy", "fifo", "--budget", "2500", "--json"])
    answer = json.loads(result.stdout)
    assert (answer["recorded"]["misses"], answer["replayed"]["misses"]) == (0, 1)
    assert answer["replayed"]["reloaded_tokens"] == count_text(FILE)
    assert answer["replayed"]["peak_tokens"] <= 2_500 < answer["recorded"]["peak_tokens"]
    assert answer["replayed"]["total_tokens"] < answer["recorded"]["total_tokens"]


def test_the_report_is_plain_text_and_calls_itself_an_estimate(log):
    report = CliRunner().invoke(app, ["replay", str(log), "--policy", "fifo", "--budget", "2500"]).stdout
    assert all(words in report for words in ("[red]s", "turn 7: a.py", "This is an estimate", "Memory(32_000"))
    assert "\x1b[2J" not in report


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("missing.jsonl", [], "No such file"),
        ("log.jsonl", ["--policy", "lru"], "is not one of"),
        ("log.jsonl", ["--budget", "3"], "at turn 1, 6 tokens must stay"),
    ],
)
def test_the_command_names_what_is_wrong(log, name, options, words):
    result = CliRunner().invoke(app, ["replay", str(log.with_name(name)), *options])
    assert result.exit_code == 2
    assert words in result.stderr
