import pytest

from memory_core.actions import Hunk, Interpreter, describe, validate_tools
from memory_core.actions.model import END
from memory_core.errors import BadInput

ENVELOPE = "*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch"
BLOCKS = "------- SEARCH\nx = 1\n=======\nx = 2\n+++++++ REPLACE"
SCRIPT = f"const patch = {ENVELOPE!r}; // don't\ntext(await tools.apply_patch(patch));"


def actions(name, arguments, tools=None):
    interpreter = Interpreter(tools)
    interpreter.set_cwd("/src/shop")
    return interpreter.actions(name, arguments)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Edit", {"file_path": "/src/shop/a.py", "old_string": "x = 1", "new_string": "x = 2"}),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"old_string": "x = 1", "new_string": "x = 2"}]}),
        ("edit", {"filePath": "./a.py", "oldString": "x = 1", "newString": "x = 2"}),
        ("replace", {"file_path": "a.py", "old_string": "x = 1", "new_string": "x = 2", "instruction": "Raise it"}),
        ("str_replace_editor", {"command": "str_replace", "path": "a.py", "old_str": "x = 1", "new_str": "x = 2"}),
        ("mcp__files__edit_file", {"path": "a.py", "edits": [{"oldText": "x = 1", "newText": "x = 2"}]}),
        ("modifySource", {"file": "a.py", "find": "x = 1", "replacement": "x = 2"}),
        ("replace_in_file", {"path": "a.py", "diff": BLOCKS}),
        ("apply_patch", {"input": ENVELOPE}),
        ("exec", {"input": SCRIPT}),
        ("shell", {"command": ["apply_patch", ENVELOPE]}),
        ("exec_command", {"cmd": f"apply_patch <<'EOF'\n{ENVELOPE}\nEOF", "workdir": "/src/shop"}),
        ("bash", {"command": "str_replace_editor str_replace a.py --old_str 'x = 1' --new_str 'x = 2'"}),
        ("bash", {"command": "patch -p1 <<EOF\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\nEOF"}),
        ("bash", {"command": "git apply -R <<EOF\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 2\n+x = 1\nEOF"}),
        ("bash_command", {"keystrokes": "sed -i '4s/x = 1/x = 2/' a.py\n"}),
    ],
)
def test_every_agents_edit_is_the_same_action(name, arguments):
    (action,) = actions(name, arguments)
    assert (action.verb, action.path, action.hunks) == ("edit", "a.py", (Hunk("x = 1", "x = 2"),))


@pytest.mark.parametrize(
    ("name", "arguments", "lines"),
    [
        ("Read", {"file_path": "a.py", "offset": 10, "limit": 5}, (10, 14)),
        ("read", {"filePath": "a.py", "offset": "10"}, (10, END)),
        ("read_file", {"path": "a.py", "start_line": 10, "end_line": 14}, (10, 14)),
        ("file_editor", {"command": "view", "path": "a.py", "view_range": [10, -1]}, (10, END)),
        ("exec", {"input": "await tools.exec_command({cmd: `sed -n '3,4p' a.py`, yield_time_ms: 5})"}, (3, 4)),
        ("execute_bash", {"command": "open a.py"}, None),
    ],
)
def test_reads_and_their_lines(name, arguments, lines):
    (action,) = actions(name, arguments)
    assert (action.verb, action.path, action.lines) == ("read", "a.py", lines)


@pytest.mark.parametrize(
    ("name", "arguments", "effect"),
    [
        ("search_issues", {}, "fetch"),
        ("mcp__github__create_issue", {}, "side_effect"),
        ("http_request", {"method": "post"}, "side_effect"),
        ("getJobStatus", {}, "poll"),
        ("run_tests", {}, "run"),
        ("TodoWrite", {}, "none"),
        ("send_message", {"target": "reviewer", "message": "Done?"}, "none"),
        ("exec", {"input": "text(ALL_TOOLS.filter(x => /git/.test(x.name)))"}, "run"),
    ],
)
def test_other_tools_are_judged_by_name(name, arguments, effect):
    assert [(action.verb, action.effect) for action in actions(name, arguments)] == [("other", effect)]


def test_swe_agents_line_edit_acts_on_the_open_file():
    interpreter = Interpreter()
    interpreter.actions("bash", {"command": "open pkg/a.py 40"})
    (action,) = interpreter.actions("bash", {"command": "edit 3:4\nif (x > 2):\nend_of_edit"})
    assert (action.path, action.lines, action.hunks) == ("pkg/a.py", (3, 4), (Hunk("", "if (x > 2):"),))


@pytest.mark.parametrize(
    "spellings",
    [
        ("/repo/src/a.py", "src/a.py", "./src/../src/a.py"),
        ("/home/kim/shop/src/a.py", "src/a.py", "/home/kim/shop/src/a.py"),
        ("src/a.py", "/home/kim/shop/src/a.py"),
        ("C:\\work\\shop\\src\\a.py", "src\\a.py", "c:/work/shop/src/a.py"),
    ],
)
def test_one_file_has_one_name_without_a_known_folder(spellings):
    assert len(set(map(Interpreter().name, spellings))) == 1


def test_files_with_the_same_name_stay_apart():
    spellings = ("/repo/docs/README.md", "README.md", "/tmp/README.md", "../README.md")
    assert len(set(map(Interpreter().name, spellings))) == 4


def test_names_stay_the_same_when_the_agent_moves():
    interpreter = Interpreter()
    interpreter.set_cwd("/src/shop")
    interpreter.set_cwd("/src/shop/web")
    assert interpreter.name("a.ts") == interpreter.name("/src/shop/web/a.ts") == "web/a.ts"


def test_a_projects_own_tool_wins_over_the_table():
    (action,) = actions("Task", {"job": "cat a.py"}, {"Task": {"action": "shell", "command": "job"}})
    assert (action.verb, action.path) == ("read", "a.py")


@pytest.mark.parametrize(
    ("tools", "field"),
    [([], "tools"), ({"x": {"action": "fly"}}, "tools.x.action"), ({"x": {"action": "read", "pth": "p"}}, "tools.x")],
)
def test_a_bad_tool_is_refused_by_name(tools, field):
    with pytest.raises(BadInput) as refusal:
        validate_tools(tools)
    assert refusal.value.field == field


def test_a_label_is_one_short_line():
    arguments = {"command": "cd web && npm test -- " + "x\n" * 500}
    label = describe("bash", arguments, actions("bash", arguments))
    assert label.startswith("npm test") and len(label) <= 120 and "\n" not in label
