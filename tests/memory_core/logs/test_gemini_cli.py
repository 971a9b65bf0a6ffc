from tests.support.log_samples import gemini_cli, gemini_reply
from tests.support.logs import blocks, evictions, marks, texts, turns


def user(key, text):
    return {"id": key, "type": "user", "content": text}


def document(*messages):
    return gemini_cli()[0] | {"messages": [user("u", "Fix the cart"), *messages]}


def test_a_message_written_again_is_one_turn_and_a_rewind_is_reported():
    found = turns(gemini_cli())
    assert [turn.details.usage.input for turn in found] == [100, 200, 300, 300]
    assert texts(found[-1]) == [
        "Fix the cart",
        "Looking.",
        '{"file_path":"a"}',
        "text of a",
        "Fixed.",
        "Now the header",
    ]
    assert evictions(gemini_cli()) == [(4, "rewind")]


def test_calls_recorded_after_a_notice_belong_to_the_reply_before():
    notice = {"id": "i", "type": "info", "content": "Request cancelled."}
    (turn,) = turns(document(gemini_reply("a", "Looking.", 100), notice, gemini_reply("b", "", None, "text")))
    assert [block.kind for block in blocks(turn.response)] == ["text", "call"]


def test_a_recorded_compression_is_a_summary():
    snapshot = user("s", "<state_snapshot>The cart is fixed.</state_snapshot>")
    thanks = gemini_reply("t", "Got it. Thanks for the additional context!", None)
    ways = (
        [{"$set": {"messages": [snapshot, thanks]}}],
        [snapshot, thanks, {"$patch": {"removeIds": ["u1", "a", "b"]}}],
    )
    for way in ways:
        log = [*gemini_cli()[:6], *way, gemini_reply("z", "Next.", 50)]
        assert (evictions(log), marks(turns(log)[-1])) == ([(3, "summary")], ["summary", ""])


def test_an_unrecorded_compression_shows_in_the_token_counts():
    before = [gemini_reply("a", "One", 90_000, "x " * 500), user("v", "More"), gemini_reply("b", "Two", 95_000)]
    log = document(*before, gemini_reply("c", "Three", 30_000))
    assert (evictions(log), texts(turns(log)[-1])[1:]) == ([(3, "summary")], ["More", "Two"])
    assert evictions(document(*before, gemini_reply("c", "Three", 80_000))) == []
