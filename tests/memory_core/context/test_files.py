import os
import re
import stat

import pytest

from memory_core.window.redaction import PLACEHOLDER
from tests.support.context import Refused, in_process, put

TEN_LINES = "".join(f"line {number}\n" for number in range(1, 11))
PASSWORD, OTHER = "hunter" + "2222", "tr0ub4" + "dor33"
SETTINGS = f"DB_PASSWORD={PASSWORD}\nDEBUG=1\nAPI_SECRET={OTHER}\n"


def test_a_version_survives_a_restart_and_follows_content_alone(root):
    put(root, {"a": "one"})
    with in_process(root) as agent:
        version = agent.read("a")["version"]
    with in_process(root) as agent:
        put(root, {"a": "two"})
        assert agent.read("a", known_version=version)["content"] == "two"
        put(root, {"a": "one"})
        assert agent.read("a", known_version=version) == "CACHE_HIT"


def test_a_cache_hit_needs_the_lines_that_were_seen(root, agent):
    put(root, {"a": TEN_LINES})
    part = agent.read("a", start_line=3, end_line=5)
    assert (part["content"], part["total_lines"]) == ("line 3\nline 4\nline 5\n", 10)
    assert agent.read("a", known_version=part["version"], start_line=4, end_line=5) == "CACHE_HIT"
    assert agent.read("a", known_version=part["version"], start_line=5, end_line=6)["content"] == "line 5\nline 6\n"
    whole = agent.read("a", known_version=part["version"])
    assert whole["content"] == TEN_LINES
    assert agent.read("a", known_version=whole["version"], start_line=9, end_line=99) == "CACHE_HIT"


def test_a_version_comes_only_with_its_content(root, agent):
    put(root, {"a.py": "def alpha(): ...\n"})
    version = agent.read("a.py")["version"]
    with pytest.raises(Refused) as stale:
        agent.write("a.py", "", "0" * 16)
    answers = [
        agent.text("search_files", keyword="alpha"),
        agent.text("prefetch", task="alpha"),
        agent.resource("files"),
    ]
    assert version not in f"{answers} {stale.value}"
    assert agent.read("a.py", known_version=version[:6]) != "CACHE_HIT"


def test_the_version_of_some_lines_lets_only_those_be_written(root, agent):
    put(root, {"a": TEN_LINES})
    version = agent.read("a", start_line=3, end_line=5)["version"]
    with pytest.raises(Refused, match="only some lines"):
        agent.write("a", "three\n", version)
    version = agent.write("a", "three", version, start_line=3, end_line=4)["version"]
    assert (root / "a").read_text() == TEN_LINES.replace("line 3\nline 4", "three")
    assert agent.read("a", known_version=version, start_line=3, end_line=4) == "CACHE_HIT"
    assert agent.read("a", known_version=version, start_line=3, end_line=5) != "CACHE_HIT"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\r\nb\r\n", b"a\r\nb\r\nc\r\n"),
        (b"\xef\xbb\xbfa\nb\n", b"\xef\xbb\xbfa\nb\nc\n"),
        (b"a\r\nb\n", b"a\r\nb\nc\n"),
        (b"", b"a\nb\nc\n"),
    ],
)
def test_a_write_keeps_mode_line_endings_and_byte_order_mark(root, agent, before, after):
    put(root, {"run": before})
    (root / "run").chmod(0o750)
    version = agent.write("run", "a\nb\nc\n", agent.read("run")["version"])["version"]
    assert (root / "run").read_bytes() == after
    assert stat.S_IMODE((root / "run").stat().st_mode) == 0o750
    assert agent.read("run", known_version=version) == "CACHE_HIT"


def test_creating_never_replaces(root, agent):
    agent.write("new/a.json", '{"a": 1}')
    with pytest.raises(Refused, match="exists"):
        agent.write("new/a.json", "")
    assert (root / "new/a.json").read_text() == '{"a": 1}'


@pytest.mark.parametrize(
    "path",
    ["../outside", "{parent}/outside", "link", "up/outside", "up/new", ".git/config", "sub/.GIT/x", "git/config", "\0"],
)
def test_nothing_outside_or_in_git_is_reachable(root, agent, path):
    put(root, {"../outside": "confidential", ".git/config": "confidential"})
    for name, target in {"link": "../outside", "up": "..", "git": ".git"}.items():
        (root / name).symlink_to(target)
    path = path.format(parent=root.parent)
    for attempt in (lambda: agent.read(path), lambda: agent.write(path, "text")):
        with pytest.raises(Refused, match=r"outside the project|inside \.git|give a file"):
            attempt()
    assert agent.search("confidential") == agent.resource("files")["files"] == []


def test_the_data_folder_is_not_served(private_home):
    with in_process(private_home) as agent:
        with pytest.raises(Refused, match="outside"):
            agent.read("lapse/context_key")
        assert agent.resource("files")["files"] == []


def test_a_link_inside_the_project_is_written_through(root, agent):
    put(root, {"real": "one"})
    (root / "link").symlink_to("real")
    agent.write("link", "two", agent.read("link")["version"])
    assert (root / "link").is_symlink()
    assert (root / "real").read_text() == "two"


@pytest.mark.parametrize(
    ("path", "arguments", "complaint"),
    [
        ("missing", {}, "missing: No such file"),
        ("image", {}, "not UTF-8 text"),
        ("latin", {}, "not UTF-8 text"),
        ("pipe", {}, "not a regular file"),
        (".", {}, "not a regular file"),
        ("long", {}, "start_line"),
        ("ten", {"start_line": 11}, "has 10 lines"),
        ("ten", {"start_line": 3, "end_line": 2}, "before start_line"),
    ],
)
def test_what_cannot_be_read_says_why(root, agent, path, arguments, complaint):
    put(root, {"image": b"\0\1", "latin": b"caf\xe9", "ten": TEN_LINES, "long": "x" * 1_100_000})
    os.mkfifo(root / "pipe")
    with pytest.raises(Refused, match=complaint):
        agent.read(path, **arguments)


@pytest.mark.parametrize(
    "text",
    [SETTINGS, SETTINGS.replace("\n", "\r\n"), f'{{"password": "{PASSWORD}\\u00e9", "pwd": 12345678, "DEBUG=1": 2}}'],
)
def test_secrets_are_hidden_and_survive_a_write_after_a_restart(root, text):
    put(root, {"settings": text})
    with in_process(root) as agent:
        found = agent.read("settings")
        assert agent.search(PASSWORD) == []
        assert PASSWORD not in found["content"] + agent.text("search_files", keyword="settings")
    with in_process(root) as agent:
        agent.write("settings", found["content"].replace("DEBUG=1", "DEBUG=0"), found["version"])
    assert (root / "settings").read_bytes() == text.replace("DEBUG=1", "DEBUG=0").encode()


def test_a_range_cannot_cut_a_secret_off_from_its_name(root, agent):
    put(root, {"pod.yaml": f"- name: DB_PASSWORD\n  value: {PASSWORD}\n"})
    assert PLACEHOLDER.search(agent.read("pod.yaml", start_line=2)["content"])


@pytest.mark.parametrize(
    ("pattern", "replacement", "complaint"),
    [
        (r":[0-9a-f]{8}\]", ":00000000]", "does not hold"),
        (r":[0-9a-f]{8}\]", "]", "mask over a secret"),
        (r"\[.*\]", "****", "mask over a secret"),
        ("DB_PASSWORD", "NOTE", "not recognised"),
    ],
)
def test_a_write_that_would_lose_or_expose_a_secret_is_refused(root, agent, pattern, replacement, complaint):
    put(root, {".env": SETTINGS})
    found = agent.read(".env")
    with pytest.raises(Refused, match=complaint):
        agent.write(".env", re.sub(pattern, replacement, found["content"], count=1), found["version"])
    assert (root / ".env").read_text() == SETTINGS


def test_secrets_can_be_reordered_and_removed(root, agent):
    put(root, {".env": SETTINGS})
    found = agent.read(".env")
    first, debug, last = found["content"].splitlines(keepends=True)
    version = agent.write(".env", last + first, found["version"])["version"]
    assert (root / ".env").read_text() == f"API_SECRET={OTHER}\nDB_PASSWORD={PASSWORD}\n"
    agent.write(".env", debug, version)
    assert (root / ".env").read_text() == debug
