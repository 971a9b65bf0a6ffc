from tests.support import log_samples
from tests.support.logs import CodexLog, blocks, codex_message, evictions, marks, reports, sessions, texts, turns


def test_turns_are_the_replies_that_were_counted():
    log = log_samples.codex()
    first, second, third = turns(log)
    assert [turn.details.usage.input for turn in (first, second, third)] == [100, 200, 50]
    assert (texts(first), len(first.response)) == (["Fix the cart"], 2)
    assert texts(second)[-2:] == ["Cut off", "Go on"]
    assert (first.window["instructions"], first.details.limit) == (b'"Be brief."', 9000)


def test_an_encrypted_compaction_is_sealed_and_reports_the_last_call():
    log = log_samples.codex()
    assert evictions(log) == [(3, "summary")]
    assert marks(turns(log)[2]) == ["", "sealed"]
    assert [block.kind for block in blocks(reports(log)[0].messages)] == ["call", "result"]


def test_repeated_and_empty_counts_are_no_turns():
    log = log_samples.codex()
    log.count(50, repeated=True)
    log.count(0)
    log.line("event_msg", {"type": "token_count", "info": None})
    assert len(turns(log)) == 3


def test_counts_may_come_before_their_items():
    log = CodexLog()
    log.say("user", "Go")
    for number, key in enumerate("ab", 1):
        log.count(100 * number)
        log.call(key)
        log.output(key, "ok")
    found = [(turn.details.usage.input, len(texts(turn)), blocks(turn.response)[0].call_id) for turn in turns(log)]
    assert found == [(100, 1, "a"), (200, 3, "b")]


def test_a_provider_without_usage_has_turns_and_an_interrupted_reply_is_none():
    log = CodexLog()
    for role, text in [
        ("user", "Go"),
        ("assistant", "Cut"),
        ("user", "Again"),
        ("", ""),
        ("assistant", "Done"),
        ("", ""),
    ]:
        log.say(role, text) if role else log.line("event_msg", {"type": "token_count", "info": None})
    assert [texts(turn) for turn in turns(log)] == [["Go", "Cut", "Again"]]


def test_early_versions_have_bare_items_and_no_counts():
    header = {"id": "old", "timestamp": "2025-08-01T00:00:00Z", "instructions": None}
    said = [codex_message(role, f"{role} {n}") for n in range(2) for role in ("user", "assistant")]
    found = turns([header, {"record_type": "state"}, *said])
    assert [(turn.session, len(texts(turn))) for turn in found] == [("old", 1), ("old", 3)]


def test_a_readable_summary_without_a_history_keeps_the_prompts():
    log = log_samples.codex()[:7]
    log.append({"type": "compacted", "payload": {"message": "The cart is read."}})
    log += log_samples.codex()[-2:]
    assert texts(turns(log)[-1]) == ["Fix the cart", "The cart is read."]
    assert sessions(log)[0].evictions[0].summary == "The cart is read."


def test_a_rollback_is_a_rewind():
    log = CodexLog()
    for prompt in ("One", "Two", "Three"):
        if prompt == "Three":
            log.line("event_msg", {"type": "thread_rolled_back", "num_turns": 1})
        log.say("user", prompt)
        log.say("assistant", f"{prompt} done")
        log.count(100)
    assert (evictions(log), texts(turns(log)[-1])) == ([(3, "rewind")], ["One", "One done", "Three"])


def test_instructions_and_context_are_told_from_the_request():
    log = CodexLog(source={"subagent": {"thread_spawn": {"parent_thread_id": "c0"}}})
    log.line("session_meta", {"id": "c0"})
    log.say("user", "# AGENTS.md instructions for /app\nUse tabs.", "<environment_context>x</environment_context>")
    log.say("user", "# Context from my IDE setup:\ncart.py\n## My request for Codex:\nFix it")
    log.say("assistant", "Done.")
    log.count(100)
    (turn,) = turns(log)
    assert marks(turn) == ["instructions", "harness", "harness", ""]
    assert (turn.session, turn.parent, turn.title) == ("c1", "c0", "Fix it")
