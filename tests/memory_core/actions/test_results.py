import pytest

from memory_core.actions import Interpreter, has_failed
from memory_core.actions.content import file_text, without_clocks
from memory_core.window.blocks import Block, Kind

READ, EDIT = ("read_file", {"path": "a.py"}), ("edit_file", {"path": "errors.py", "old": "a", "new": "b"})
TESTS, SEARCH = ("bash", {"command": "pytest"}), ("bash", {"command": "rg error"})
MAIL = ("send_email", {})


@pytest.mark.parametrize(
    ("call", "text", "flag", "failed"),
    [
        (TESTS, "all good", True, True),
        (TESTS, "1 failed", False, False),
        (TESTS, "Wall time: 1 s\nProcess exited with code 2\nOutput:\nok", None, True),
        (TESTS, "<returncode>0</returncode>\n<output>\nERROR expected</output>", None, False),
        (TESTS, '{"output": "", "metadata": {"exit_code": 1}}', None, True),
        (TESTS, "...\n2 failed, 3 passed", None, True),
        (TESTS, "5 passed, 0 failed", None, False),
        (SEARCH, "a.py:3: raise ValueError('failed')", None, False),
        (READ, "error = None\nTraceback (most recent call last)", None, False),
        (READ, "File does not exist.", None, True),
        (EDIT, "Updated errors.py.", None, False),
        (EDIT, "ERROR:\nNo replacement was performed", False, True),
        (MAIL, '{"error": null, "id": 4}', None, False),
        (MAIL, "Sent: Upload failed again", None, False),
        (MAIL, "发送失败", None, True),
    ],
)
def test_failure(call, text, flag, failed):
    assert has_failed(Interpreter().actions(*call), Block(Kind.RESULT, "tool", text, failed=flag)) is failed


@pytest.mark.parametrize(
    "listing",
    [
        "a = 1\n  b = 2",
        "     1→a = 1\n     2→  b = 2\n\n<system-reminder>\nBe careful.\n</system-reminder>",
        "Here's the result of running `cat -n` on a.py:\n     7\ta = 1\n     8\t  b = 2\n",
        "<file>\n00001| a = 1\n00002|   b = 2\n</file>",
        "Chunk ID: 9f\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\na = 1\n  b = 2",
        'Script completed\nWall time 0.2 seconds\nOutput:\n\n{"exit_code": 0, "output": "a = 1\\n  b = 2"}',
    ],
)
def test_every_agents_listing_gives_the_same_text(listing):
    assert file_text(listing).strip() == "a = 1\n  b = 2"


@pytest.mark.parametrize(
    "clock", ["2025-03-01T10:00:07.123", "9:41:07", "0.35s", "120 ms", "1m30s", "3 seconds", "2 秒"]
)
def test_clocks_are_set_aside_and_counts_are_not(clock):
    assert without_clocks(f"3 tests, v2s, line 12: {clock}.") == "3 tests, v2s, line 12: #."
