import csv
import subprocess
import uuid

import pytest
from typer.testing import CliRunner

from dashboard.cli import app
from memory_core.logs import read_log
from tests.support.fake_models import Relay
from tests.support.logs import ClaudeLog, jsonl
from tests.support.server import LAPSE


@pytest.fixture
def run(server, project_api):
    def invoke(*arguments, **environment):
        environment = {"LAPSE_URL": server.url, "LAPSE_KEY": project_api.key} | environment
        return CliRunner().invoke(app, ["import", *map(str, arguments)], env=environment)

    return invoke


def write_log(path, *texts, session="s1"):
    log = ClaudeLog()
    for text in texts:
        log.user(text, sessionId=session)
        log.reply(f"About {text}", sessionId=session)
    path.write_bytes(jsonl(log))
    return path


def test_importing_again_adds_only_what_is_new(run, tmp_path, project_api):
    log = write_log(tmp_path / "run.jsonl", "one", "two")
    first = run(log)
    assert first.exit_code == 0
    assert f"/sessions/{project_api.read('s1')['id']}  s1: 2 new turns" in first.stdout
    assert "Nothing new. The server already had 2 turns." in run(log).stdout
    assert "s1: 1 new turn, 2 already there" in run(write_log(log, "one", "two", "three")).stdout
    assert project_api.read("s1")["turns"] == 3


def test_a_bad_file_is_reported_and_stops_nothing(run, tmp_path, project_api):
    (tmp_path / "a.jsonl").write_text("no JSON\n")
    write_log(tmp_path / "b.jsonl", "one")
    in_folder, named = run(tmp_path), run(tmp_path / "missing.jsonl", tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert (in_folder.exit_code, named.exit_code) == (0, 2)
    assert "a.jsonl: skipped" in in_folder.stderr
    assert "missing.jsonl: No such file" in named.stderr
    assert "2 files failed" in named.stdout
    assert project_api.read("s1")["turns"] == 1


def test_another_run_under_the_same_name_is_refused_and_corrupts_nothing(run, tmp_path, project_api):
    run(write_log(tmp_path / "a.jsonl", "one"))
    result = run(write_log(tmp_path / "b.jsonl", "other", "two"))
    assert result.exit_code == 2
    assert "another run named 's1'" in result.stderr
    assert project_api.read("s1")["turns"] == 1


def test_rules_go_ahead_of_the_turns(run, server, tmp_path):
    (rules := tmp_path / "RULES.md").write_text("Never push.")
    with Relay(server.url) as relay:
        assert run(write_log(tmp_path / "run.jsonl", "one"), "--rules", rules, LAPSE_URL=relay.url).exit_code == 0
    assert [line.get("files") for line in relay.lines] == [[{"path": "RULES.md", "text": "Never push."}], None]


def test_a_busy_server_is_waited_for_and_a_missing_one_is_named(run, server, tmp_path):
    log = write_log(tmp_path / "run.jsonl", "one")
    with Relay(server.url) as relay:
        relay.faults = [(503, {})]
        assert run(log, LAPSE_URL=relay.url).exit_code == 0
        relay.down = True
        results = [run(log, LAPSE_URL=relay.url), run(log, LAPSE_URL=None, LAPSE_KEY=None)]
    for result in results:
        assert result.exit_code == 2
        assert "Start one with `lapse serve`" in result.stderr


def test_nothing_is_read_unless_asked(run):
    result = run()
    assert result.exit_code == 2
    assert "name a log file" in result.stderr


def test_a_sessions_name_cannot_steer_the_terminal(run, tmp_path):
    output = run(write_log(tmp_path / "run.jsonl", "one", session="[red]a\x1b[2J")).stdout
    assert "[red]a" in output
    assert "\x1b" not in output


def test_watching_prints_a_link_with_no_settings(server, tmp_path):
    session = uuid.uuid4().hex
    write_log(tmp_path / "run.jsonl", "one", session=session)
    with subprocess.Popen(
        [*LAPSE, "import", "--watch", tmp_path], env=server.env, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert f"{session}: 1 new turn" in process.stdout.readline()
        finally:
            process.terminate()


def test_real_logs_arrive_with_their_manifests_figures(run, corpus, project_api):
    with (corpus / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = {row["file"]: row for row in csv.DictReader(manifest, delimiter="\t")}
    for file in ("claude-code/packmind-compact.jsonl", "codex/agentv-rereads.jsonl"):
        assert run(corpus / file).exit_code == 0
        session = project_api.read(next(read_log(corpus / file)).session)
        assert [str(session["turns"]), str(session["peak_tokens"])] == [
            rows[file]["model_calls"],
            rows[file]["peak_input_tokens"],
        ]
