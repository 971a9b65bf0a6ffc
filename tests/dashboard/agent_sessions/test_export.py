import json
import shutil
import subprocess

from tests.support.server import Api, Server
from tests.support.services import ON_POSTGRES, database_settings
from tests.support.windows import SYSTEM, call, lines, read, user

SECRET = "ghp_" + "Zq81" * 4 + "kT5vB2nM9xW3yL7pR6dH"
RULE, FILE = user("Tidy up. Never run git push."), read("a", ".env", f"GITHUB_TOKEN={SECRET}\n")
EVENTS = [
    {"type": "rules", "files": [{"path": "CLAUDE.md", "text": "Do not touch package.json."}]},
    {
        "type": "snapshot",
        "id": "first",
        "system": f"Token: {SECRET}",
        "messages": [RULE],
        "tags": ["a"],
        "cwd": "/repo",
    },
    {"type": "snapshot", "messages": [SYSTEM, RULE, *FILE], "model": "gpt-4o", "usage": {"prompt_tokens": 90}},
    {"type": "eviction", "turn": 3, "reason": "weighted", "messages": [RULE]},
    {"type": "snapshot", "messages": [SYSTEM, *FILE], "response": call("b", "run_command", command="git push")},
]


def everything(api):
    lists = {path: api.items("run", path) for path in ("turns", "evictions", "findings", "rules")}
    for finding in lists["findings"]:
        del finding["url"]
    session = {name: value for name, value in api.read("run").items() if name not in ("id", "url")}
    return session, lists, [api.read("run", f"turns/{turn}/snapshot") for turn in (1, 2, 3)]


def test_an_export_imports_whole(server, project, project_api, tmp_path):
    project_api.post("batch", content=lines(*({"session": "run"} | event for event in EVENTS))).raise_for_status()
    exported = tmp_path / "export.jsonl"
    server.run("export", "--project", project.name, "-o", exported)
    assert SECRET not in exported.read_text()
    assert [json.loads(line)["type"] for line in exported.read_text().splitlines()] == [e["type"] for e in EVENTS]
    with Server(tmp_path / "other", **database_settings()) as other:
        other.run("import", exported)
        assert everything(other.api) == everything(project_api)
    assert server.run("export", "--project", project.name, "-o", exported, check=False).returncode == 2


def test_a_backup_taken_while_serving_opens_as_a_data_folder(server, project_api, tmp_path):
    project_api.post("snapshots", json={"session": "run", "messages": [RULE]}).raise_for_status()
    copy = tmp_path / "copy"
    server.run("backup", copy)
    assert copy.stat().st_mode & 0o077 == 0
    assert server.run("backup", copy, check=False).returncode == 2
    settings = database_settings()
    if ON_POSTGRES:
        subprocess.run(["pg_restore", "--dbname", settings["LAPSE_DATABASE_URL"], copy], check=True)
    else:
        (tmp_path / "restored" / "data").mkdir(parents=True)
        shutil.copy(copy, tmp_path / "restored" / "data" / "lapse.sqlite3")
    with Server(tmp_path / "restored", **settings) as restored:
        assert Api(restored.url, project_api.key).read("run", "turns/1/snapshot")["messages"] == [RULE]
