import json
import subprocess

import pytest
from typer.testing import CliRunner

from dashboard.cli import app
from memory_core.hook import settings
from memory_core.hook.answer import MAX_CHARS, answer

RULE = "Do not change the database schema."
BOUNDARY = {"type": "system", "subtype": "compact_boundary"}
HOOK_OUTPUT = {"type": "attachment", "attachment": {"type": "hook_additional_context", "hookEvent": "SessionStart"}}


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def assistant(content):
    return {"type": "assistant", "message": {"role": "assistant", "content": content}}


def summary(text):
    return user(text, isCompactSummary=True)


def edit(path):
    change = {"file_path": path, "old_string": "timeout = 30", "new_string": "timeout = 60"}
    call = {"type": "tool_use", "id": path, "name": "Edit", "input": change}
    return [assistant([call]), user([{"type": "tool_result", "tool_use_id": path, "content": "Updated."}])]


WORK = [user(f"Rename the API. {RULE}"), assistant("I will."), *edit("config.py")]


def event(file, lines, tail="", **fields):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(line) + "\n" for line in lines) + tail)
    return json.dumps({"hook_event_name": "SessionStart", "source": "compact", "transcript_path": str(file), **fields})


def reminded(hook_input):
    output = answer(hook_input.encode())
    return json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""


@pytest.mark.parametrize(
    ("logged", "tail"),
    [
        ([], ""),
        ([], '{"type": "system", "subt'),
        ([BOUNDARY], ""),
        ([BOUNDARY, summary("The API is being renamed.")], ""),
        ([BOUNDARY, summary(RULE), assistant("Going on.")], ""),
        ([BOUNDARY, summary(RULE), HOOK_OUTPUT], ""),
    ],
)
def test_the_reminders_are_right_however_far_the_log_has_got(tmp_path, logged, tail):
    text = reminded(event(tmp_path / "log.jsonl", WORK + logged, tail))
    assert RULE in text
    assert "config.py" in text


def test_what_the_summary_kept_is_not_repeated(tmp_path):
    assert RULE not in reminded(event(tmp_path / "log.jsonl", [*WORK, BOUNDARY, summary(f"The user said: {RULE}")]))


def test_a_rule_that_no_model_call_has_seen_yet(tmp_path):
    assert "Never push to main." in reminded(event(tmp_path / "log.jsonl", [*WORK, user("Never push to main.")]))


def test_a_subagent_gets_its_own_reminders(tmp_path):
    own = [user("Never push to main."), assistant("I will not.")]
    event(tmp_path / "log/subagents/agent-a1.jsonl", [{**line, "isSidechain": True, "agentId": "a1"} for line in own])
    text = reminded(event(tmp_path / "log.jsonl", WORK, agent_id="a1"))
    assert "Never push to main." in text
    assert RULE not in text


def test_rules_come_first_within_the_size_limit(tmp_path):
    edits = [line for n in range(300) for line in edit(f"internationalization/implementation/{'documentation' * 9}{n}")]
    text = reminded(event(tmp_path / "log.jsonl", WORK + edits))
    assert RULE in text
    assert MAX_CHARS / 2 < len(text) <= MAX_CHARS


def test_other_starts_get_nothing(tmp_path):
    assert reminded(event(tmp_path / "log.jsonl", WORK, source="startup")) == ""


@pytest.mark.parametrize("hook_input", ["", "{", "{}", '{"transcript_path": "missing"}'])
def test_a_failure_never_blocks_the_agent(hook_input):
    result = CliRunner().invoke(app, ["hook", "run"], input=hook_input)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "no reminders" in result.stderr


def test_the_installed_command_runs_in_a_shell(tmp_path):
    settings.install(settings.user_settings())
    (group,) = json.loads(settings.user_settings().read_text())["hooks"]["SessionStart"]
    hook_input = event(tmp_path / "log.jsonl", WORK)
    output = subprocess.check_output(
        group["hooks"][0]["command"], shell=True, input=hook_input, text=True, cwd=tmp_path
    )
    assert json.loads(output)["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    assert RULE in output
