import json
import threading
from contextlib import contextmanager
from urllib.parse import quote

import pytest

from memory_core.client.agent_files import instruction_files
from memory_core.client.server import Server
from memory_core.client.watch import watch
from tests.support.log_samples import openhands_v0
from tests.support.logs import ClaudeLog, CodexLog, jsonl, turns
from tests.support.server import wait_for


class Growing(ClaudeLog):
    def __init__(self, path, session, cwd="/app"):
        self.path, self.fields, self.written = path, {"sessionId": session, "cwd": str(cwd)}, 0

    def line(self, kind, **fields):
        return super().line(kind, **self.fields | fields)

    def talk(self, text, **fields):
        self.user(text, **fields)
        return self.reply(f"About {text}")

    def write(self, held_back=0):
        data = jsonl(self)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            self.written += file.write(data[self.written : len(data) - held_back])


@pytest.fixture
def log(tmp_path, name):
    return Growing(tmp_path / "logs" / "project" / "run.jsonl", name)


@pytest.fixture
def watching(server, relay):
    @contextmanager
    def run(*paths):
        stop, outcomes = threading.Event(), []
        arguments = (paths, Server(relay.url, server.key), stop, (), lambda *told: outcomes.append(told))
        thread = threading.Thread(target=watch, args=arguments, daemon=True)
        thread.start()
        try:
            yield outcomes
            assert thread.is_alive()
        finally:
            stop.set()
            thread.join(30)
        assert not thread.is_alive()

    return run


@pytest.fixture
def reaches(api):
    def wait(session, turns):
        def count():
            return api.get(f"sessions/{quote(session, safe='')}").json().get("turns")

        wait_for(lambda: count() == turns, 30, f"{turns} turns")

    return wait


@pytest.mark.parametrize("named", ["folder", "file"])
def test_a_log_is_followed_from_its_birth_through_half_lines_and_a_rewind(log, name, watching, reaches, api, named):
    with watching(log.path if named == "file" else log.path.parents[1]) as outcomes:
        first = log.talk("one")
        log.talk("two")
        log.write(held_back=20)
        reaches(name, 1)
        log.write()
        reaches(name, 2)
        log.talk("two, differently", parentUuid=first)
        log.write()
        reaches(name, 3)
    assert [(each["turn"], each["reason"]) for each in api.items(name, "evictions")] == [(3, "rewind")]
    assert not any(outcome.error or outcome.sessions[name].refused for _, outcome in outcomes)


def test_a_restart_goes_on_from_where_it_stopped(log, name, watching, reaches, relay):
    for text in ("one", "two", "three"):
        log.talk(text)
    log.write()
    with watching(log.path) as outcomes:
        wait_for(lambda: outcomes)
    relay.bodies.clear()
    log.talk("four")
    log.write()
    with watching(log.path):
        reaches(name, 4)
    assert min(line["turn"] for line in relay.lines) >= 3


def test_what_an_outage_held_up_is_sent_later_even_after_a_restart(log, name, watching, reaches, relay):
    log.talk("one")
    log.write()
    relay.down = True
    with watching(log.path):
        wait_for(lambda: relay.keys)
    relay.keys.clear()
    with watching(log.path):
        wait_for(lambda: relay.keys)
        relay.down = False
        reaches(name, 1)


def test_a_folder_of_events_is_followed(tmp_path, watching, reaches):
    def write(events):
        for event in events:
            (folder / f"{event['id']}.json").write_text(json.dumps(event))

    (folder := tmp_path / "events").mkdir()
    events = openhands_v0()
    first, whole = turns(events[:4]), turns(events)
    assert 0 < len(first) < len(whole)
    write(events[:4])
    with watching(tmp_path):
        reaches(first[0].session, len(first))
        write(events[4:])
        reaches(first[0].session, len(whole))


def test_a_bad_file_stops_nothing(log, name, watching, reaches):
    log.talk("one")
    log.write()
    (log.path.parent / "bad.jsonl").write_text("no JSON\n" * 2000)
    with watching(log.path.parent) as outcomes:
        reaches(name, 1)
    assert [path.name for path, outcome in outcomes if outcome.error] == ["bad.jsonl"]


def test_no_path_means_the_agents_usual_folders_and_their_instructions(
    private_home, tmp_path, name, watching, reaches, relay
):
    (tmp_path / "CLAUDE.md").write_text("Never push.")
    claude = Growing(private_home / ".claude" / "projects" / "app" / "run.jsonl", name, tmp_path)
    claude.talk("one")
    claude.write()
    codex = CodexLog(id=f"{name}-codex")
    codex.say("user", "Hi")
    codex.say("assistant", "Hello")
    codex.count(100)
    with watching():
        reaches(name, 1)
        (folder := private_home / ".codex" / "sessions" / "2026").mkdir(parents=True)
        (folder / "rollout.jsonl").write_bytes(jsonl(codex))
        reaches(f"{name}-codex", 1)
    assert relay.lines[0] == {"type": "rules", "session": name, "files": [{"path": "CLAUDE.md", "text": "Never push."}]}


@pytest.mark.parametrize(
    ("agent", "claude_text", "expected"),
    [
        ("claude-code", "Be brief.", ["CLAUDE.md"]),
        ("claude-code", "@AGENTS.md", ["CLAUDE.md", "AGENTS.md"]),
        ("codex", "Be brief.", ["AGENTS.md"]),
    ],
)
def test_an_agent_is_held_to_the_files_that_it_reads(tmp_path, agent, claude_text, expected):
    (tmp_path / "CLAUDE.md").write_text(claude_text)
    (tmp_path / "AGENTS.md").write_text("Never push.")
    assert [file.path for file in instruction_files(agent, str(tmp_path))] == expected


def test_a_link_out_of_the_working_folder_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("Private.")
    (repo := tmp_path / "repo").mkdir()
    (repo / "AGENTS.md").symlink_to(tmp_path / "private.txt")
    assert instruction_files("codex", str(repo)) == []
