import io

import pytest

from memory_core.logs import Log, find_logs, read_log
from tests.support import log_samples
from tests.support.logs import ClaudeLog, blocks, evictions, jsonl, marks, reports, sessions, texts, turns, window


@pytest.fixture
def log():
    log = ClaudeLog()
    log.user("Fix the cart")
    return log


def test_a_reply_split_over_lines_is_one_turn_with_cached_tokens_added():
    first, second, *_ = turns(log_samples.claude_code())
    assert [block.kind for block in blocks(first.response)] == ["text", "call"]
    assert (first.details.usage.input, second.details.usage.input) == (1000, 2000)
    assert (first.session, first.turn, first.details.cwd, first.agent) == ("s1", 1, "/app", "claude-code")


def test_a_compaction_reports_what_no_window_showed():
    log = log_samples.claude_code()
    assert evictions(log) == [(3, "summary"), (6, "rewind")]
    assert [block.call_id for block in blocks(reports(log)[0].messages)] == ["t2", "t3", "t2", "t3"]
    assert (texts(turns(log)[2]), marks(turns(log)[2])) == (["The cart is being fixed."], ["summary"])


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"preservedMessages": {"anchorUuid": "u5", "uuids": ["u2", "u3"]}}, ["Summary", "Next", "Two"]),
        ({"preservedSegment": {"anchorUuid": "u5", "headUuid": "u2", "tailUuid": "u3"}}, ["Summary", "Next", "Two"]),
        ({"preservedSegment": {"anchorUuid": "u4", "headUuid": "u0", "tailUuid": "u1"}}, ["Go", "One", "Summary"]),
        ({"preservedSegment": {"anchorUuid": "u5", "headUuid": "gone", "tailUuid": "u3"}}, ["Summary"]),
    ],
)
def test_preserved_messages_outlive_a_compaction(metadata, expected):
    log = ClaudeLog()
    log.user("Go")
    log.reply("One")
    log.user("Next")
    log.reply("Two")
    log.compact("Summary", **metadata)
    log.reply("Three")
    assert texts(turns(log)[-1]) == expected


def test_a_compaction_without_its_summary_is_sealed(log):
    log.reply("One")
    log.line("system", subtype="compact_boundary")
    log.reply("Two")
    assert sessions(log)[0].evictions[0].sealed


def test_a_summary_without_a_boundary_is_a_compaction(log):
    log.reply("One")
    log.user("Summary", isCompactSummary=True, parentUuid=None)
    log.reply("Two")
    assert (evictions(log), texts(turns(log)[1])) == ([(2, "summary")], ["Summary"])


def test_microcompaction_blanks_the_results_that_it_names(log):
    for key in "ab":
        log.call(key, f"/app/{key}")
        log.result(key, f"text of {key}")
    log.reply("Read.")
    for ids in (["absent"], ["a", "absent"]):
        log.line("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": ids})
        log.reply("More.")
    assert evictions(log) == [(5, "cleared")]
    results = [block.text for block in window(turns(log)[-1]) if block.kind == "result"]
    assert results == ["[Old tool result content cleared]", "text of b"]


def test_parallel_calls_and_progress_lines_are_no_rewind(log):
    first, second = log.call("a", reply_id="m"), log.call("b", reply_id="m")
    early = log.result("a", "A", parentUuid=first)
    log.result("b", "B", parentUuid=second)
    log.user("Stop there", parentUuid=early)
    log.reply("Stopped.")
    log.line("progress", parentUuid=first, data={"type": "bash_progress"})
    log.user("Go on")
    log.reply("Done.")
    assert evictions(log) == []
    assert len(texts(turns(log)[-1])) == 8


def test_rewinds_go_back_to_the_start_and_to_an_abandoned_branch(log):
    answer = log.reply("One")
    log.user("Fix the footer", parentUuid=None)
    log.reply("Two")
    log.user("And the tax", parentUuid=answer)
    log.reply("Three")
    assert [texts(turn) for turn in turns(log)[1:]] == [["Fix the footer"], ["Fix the cart", "One", "And the tax"]]
    assert evictions(log) == [(2, "rewind"), (3, "rewind")]


def test_a_rewind_to_before_a_compaction_brings_the_history_back(log):
    answer = log.reply("One")
    log.user("Next")
    last = log.reply("Two")
    log.compact("Summary")
    log.user("Go on", parentUuid=last)
    log.reply("Three")
    log.user("Instead", parentUuid=answer)
    log.reply("Four")
    assert [texts(turn) for turn in turns(log)[2:]] == [["Summary", "Go on"], ["Fix the cart", "One", "Instead"]]
    assert evictions(log) == [(3, "summary"), (4, "rewind")]


def test_a_prompt_replaced_before_any_reply_is_no_eviction(log):
    answer = log.reply("One")
    log.user("Typo")
    log.user("Better", parentUuid=answer)
    log.reply("Two")
    assert (evictions(log), texts(turns(log)[1])) == ([], ["Fix the cart", "One", "Better"])


def test_unknown_types_and_broken_links_are_counted(log):
    log.reply("One")
    log.append({"type": "novelty"})
    log.user("Missing", parentUuid="nowhere")
    log.user("Circular", parentUuid=f"u{len(log)}")
    log.reply("Two")
    reader = Log("log")
    assert texts(list(reader.read(io.BytesIO(jsonl(log))))[-1]) == ["Fix the cart", "One", "Missing", "Circular"]
    assert reader.skipped == {"unknown type 'novelty'": 1, "broken parent link": 2}


def test_synthetic_replies_and_repeated_lines_are_no_turns(log):
    log.reply("API error", model="<synthetic>")
    log.reply("One")
    log += list(log)
    log.reply("Two")
    assert [texts(turn) for turn in turns(log)] == [["Fix the cart"], ["Fix the cart", "One"]]


def test_the_harness_is_told_from_the_user():
    log = ClaudeLog()
    log.user("Skill text. Never guess.", isMeta=True)
    log.user("<command-name>/fix</command-name>\n<command-args>keep the schema</command-args>")
    log.user("<system-reminder>Mind the list.</system-reminder>\n<div> is broken")
    log.line("attachment", attachment={"type": "nested_memory", "content": {"content": "Use tabs."}})
    log.line("attachment", attachment={"type": "queued_command", "prompt": "And be quick"})
    log.line("attachment", attachment={"type": "hook_success", "hookEvent": "Stop", "content": "unseen"})
    log.user([{"type": "image", "source": {"type": "base64", "data": "A" * 400_000}}])
    log.reply("One")
    (turn,) = turns(log)
    assert marks(turn) == ["harness", "harness", "", "harness", "", "instructions", "", ""]
    assert (turn.title, window(turn)[-1].kind) == ("keep the schema", "media")


@pytest.mark.parametrize(
    ("prompt", "title"),
    [("Do this plan:\n\n# Move the cart\n\n## Why", "Move the cart"), ("# Task\nFix the cart", "# Task Fix the cart")],
)
def test_a_pasted_document_gives_its_heading_as_the_title(prompt, title):
    log = ClaudeLog()
    log.user(prompt)
    log.reply("One")
    assert turns(log)[0].title == title


@pytest.mark.parametrize(
    ("trigger", "size", "limit"), [("auto", 167_000, 200_000), ("manual", 167_000, None), ("auto", 900_000, None)]
)
def test_an_automatic_compaction_shows_the_size_of_the_window(log, trigger, size, limit):
    log.reply("One")
    log.compact("Summary", trigger=trigger, preTokens=size)
    log.reply("Two")
    assert [turn.details.limit for turn in turns(log)] == [None, limit]


def test_a_title_never_ends_in_part_of_a_word():
    log = ClaudeLog()
    log.user(f"{'word ' * 12}ghp_{'a1B2' * 9}")
    log.reply("One")
    assert turns(log)[0].title == f"{'word ' * 12}…"


def test_interleaved_sidechains_are_child_sessions(log):
    roots = [log.user(task, isSidechain=True, parentUuid=None) for task in ("Task A", "Task B")]
    for root in roots:
        log.reply("Sub", isSidechain=True, parentUuid=root)
    log.reply("Main", parentUuid="u0")
    found = sessions(log)
    assert [(each.name, each.parent) for each in found] == [("s1", ""), ("s1:agent-u1", "s1"), ("s1:agent-u2", "s1")]
    assert [each.title for each in found] == ["Fix the cart", "Task A", "Task B"]


def test_progress_lines_give_a_subagent_unless_it_has_a_file(log, tmp_path):
    child = ClaudeLog()
    child.user("Search", isSidechain=True, agentId="x1")
    child.reply("Found", isSidechain=True, agentId="x1")
    log.reply("Delegating")
    for line in child:
        inner = {"type": line["type"], "message": line["message"], "uuid": f"c{line['uuid']}"}
        log.line("progress", data={"type": "agent_progress", "agentId": "x1", "message": inner})
    (main := tmp_path / "run.jsonl").write_bytes(jsonl(log))

    def names():
        return [(event.session, event.parent) for path in find_logs([main]) for event in read_log(path)]

    assert names() == [("s1", ""), ("s1:agent-x1-progress", "s1")]
    (tmp_path / "run/subagents").mkdir(parents=True)
    (tmp_path / "run/subagents/agent-x1.jsonl").write_bytes(jsonl(child))
    assert names() == [("s1", ""), ("s1:agent-x1", "s1")]


def test_a_resumed_session_is_named_for_its_own_file(log, tmp_path):
    log.reply("One")
    log.reply("Two", sessionId=(new := "0a1b2c3d-0000-4000-8000-000000000001"))
    (path := tmp_path / f"{new}.jsonl").write_bytes(jsonl(log))
    assert [(event.session, event.turn) for event in read_log(path)] == [(new, 1), (new, 2)]


def test_stream_json_keeps_subagents_apart():
    def said(key, parent):
        message = {"role": "assistant", "id": key, "content": key}
        return {"type": "assistant", "message": message, "session_id": "s2", "parent_tool_use_id": parent}

    found = sessions([said("a", None), said("b", "t1"), said("c", None)])
    assert [(each.name, len(each.changes)) for each in found] == [("s2", 2), ("s2:agent-t1", 1)]
