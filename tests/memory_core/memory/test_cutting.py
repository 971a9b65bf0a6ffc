import json

import pytest

from memory_core.memory import Cutting, Memory
from memory_core.window.tokens import count_text
from tests.support.conversations import code, exchange, read, run, user


def shown(messages, budget=100_000, policy="hybrid", **options):
    memory = Memory(budget, policy, **options)
    memory.extend([user("Go."), *messages])
    return memory.window()["messages"][-1]["content"]


def passes(line):
    return "\n".join(line.format(number) for number in range(300))


LOGS = {
    "pytest": (
        "==== test session starts ====\n{0}\n==== FAILURES ====\n____ test_total ____\n>   assert total() == 3\n"
        "E   assert 4 == 3\n==== warnings summary ====\n{0}\n==== 1 failed, 600 passed in 2.31s ====",
        "tests/test_cart.py::test_case{} PASSED",
        ["test_total", "E   assert 4 == 3", "1 failed, 600 passed"],
    ),
    "Maven": (
        "[INFO] Scanning for projects...\n{0}\n[ERROR] CartTest.total <<< FAILURE!\nAssertionError: expected 3\n"
        "\tat org.junit.Assert.fail(Assert.java:89)\n\tat com.shop.CartTest.total(CartTest.java:7)\n{0}\n"
        "[ERROR] Tests run: 601, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
        "[INFO] Running com.shop.case{}Test",
        ["expected 3\n", "CartTest.java:7", "Tests run: 601, Failures: 1", "BUILD FAILURE"],
    ),
    "Jest": (
        "{0}\n\x1b[31m FAIL \x1b[0m cart.test.js\n  ● cart › total\n\n    Expected: 3\n    Received: 4\n{0}\n"
        "Test Suites: 1 failed, 600 passed, 601 total\nTests:       1 failed, 900 passed, 901 total",
        " PASS  src/case{}.test.js (1 s)",
        ["cart › total", "Received: 4", "1 failed, 900 passed"],
    ),
    "go": (
        "{0}\n=== RUN   TestTotal\n    cart_test.go:9: got 4, want 3\n--- FAIL: TestTotal (0.00s)\n{0}\nFAIL\n"
        "FAIL\tshop/cart\t0.2s",
        "--- PASS: Test_case{} (0.00s)",
        ["got 4, want 3", "--- FAIL: TestTotal", "600 passed"],
    ),
    "cargo": (
        "{0}\ntest cart::total ... FAILED\n{0}\nfailures:\n\n---- cart::total stdout ----\nthread panicked\n  left: 4\n"
        "\ntest result: FAILED. 600 passed; 1 failed; 0 ignored",
        "test cart::case{} ... ok",
        ["cart::total ... FAILED", "left: 4", "600 passed; 1 failed"],
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("runner", LOGS)
def test_a_test_log_is_cut_to_its_failures_and_a_count_of_passes(runner, newline):
    log, passing, wanted = LOGS[runner]
    text = shown(run("make test", log.format(passes(passing)).replace("\n", newline)))
    assert all(words in text for words in (*wanted, f"This {runner} log", "Run one test"))
    assert "case" not in text


def test_every_failure_is_named_before_any_is_shown_whole():
    failures = "".join(f"____ test_{n}x ____\n{code('ctx', 60)}\nE   boom {n}\n" for n in range(20))
    text = shown(run("pytest", f"==== FAILURES ====\n{failures}==== 20 failed in 1.0s ===="))
    assert all(f"test_{n}x" in text and f"boom {n}\n" in text for n in range(20))
    assert count_text(text) <= 2_000


@pytest.mark.parametrize("as_json", [False, True])
def test_another_command_keeps_its_exit_code_errors_head_and_tail(as_json):
    lines = [f"copied item {number} of many" for number in range(3_000)]
    lines[1_500] = "rsync error: permission denied on /srv"
    output = "\n".join(lines)
    text = shown(
        run("./deploy.sh", json.dumps({"output": output, "exit_code": 23}) if as_json else f"{output}\nexit_code: 23")
    )
    assert all(words in text for words in ("item 0 ", "item 2999 ", lines[1_500], "exit_code: 23", "For the rest"))
    assert count_text(text) <= 2_000


@pytest.mark.parametrize("line", ["src/a.py:{}: note: an unused import", "    retry(attempt={})"])
def test_a_linters_or_a_crashs_output_is_not_taken_for_a_file(line):
    assert "[Cut from 901 lines" in shown(run("./check.sh", "\n".join([*[passes(line)] * 3, "Exit code: 1"])))


def test_one_endless_line_is_cut_too():
    text = shown(exchange("fetch_page", "lorem ipsum " * 20_000, url="https://example.com"))
    assert text.startswith("lorem ipsum")
    assert text.endswith("call fetch_page again for a smaller part.]")
    assert count_text(text) <= 2_000


@pytest.mark.parametrize(
    "messages",
    [
        read("a.py", code("aaa", 600)),
        run("git diff", f"+++ b/a.py\n@@ -1 +1 @@\n{code('aaa', 600)}"),
        run("rg -n compute", "\n".join(f"src/a.py:{number}:total{number} = compute" for number in range(600))),
        run("ls", "a.py\n" * 100),
    ],
)
def test_lines_of_files_and_short_results_are_left_whole(messages):
    assert shown(messages) == messages[1]["content"]


@pytest.mark.parametrize(
    "options", [{"cutting": Cutting(files=True)}, {"budget": 4_000}, {"budget": 4_000, "policy": "fifo"}]
)
def test_a_file_is_cut_to_150_and_30_lines_when_asked_or_when_it_would_not_fit(options):
    lines = code("aaa", 600).split("\n")
    *kept, notice = shown(read("a.py", "\n".join(lines)), **options).split("\n")
    assert kept == [*lines[:150], "[lines 151-570 cut]", *lines[570:]]
    assert "Read the other lines of a.py by range" in notice


def test_the_baselines_cut_nothing_that_fits():
    log = passes("a line of output, number {}") * 3
    assert shown(run("make", log), policy="fifo") == shown(run("make", log), policy="masking") == log
