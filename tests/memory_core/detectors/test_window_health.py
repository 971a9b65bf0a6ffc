import pytest

from memory_core.analysis import Options
from memory_core.detectors.thresholds import Thresholds
from tests.support.runs import analyze, assistant, found, marked, prose, spans
from tests.support.windows import SYSTEM, call, read, result, user

START = [SYSTEM, user("Tidy the shop.")]


def reads(count, tokens, first=0):
    return [part for n in range(first, first + count) for part in read(f"c{n}", f"m{n}.py", prose(tokens, n))]


def with_usage(messages, tokens):
    return {"messages": messages, "usage": {"prompt_tokens": tokens}}


def test_a_growing_healthy_session_raises_nothing():
    history = reads(40, 300)
    assert not analyze(*(START + history[:end] for end in range(0, 81, 2)), limit=128_000).findings


def test_false_full_is_one_finding_that_names_the_largest_block():
    small, large = START + reads(20, 50), reads(2, 9_000, first=50)
    (finding,) = found("false_full", small, small + large, small + large + reads(1, 50, 60), limit=128_000)
    assert (finding.turn, finding.last_turn, finding.severity) == (2, 3, "info")
    assert "read m5" in finding.remedy and 16_000 < finding.tokens < 18_000


def test_a_chat_of_a_few_thousand_tokens_can_be_falsely_full():
    chat = [say(prose(20, n)) for n in range(10) for say in (assistant, user)]
    assert found("false_full", START + chat + reads(2, 2_500))


def test_false_full_becomes_a_warning_when_room_runs_short():
    window = START + reads(20, 50) + reads(2, 9_000, first=50)
    (finding,) = found("false_full", window, window + reads(1, 9_000, 60), limit=50_000)
    assert (finding.turn, finding.severity) == (1, "warning")


@pytest.mark.parametrize(
    "window", [reads(3, 9_000), reads(15, 2_000), reads(30, 1_000), reads(20, 10) + reads(1, 2_000, 50)]
)
def test_short_even_and_small_windows_are_not_falsely_full(window):
    assert not found("false_full", START + window)


@pytest.mark.parametrize(
    "copy",
    [
        lambda text, n: text,
        lambda text, n: f"{text}attempt {n}\n",
        lambda text, n: "".join(f"12:0{n}:00 {line}\n" for line in text.splitlines()),
        lambda text, n: text.replace("\n", " ") + str(n),
    ],
    ids=["equal", "one line differs", "clocks differ", "one long line"],
)
def test_copies_dilute_the_window_until_they_leave(copy):
    steps = [[call(f"c{n}", "bash", command=f"make {n}"), result(f"c{n}", copy(prose(1_000), n))] for n in range(4)]
    windows = [START + [part for step in steps[:end] for part in step] for end in range(5)]
    (finding,) = found("dilution", *windows, START + steps[-1])
    assert finding.turn in (3, 4) and finding.last_turn == 5
    assert finding.evidence[0].caption.startswith("In view 4 times") and finding.tokens >= 2_500


def test_one_copy_among_much_else_is_no_dilution():
    assert not found("dilution", START + reads(10, 2_000) + read("again", "m0.py", prose(2_000, 0)))


def test_near_limit_tells_the_turns_left():
    turns = [with_usage(START, tokens) for tokens in (60_000, 68_000, 76_000, 84_000)]
    (finding,) = found("near_limit", *turns, limit=100_000)
    assert (finding.turn, finding.last_turn, finding.severity) == (3, 4, "warning")
    assert finding.title == "The window is 76% full, with about 3 turns left"
    assert finding.remedy.startswith("Free at least 41k tokens")


def test_slow_growth_near_the_limit_is_only_a_note():
    turns = [with_usage(START, 76_000 + 100 * n) for n in range(5)]
    assert [finding.severity for finding in found("near_limit", *turns, limit=100_000)] == ["info"]


def test_hovering_at_a_threshold_is_one_finding_and_a_later_return_is_another():
    sizes = [76, 74, 76, 74, 76, *[20] * 6, 76]
    turns = [with_usage(START, 1_000 * size) for size in sizes]
    assert spans(found("near_limit", *turns, limit=100_000)) == [(1, 5), (12, 12)]


def test_near_limit_needs_a_limit_and_follows_the_projects_reserve():
    turn = with_usage(START, 80_000)
    assert not found("near_limit", turn)
    assert not found("near_limit", turn, limit=100_000, options=Options(Thresholds(output_reserve=0.1)))


def test_a_session_that_outgrows_its_models_usual_limit_has_a_larger_one():
    assert not found("near_limit", with_usage(START, 300_000), with_usage(START, 120_000), model="gpt-4o")


def test_silent_truncation_lasts_while_the_provider_reads_too_little():
    window = START + reads(8, 1_000)
    turns = [with_usage(window, tokens) for tokens in (8_300, 4_096, 4_096)]
    (finding,) = found("silent_truncation", *turns)
    assert (finding.turn, finding.last_turn, finding.severity) == (2, 3, "warning")


def test_cached_input_and_dropped_thinking_are_no_truncation():
    cached = {"messages": START + reads(8, 1_000), "usage": {"input_tokens": 9, "cache_read_input_tokens": 8_300}}
    thinking = {"role": "assistant", "content": [{"type": "thinking", "thinking": prose(5_000), "signature": "s"}]}
    assert not found("silent_truncation", cached)
    assert not found("silent_truncation", with_usage([*START, thinking, user("Go on.")], 30))


def compactions(count, quiet_turns):
    turns = [START + reads(6, 1_000)]
    for n in range(1, count + 1):
        small = [SYSTEM, marked("summary", f"Read six more files, in round {n}.")]
        turns += [small] * (1 + quiet_turns) + [small + reads(6, 1_000, 10 * n)]
    return turns


def test_refilling_again_and_again_is_one_finding():
    assert spans(found("compaction_thrash", *compactions(4, quiet_turns=1))) == [(7, 13)]


@pytest.mark.parametrize(("count", "quiet_turns"), [(1, 0), (4, 4)])
def test_one_quick_refill_or_slow_ones_are_no_thrash(count, quiet_turns):
    assert not found("compaction_thrash", *compactions(count, quiet_turns))


def test_a_compaction_that_frees_almost_nothing():
    kept = reads(5, 1_000, 10)
    (finding,) = found(
        "compaction_thrash", START + reads(1, 200) + kept, [SYSTEM, marked("summary", "Tidying."), *kept]
    )
    assert "freed only 4%" in finding.title and finding.cause.turn == 2


@pytest.mark.parametrize(
    "summary",
    [
        marked("summary", " "),
        user("Summary of the conversation so far:\n"),
        user("Here is a summary of the conversation to date:\n\nPrevious conversation was too long to summarize."),
        user("<summary></summary>"),
        user("The conversation is summarized below:\n\nPlease continue the conversation from where we left it off."),
    ],
)
def test_an_empty_summary(summary):
    (finding,) = found("compaction_thrash", START + reads(3, 100), [SYSTEM, summary])
    assert finding.title == "A compaction left an empty summary"


@pytest.mark.parametrize("summary", [marked("sealed"), user("Summary: tidying."), user("摘要：正在整理。")])
def test_a_short_or_encrypted_summary_is_not_empty(summary):
    assert not found("compaction_thrash", START + reads(3, 1_000), [SYSTEM, summary])


def test_a_secret_is_one_finding_while_any_copy_is_in_view_and_its_value_is_never_shown():
    token = "ghp_" + "Zq3xK9mB7vT2nL5wR8cY1dF4hJ6sP0aG3uE7"
    first, second = read("c1", ".env", f"GITHUB_TOKEN={token}\n"), [assistant(f"I will use {token}.")]
    (finding,) = found("secret_exposed", START, START + first, START + first + second, START + second, START)
    assert (finding.turn, finding.last_turn, finding.path) == (2, 4, ".env")
    assert "GITHUB_TOKEN=[REDACTED" in finding.evidence[0].excerpt and token[4:12] not in repr(finding)


OLD = read("c1", "app.py", "LIMIT = 1\nNAME = 'shop'\n")
EDIT = [call("c2", "edit_file", path="app.py", old="LIMIT = 1", new="LIMIT = 9"), result("c2", "Updated.")]
EDITED = (START, START + OLD, START + OLD + EDIT)


def test_a_stale_read_lasts_until_the_file_is_read_again():
    fresh = read("c3", "app.py", "LIMIT = 9\nNAME = 'shop'\n")
    (finding,) = found("stale_read", *EDITED, START + OLD, START + OLD, START + OLD + fresh)
    assert (finding.turn, finding.last_turn, finding.cause.turn, finding.path) == (4, 5, 4, "app.py")


@pytest.mark.parametrize(
    "last",
    [START + OLD + EDIT, START, START + EDIT, [*START, *OLD, marked("summary", "Raised LIMIT to 9 in app.py.")]],
    ids=["both in view", "both gone", "the read is gone", "a summary keeps the edit"],
)
def test_no_stale_read(last):
    assert not found("stale_read", *EDITED, last)


def test_a_read_of_other_lines_is_not_stale():
    other = [call("c1", "read_file", path="app.py", start_line=2, end_line=2), result("c1", "NAME = 'shop'\n")]
    assert not found("stale_read", START, START + other, START + other + EDIT, START + other)
