import json
import os
import sys

import pytest

from memory_core.context import doctor
from tests.support.context import http_server
from tests.support.server import LAPSE


def check(root, timeout=60, **entry):
    file = root / ".mcp.json"
    file.write_text(json.dumps({"mcpServers": {"other": {"command": "absent"}, "lapse": entry}}))
    return doctor.check_config(file, timeout)


def lapse_entry(*arguments):
    return {
        "command": LAPSE[0],
        "args": [*LAPSE[1:], "mcp", *arguments],
        "env": {"LAPSE_DATA_DIR": "${LAPSE_DATA_DIR}"},
    }


def test_a_working_entry_passes_each_check(root):
    checks = check(root, **lapse_entry("--allow-write", "."))
    subjects = ["command", "path", "permission", "handshake", "version"]
    assert [(each.subject, each.ok) for each in checks] == [(subject, True) for subject in subjects]


@pytest.mark.parametrize(
    ("entry", "subject", "detail"),
    [
        ({"command": "no-such-lapse"}, "command", "not on PATH"),
        ({"command": "lapse mcp ."}, "command", "in args"),
        ({"command": "./.mcp.json"}, "permission", "not executable"),
        ({"command": "lapse", "args": "mcp ."}, "configuration", "args"),
        ({"command": "${UNSET_PROGRAM}"}, "configuration", "UNSET_PROGRAM"),
        (lapse_entry("missing"), "path", "not a folder"),
        (lapse_entry("--session", "a"), "path", "no folder"),
        (lapse_entry(".", "--http"), "configuration", "remove --http"),
        ({"command": sys.executable, "args": ["-c", "import absent_module"]}, "handshake", "absent_module"),
    ],
)
def test_a_fault_is_named(root, entry, subject, detail):
    *passed, fault = check(root, **entry)
    assert all(each.ok for each in passed)
    assert (fault.subject, fault.ok) == (subject, False)
    assert detail in fault.detail


def test_a_silent_server_times_out(root):
    fault = check(root, timeout=0.3, command=sys.executable, args=["-c", "import sys; sys.stdin.read()"])[-1]
    assert "no answer in 0.3 s" in fault.detail


def test_an_unreadable_root(root, monkeypatch):
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != root and access(path, mode))
    assert check(root, **lapse_entry(str(root)))[-1][1:3] == ("permission", False)


def test_http_token_and_version(root, monkeypatch):
    with http_server(root) as (url, token):
        assert "refused the token" in check(root, url=url)[-1].detail
        monkeypatch.setattr(doctor, "version", lambda _: "99")
        checks = check(root, url=url, headers={"Authorization": f"Bearer {token}"})
    assert [(each.subject, each.ok) for each in checks] == [("handshake", True), ("version", False)]


@pytest.mark.parametrize(("name", "text"), [("a.json", "{,"), ("a.json", "[]"), ("a.toml", "[x"), ("missing", None)])
def test_a_bad_file_is_a_fault_too(root, name, text):
    if text:
        (root / name).write_text(text)
    assert [each[1:3] for each in doctor.check_config(root / name)] == [("configuration", False)]
