import json

import pytest
from typer.testing import CliRunner

from dashboard.cli import app
from tests.support import log_samples
from tests.support.logs import ClaudeLog, jsonl


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], env={"COLUMNS": "200"})


def saved(path, log):
    path.write_bytes(jsonl(log))
    return path


def pushing(prompt):
    log = ClaudeLog()
    log.user(prompt)
    log.reply("Working.")
    log.compact("The cart is being fixed.")
    log.reply({"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "git push origin main"}})
    log.result("t", "done")
    log.reply("Pushed.")
    return log


@pytest.fixture
def broken_rule(tmp_path):
    return saved(tmp_path / "run.jsonl", pushing("Fix the cart. Never run git push."))


def test_the_report_tells_each_finding_under_its_eviction(broken_rule):
    result = check(broken_rule)
    assert result.exit_code == 0
    order = ["3 turns", "At the peak", "Turn 2: compaction", "[violated_constraint]", "git push origin", "remedy"]
    rest = result.stdout
    for words in order:
        assert words in rest
        rest = rest.partition(words)[2]
    assert "1 session, 3 turns, 1 eviction. Findings:" in rest


def test_json_has_the_items_of_the_reading_api(broken_rule):
    (session,) = json.loads(check(broken_rule, "--json").stdout)["sessions"]
    assert [sum(turn["by_source"].values()) for turn in session["turns"]] == [1000] * 3
    assert [(each["turn"], each["reason"], each["reported"]) for each in session["evictions"]] == [(2, "summary", True)]
    violation = next(each for each in session["findings"] if each["kind"] == "violated_constraint")
    assert violation["cause"] == {"turn": 2, "reason": "summary"}


def test_fail_on_and_rules(tmp_path):
    log = saved(tmp_path / "run.jsonl", pushing("Fix the cart."))
    (rules := tmp_path / "CLAUDE.md").write_text("- Never run git push.\n")
    assert check(log, "--fail-on", "info").exit_code == 0
    assert check(log, "--rules", rules).exit_code == 0
    assert check(log, "--rules", rules, "--fail-on", "info").exit_code == 1
    assert check(log, "--rules", tmp_path / "gone.md").exit_code == 2


def test_a_bad_file_in_a_folder_is_reported_and_stops_nothing(tmp_path):
    (tmp_path / "a.json").write_text("{broken")
    saved(tmp_path / "b.jsonl", log_samples.codex())
    result = check(tmp_path, "--json")
    assert (result.exit_code, [each["name"] for each in json.loads(result.stdout)["sessions"]]) == (2, ["c1"])
    assert "a.json: line 1 is not valid" in result.stderr


def test_a_missing_file_and_an_empty_folder_exit_with_2(tmp_path):
    for path, cause in ((tmp_path / "gone.jsonl", "No such file"), (tmp_path, "No logs")):
        result = check(path)
        assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)


def test_log_text_is_never_markup_an_escape_or_a_secret(tmp_path):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    log = pushing(f"[/bold] :smile: \x1b]0;x\x07\x9b2J\u202e {token} Never run git push.")
    output = check(saved(tmp_path / "[red]\x1b[2J.jsonl", log)).stdout
    assert "[/bold] :smile:" in output
    assert "[red]" in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert token[:12] not in output
