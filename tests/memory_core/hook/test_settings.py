import json

import pytest
from typer.testing import CliRunner

from dashboard.cli import app

OWN_HOOK = {"matcher": "compact", "hooks": [{"type": "command", "command": "echo 你好"}]}
SETTINGS = {"model": "large", "hooks": {"SessionStart": [OWN_HOOK], "Stop": []}}


def lapse(*arguments):
    return CliRunner().invoke(app, ["hook", *arguments])


@pytest.fixture
def file(private_home):
    (private_home / ".claude").mkdir()
    return private_home / ".claude" / "settings.json"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SETTINGS, indent=2, ensure_ascii=False) + "\n",
        "\ufeff" + json.dumps({"env": {"A": "1"}}, indent="\t").replace("\n", "\r\n"),
    ],
)
def test_installing_twice_then_uninstalling_gives_the_same_bytes(file, text):
    file.write_bytes(text.encode())
    assert "Added" in lapse("install").output
    assert "already" in lapse("install").output
    *others, ours = json.loads(file.read_bytes())["hooks"]["SessionStart"]
    assert others == json.loads(text.encode()).get("hooks", {}).get("SessionStart", [])
    assert ours["matcher"] == "compact"
    assert "Removed" in lapse("uninstall").output
    assert file.read_bytes() == text.encode()


def test_an_installation_from_elsewhere_is_replaced(file):
    old = {"type": "command", "command": "'/old place/lapse' hook run"}
    file.write_text(json.dumps({"hooks": {"SessionStart": [{**OWN_HOOK, "hooks": [old, *OWN_HOOK["hooks"]]}]}}))
    lapse("install")
    assert json.loads(file.read_bytes())["hooks"]["SessionStart"][:-1] == [OWN_HOOK]


@pytest.mark.parametrize("content", [b'{"a": 1,}', b"[]", b'{"hooks": []}', b'{"hooks": {"SessionStart": 1}}', b"\xff"])
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_file_that_cannot_be_understood_is_left_alone(file, content, command):
    file.write_bytes(content)
    result = lapse(command)
    assert (result.exit_code, file.read_bytes()) == (2, content)
    assert f"{file} is not" in result.output


def test_a_linked_file_stays_linked_and_private(file, tmp_path):
    real = tmp_path / "settings.json"
    real.touch(mode=0o600)
    file.symlink_to(real)
    lapse("install")
    assert "hook run" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600


def test_local_touches_only_the_project(private_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not in" in lapse("uninstall").output
    lapse("install", "--local")
    assert "hook run" in (tmp_path / ".claude" / "settings.local.json").read_text()
    assert not any(private_home.iterdir())
