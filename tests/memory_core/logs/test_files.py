import io
import json

import pytest

from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.logs import Bookmark, Follower, Log, NotALog, find_logs, read_log, read_rule_files
from tests.support import log_samples
from tests.support.log_samples import SAMPLES
from tests.support.logs import encoded, events, jsonl, orphans, sessions, texts, turns

SAVED_AS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "blank lines": lambda data: b"\n \n" + data.replace(b"\n", b"\n\n"),
    "no last newline": bytes.rstrip,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_format_is_known_by_content_however_the_file_was_saved(name):
    data = encoded(SAMPLES[name]())
    log = Log("log.jsonl")
    clean = list(log.read(io.BytesIO(data)))
    assert (log.agent, log.skipped) == (name.removesuffix("_v0").removesuffix("_v1").replace("_", "-"), {})
    assert [orphans(session) for session in sessions(data)] == [[]]
    for how, save in SAVED_AS.items():
        assert events(save(data)) == clean, how


@pytest.mark.parametrize("damage", [b'{"type": "us\n', b"{\n", b"\x00\xff\n", b"[1]\n"])
@pytest.mark.parametrize("place", [0, 3])
def test_a_damaged_line_is_skipped_and_counted(damage, place):
    lines = log_samples.claude_code()
    log = Log("log.jsonl")
    assert list(log.read(io.BytesIO(jsonl(lines[:place]) + damage + jsonl(lines[place:])))) == events(lines)
    assert log.skipped.total() == 1


def test_a_huge_line_a_nul_and_half_an_emoji_are_read():
    data = jsonl(log_samples.claude_code()).replace(b"Fix the cart.", b"\\u0000\\ud83d" + b"x" * 15_000_000)
    assert texts(turns(data)[0])[0].startswith("\x00\ufffdxxx")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no records"),
        (b"# Notes\n", "line 1 is not valid"),
        (b'{"name": "a-package"}', "not a log in a known format"),
        (encoded(log_samples.atif())[:-20], "truncated"),
        (b'{\n  "a": 1,\n  "b": x,\n  "c": 3\n}\n', "line 3 is not valid"),
        (b"[" * 100_000, "nested deeper"),
        (jsonl(log_samples.codex()).decode().encode("utf-16"), "UTF-8"),
    ],
    ids=range(7),
)
def test_what_is_no_log_is_refused_with_its_cause(data, cause):
    with pytest.raises(NotALog, match=cause):
        events(data)


def test_a_run_with_a_wrong_field_names_it():
    with pytest.raises(BadInput, match=r"atif log: steps\[0\].source"):
        events(log_samples.atif() | {"steps": [{"source": 5}]})


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("restarts", [False, True])
def test_a_growing_log_gives_the_same_turns_and_never_changes_a_window(name, restarts, tmp_path):
    data, path = encoded(SAMPLES[name]()), tmp_path / "log.jsonl"
    follower, stored = Follower(path), {}
    for size in [*range(0, len(data), 97), len(data)]:
        path.write_bytes(data[:size])
        follower = Follower(path, Bookmark(*follower.bookmark)) if restarts else follower
        for event in follower.read():
            key = (event.session, event.turn, type(event))
            if isinstance(event, Snapshot):
                assert stored.get(key, event).window == event.window
            stored[key] = event
    assert list(stored.values()) == events(data)
    assert list(follower.read()) == list(Follower(path, follower.bookmark).read()) == []


def test_a_follower_gives_only_what_is_new_and_starts_again_on_a_rewrite(tmp_path):
    lines, path = log_samples.claude_code(), tmp_path / "log.jsonl"
    follower = Follower(path)
    path.write_bytes(jsonl(lines[:-2]))
    assert list(follower.read())[-1].turn == 5
    path.write_bytes(jsonl(lines))
    next(follower.read())
    assert {event.turn for event in follower.read()} <= {5, 6}
    path.write_bytes(jsonl(log_samples.codex()))
    assert list(follower.read()) == events(log_samples.codex())


def test_folders_are_searched_and_each_file_comes_once(tmp_path):
    for name in ("b.jsonl", "a/x.traj", "a/notes.md", "b/subagents/agent-1.meta.json", "node_modules/p.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_logs([tmp_path, tmp_path / "b.jsonl"]) == [tmp_path / "b.jsonl", tmp_path / "a/x.traj"]


def test_missing_files_are_bad_input(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        list(read_log(tmp_path / "gone.jsonl"))
    with pytest.raises(BadInput, match=r"AGENTS\.md"):
        read_rule_files([tmp_path / "AGENTS.md"])


def test_floats_that_only_python_writes_are_read_as_null():
    said = {"role": "user", "content": 'Why "NaN", \\" or -Infinity?\\'}
    request = {"top_p": float("nan"), "messages": [said], "bounds": [-1, float("-inf"), float("inf")]}
    assert [texts(turn) for turn in events(json.dumps(request).encode())] == [[said["content"]]]
