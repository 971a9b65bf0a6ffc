import hashlib
import json

import pytest

from memory_core.context.versions import Version
from memory_core.errors import BadInput
from memory_core.memory import POLICIES, Memory, Summary
from memory_core.memory.listings import EDITED_SINCE, tidied
from tests.support.conversations import assistant, chatter, code, edit, exchange, feed, read, run, text_of, user

NEXT = user("Now please go through the other modules one after another, and tell me what each of them does.")
PASTE = f"\n```\n{code('paste', 200)}\n```"
SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def notes_of(memory):
    opening = memory.window()["messages"][0]["content"]
    return opening if opening.startswith("Summary of earlier") else ""


def test_fifo_keeps_the_newest_and_leaves_no_trace():
    files = [message for name in "abcde" for message in read(f"{name}.py", code(name * 3, 60))]
    text = feed(Memory(2_000, "fifo"), [user("Never push."), *files])
    assert [f"{name}.py" in text for name in "abcde"] == [False, False, False, True, True]
    assert "Never push" not in text


def test_masking_blanks_old_results_and_keeps_their_calls():
    text = feed(Memory(2_000, "masking"), [user("Go."), *read("a.py", code("aaa", 60)), *chatter(3)])
    assert '{"path":"a.py"}\n[Result cleared: a.py (was #' in text
    assert "aaa1" not in text


def test_summary_uses_the_callers_summarizer_and_passes_on_the_last_summary():
    transcripts = []

    def summarize(transcript, max_tokens):
        transcripts.append(transcript)
        return f"Digest {len(transcripts)}. " + "word " * max_tokens * 2

    text = feed(Memory(3_000, Summary(summarize)), [user("Fix the cart."), *chatter(12)])
    assert "User: Fix the cart." in transcripts[0]
    assert "Digest 1." in transcripts[1]
    assert f"Digest {len(transcripts)}." in text


def test_a_summarizer_that_fails_loses_nothing():
    def summarize(transcript, max_tokens):
        raise TimeoutError

    memory = Memory(2_000, Summary(summarize))
    memory.extend([user("Fix the cart."), *chatter(5)])
    held = memory.tokens
    with pytest.raises(TimeoutError):
        memory.window()
    assert memory.tokens == held


def test_the_offline_summary_keeps_rules_and_requests():
    memory = Memory(3_000, "summary")
    feed(memory, [user("Fix the cart. Never push to main."), *chatter(20)])
    assert "Rule: Never push to main." in notes_of(memory)
    assert "User: Fix the cart." in notes_of(memory)


def test_weighted_prefers_the_user_and_what_is_referred_to_and_keeps_the_order():
    messages = [user("Fix the cart."), *read("cart_rules.py", code("aaa", 60)), *read("other.py", code("bbb", 60))]
    text = feed(Memory(2_600, "weighted"), [*messages, assistant("It is in cart_rules.py."), *chatter(2)])
    assert "bbb1" not in text
    assert text.index("Fix the cart.") < text.index("aaa1") < text.rindex("filler")


def test_hybrid_keeps_a_rule_when_its_message_has_to_go():
    memory = Memory(3_000)
    text = feed(memory, [user(f"Do not change the database schema.{PASTE}"), assistant("OK."), NEXT, *chatter(6)])
    assert "paste1" not in text
    assert "- Do not change the database schema.\n" in notes_of(memory)


def test_hybrid_keeps_the_rules_of_an_instruction_file_that_was_read():
    memory = Memory(3_000)
    feed(memory, [NEXT, *read("AGENTS.md", f"Never push to main.{PASTE}"), *chatter(9)])
    assert "- Never push to main.\n" in notes_of(memory)


def test_a_rule_outlives_the_cutting_of_its_instruction_file():
    memory = Memory(3_000)
    guide = f"```\n{code('a', 160)}\n```\n\nNever push to main.\n\n```\n{code('b', 160)}\n```"
    feed(memory, [NEXT, *read("AGENTS.md", guide), *chatter(9)])
    assert "- Never push to main.\n" in notes_of(memory)


def test_other_tool_output_sets_no_rule():
    memory = Memory(3_000)
    assert "Never push" not in feed(memory, [NEXT, *read("notes.txt", f"Never push to main.{PASTE}"), *chatter(9)])


def test_hybrid_does_not_keep_a_rule_without_what_lifted_it():
    memory = Memory(3_000)
    said = [user(f"Do not edit the tests.{PASTE}"), assistant("OK."), user(f"You can edit the tests now.{PASTE}")]
    feed(memory, [*said, assistant("OK."), NEXT, *chatter(6)])
    notes = notes_of(memory)
    assert notes.index("Do not edit the tests.") < notes.index("You can edit the tests now.")


def test_a_short_follow_up_keeps_the_request_before_it():
    request = f"Rename these:\n{code('old', 120)}"
    messages = [user(request), assistant("All of them?"), user("Yes, go on."), *chatter(40, lines=20)]
    assert request in feed(Memory(6_000), messages)


def test_hybrid_evicts_in_batches():
    def evictions(policy):
        memory = Memory(8_000, policy)
        memory.add(NEXT)
        return sum(bool(feed(memory, chatter(1, lines=12)) and memory.evicted) for _ in range(120))

    assert 0 < evictions("hybrid") < evictions("fifo") / 2


def test_hybrid_keeps_the_file_that_the_user_named():
    def kept(name):
        messages = [
            user(f"Update {name}."),
            *read("billing.py", code("first1x", 60)),
            *read("x.py", code("other2x", 60)),
        ]
        text = feed(Memory(4_000), [*messages, *chatter(9)])
        return code("first1x", 60) in text, code("other2x", 60) in text

    assert (kept("billing.py"), kept("x.py")) == ((True, False), (False, True))


def test_hybrid_gives_up_line_numbers_and_second_copies_before_any_line():
    numbered = "\n".join(f"{number:6}→{line}" for number, line in enumerate(code("aaa", 120).split("\n"), 1))
    messages = [NEXT, *read("a.py", numbered), *read("b.py", code("bbb", 90)), *read("b.py", code("bbb", 60))]
    text = feed(Memory(3_200), messages)
    assert f"[Lines 1-120, shown without their numbers]\n{code('aaa', 120)}" in text
    assert [text.count(line + "\n") for line in code("bbb", 89).split("\n")[:59]] == [1] * 59
    assert "bbb89" in text


def test_a_short_line_beside_a_repeated_passage_stays():
    text = f"{code('aaa', 60)}\nDon't:\n{code('bbb', 60)}"
    window = feed(Memory(1_900), [NEXT, *read("a.md", text), *read("a.md", code("aaa", 60))])
    assert "or read them again]\nDon't:\n" in window


def test_hybrid_keeps_what_an_edit_wrote_and_not_what_it_replaced():
    lines = code("aaa", 80).split("\n")
    old = "\n".join(lines[10:50])
    new = old.replace("compute", "look_up")
    memory = Memory(4_000)
    text = feed(memory, [user("Update a.py."), *read("a.py", code("aaa", 80)), *edit("a.py", old, new), *chatter(8)])
    assert f"The new lines:]\na.py\n{new}" in text
    assert f"{lines[9]}\n[40 lines left out: see below, or read them again]\n{lines[50]}" in text
    assert "old_string" not in text
    assert "Edited a.py: replaced `aaa10 = compute('aaa', 10)` with `aaa10 = look_up('aaa', 10)`" in notes_of(memory)


def test_a_read_that_outlasts_an_edit_of_its_file_says_so_once():
    memory = Memory(4_000)
    feed(memory, [user("Update a.py."), *read("a.py", code("aaa", 80)), *run("sed -i 's/compute/f/' a.py", "")])
    text = feed(memory, chatter(12))
    assert "sed -i" not in text
    assert EDITED_SINCE + code("aaa", 80) in text
    assert text.count(EDITED_SINCE) == 1


def test_a_command_that_did_more_than_edit_is_not_restated():
    command = f"cat > a.py <<'END'\n{code('aaa', 60)}\nEND\npytest -q"
    assert "pytest -q" in feed(Memory(3_000), [user("Write a.py."), *run(command, "3 passed"), *chatter(8)])


def test_each_range_of_a_numbered_listing_loses_its_numbers_and_its_call_what_is_incidental():
    lines = code("aaa", 100).split("\n")
    shown = "\n".join(f"{n:6}\t{lines[n - 1]}" for n in (*range(1, 21), *range(61, 81)))
    call = exchange("exec_command", shown, cmd="nl -ba a.py | sed -n '1,20p;61,80p'", yield_time_ms=1000)
    text = feed(Memory(3_000), [user("Update a.py."), *call, *chatter(8)])
    assert f"{lines[19]}\n[Lines 61-80, shown without their numbers]\n{lines[60]}" in text
    assert "nl -ba a.py" in text
    assert "yield_time_ms" not in text


def test_a_system_message_that_is_sent_again_is_held_once_and_in_its_last_place():
    modes = [{"role": "system", "content": f"Mode: {mode}."} for mode in ("plan", "act", "plan")]
    memory = Memory(2_000)
    feed(memory, [*modes, NEXT, *chatter(8)])
    assert [message for message in memory.window()["messages"] if message["role"] == "system"] == modes[1:]


def test_hybrid_keeps_the_file_whose_names_the_agent_has_been_using():
    def kept(name):
        files = [*read("a.py", code("first_name", 40)), *read("b.py", code("other_name", 40))]
        plan = assistant("I will change " + ", ".join(f"{name}{number}" for number in range(9)))
        memory = Memory(4_000)
        feed(memory, [NEXT, *files, plan])
        texts = (feed(memory, read(f"m{n}.py", code(f"more{n}x", 15))) for n in range(60))
        shown = ((code("first_name", 40) in text, code("other_name", 40) in text) for text in texts)
        return next(pair for pair in shown if not all(pair))

    assert (kept("first_name"), kept("other_name")) == ((True, False), (False, True))


def test_a_batch_is_large_when_what_leaves_is_worth_little():
    def lowest(messages):
        memory = Memory(20_000)
        memory.add(user("Update every m.py."))
        return min(memory.tokens for each in messages if feed(memory, each) and memory.evicted)

    assert lowest(run(f"make step{n}", "all is well\n" * 150) for n in range(60)) <= 14_000
    assert lowest(read(f"p{n}/m.py", code(f"name{n}x", 30)) for n in range(60)) > 18_000


def test_a_search_names_each_file_once_when_room_is_short():
    found = "\n".join(f"src/shop/cart.py:{number * 2}:    total{number} = price" for number in range(1, 150))
    text = feed(Memory(2_500), [NEXT, *run("rg -n price", found), *chatter(1)])
    assert text.count("src/shop/cart.py") == 1
    assert "298:    total149 = price" in text


def test_old_records_shrink_to_their_paths_before_any_is_dropped():
    edits = [m for n in range(20) for m in edit(f"m{n}.py", f"x = {n}\n{code('c', 40)}", f"y = {n}\n{code('c', 40)}")]
    memory = Memory(6_000)
    text = feed(memory, [NEXT, *edits])
    assert "- Edited m0.py\n" in notes_of(memory)
    assert all(f"m{number}.py" in text for number in range(20))


def test_numbers_that_are_a_files_own_stay():
    table = "\n".join(f"{number * 7}\tthe amount of order {number}" for number in range(60))
    assert table in feed(Memory(3_000), [user("Sum data.tsv."), *read("data.tsv", table), *chatter(4)])


@pytest.mark.parametrize("form", ["{n:6}\t{line}", "{n}→{line}", "{n}: {line}", "{n:05}| {line}", "{n}{mark}{line}"])
def test_lines_keep_their_indentation_when_their_numbers_go(form):
    lines = code("aaa", 12).split("\n")
    listing = (form.format(n=n, line=line, mark=":" if n == 9 else "-") for n, line in enumerate(lines, 5))
    assert tidied("\n".join(listing)).split("\n") == ["[Lines 5-16, shown without their numbers]", *lines]


def test_dates_are_no_line_numbers():
    dates = "\n".join(f"{year}-01-01,opened" for year in range(2000, 2020))
    assert tidied(dates) == dates


@pytest.mark.parametrize("policy", POLICIES.values())
@pytest.mark.parametrize("down_to", [0, 80])
def test_down_to_is_a_share(policy, down_to):
    with pytest.raises(BadInput, match="at most 1"):
        policy(down_to=down_to)


def test_an_evicted_read_leaves_a_fingerprint_that_earns_no_cache_hit():
    content = code("aaa", 300)
    version = hashlib.sha256(b"as on disk").hexdigest()[:16]
    answer = json.dumps({"path": "a.py", "version": version, "content": content})
    memory = Memory(4_000)
    feed(memory, [NEXT, *exchange("get_file_content", answer, path="a.py"), *chatter(2)])
    assert f"- a.py (was #{version[:6]}; get_file_content)" in notes_of(memory)
    assert not Version.parse(version[:6]).covers(Version(version))


@pytest.mark.parametrize("policy", ["hybrid", "weighted", "summary"])
def test_evicted_deeds_leave_records_without_secrets(policy):
    old = f"timeout = 1\n{code('aaa', 150)}"
    deeds = [
        *edit("a.py", f"token = ''\n{code('bbb', 150)}", f"token = '{SECRET}'\n{code('bbb', 150)}"),
        *edit("c.py", code("ccc", 150), "", result="Error: old_string not found"),
        *read("b.py", old),
        *exchange("write_file", "Saved", path="b.py", content=old.replace("timeout = 1", "timeout = 30")),
        *run(f"gh issue create --title Slow --body '{'slow ' * 900}'", "https://example.com/issues/7"),
    ]
    memory = Memory(9_000, policy)
    feed(memory, [NEXT, *deeds, *chatter(90, lines=30)])
    notes = notes_of(memory)
    assert "Edited a.py: replaced `token = ''` with `token = '[REDACTED:" in notes
    assert "Edited b.py: replaced `timeout = 1` with `timeout = 30`" in notes
    assert "gh issue create --title Slow" in notes
    assert "c.py" not in notes
    assert SECRET[:12] not in text_of(memory.window())


def test_no_secret_reaches_a_summarizer_or_leaves_one():
    def summarize(transcript, max_tokens):
        assert SECRET not in transcript
        return f"The token is {SECRET}"

    text = feed(Memory(3_000, Summary(summarize)), [user(f"Use {SECRET}"), *chatter(6)])
    assert "The token is [REDACTED:" in text
