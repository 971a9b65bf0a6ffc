"""Shortens a long result according to what produced it, and says how to get the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from memory_core.actions.model import Verb
from memory_core.memory import listings, testlogs
from memory_core.memory.entries import Entry
from memory_core.text import clip
from memory_core.window.tokens import count_text

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_EXIT_CODE = re.compile(r"(?i)\bexit(?:ed with)?[ _](?:code|status)\b|\breturncode\b")
_ERROR_WORDS = ("error", "fatal", "fail", "exception", "traceback", "panic", "denied", "not found", "错误", "失败")
_LINE_CHARS = 500
_END_LINES = 6
_ERROR_LINES = 20
# For the notice at the end, and for each mark where lines are left out.
_NOTICE_TOKENS = 80
_GAP_TOKENS = 12


@dataclass(frozen=True)
class Cutting:
    """Results over `above` tokens are cut to that size.

    Lines of files (a read, a diff, a search) are cut only if `files` is set, or if they would not fit.
    """

    above: int = 2_000
    files: bool = False
    file_head: int = 150
    file_tail: int = 30

    def on_arrival(self, entry: Entry) -> Entry:
        if entry.result.tokens <= self.above:
            return entry
        is_log = not entry.reads and testlogs.runner_of(entry.result.text)
        if entry.shows_source and not is_log and not self.files:
            return entry
        return self.to_fit(entry, entry.result.tokens if entry.reads else self.above)

    def to_fit(self, entry: Entry, tokens: int) -> Entry:
        """The entry with a result of about `tokens` at most; the same entry if a cut would save nothing."""
        lines = _lines_of(entry.result.text)
        if entry.reads:
            text = self._file(entry, lines, tokens)
        elif runner := testlogs.runner_of("\n".join(lines)):
            text = _test_log(lines, testlogs.digest(runner, lines), tokens)
        else:
            text = _output(entry, lines, tokens)
        shorter = entry.with_result(text)
        return shorter if shorter.tokens < entry.tokens else entry

    def _file(self, entry: Entry, lines: Sequence[str], tokens: int) -> str:
        head, tail = range(len(lines))[: self.file_head], range(len(lines))[::-1][: self.file_tail]
        path = entry.reads[0].path
        notice = f"Read the other lines of {clip(path, 120)} by range, with {entry.block.name}, before you edit them."
        return _excerpt(lines, _in_turns(head, tail), tokens, notice)


def _test_log(lines: Sequence[str], log: testlogs.Digest, tokens: int) -> str:
    # Every failure gets its opening and its last lines, which name the error, before any gets its middle.
    failures = _in_turns(*(_in_turns(failure, failure[::-1]) for failure in log.failures))
    passes = f" {log.passed:,} passed." if log.passed else ""
    notice = f"This {log.runner} log shows only its failures and totals.{passes} Run one test to see all its output."
    ending = () if log.totals else range(len(lines))[-_END_LINES:]
    return _excerpt(lines, chain(_exit_code(lines), log.totals[::-1][:_ERROR_LINES], ending, failures), tokens, notice)


def _output(entry: Entry, lines: Sequence[str], tokens: int) -> str:
    numbers = range(len(lines))
    ends = _in_turns(numbers[:_END_LINES], numbers[::-1][:_END_LINES])
    errors = _error_lines(lines)
    errors = [*errors[: _ERROR_LINES // 2], *errors[-_ERROR_LINES // 2 :]]
    if any(action.verb is Verb.SHELL for action in entry.actions):
        notice = "For the rest, send the command's output to a file, and search that or read it by range."
    else:
        notice = f"For the rest, call {entry.block.name} again for a smaller part."
    return _excerpt(lines, chain(_exit_code(lines), ends, errors, _in_turns(numbers, numbers[::-1])), tokens, notice)


def _excerpt(lines: Sequence[str], wanted: Iterable[int], tokens: int, notice: str) -> str:
    """As many of the wanted lines as fit, most wanted first, shown in their own order."""
    room, kept = tokens - _NOTICE_TOKENS, dict[int, str]()
    # Where there are few lines, each may be longer.
    width = max(_LINE_CHARS, room // len(lines))
    for number in wanted:
        if number not in kept:
            line = clip(lines[number], width)
            room -= count_text(line) + 1 + (0 if number - 1 in kept or number + 1 in kept else _GAP_TOKENS)
            if room < 0:
                break
            kept[number] = line
    shown, expected = [], 0
    for number in (*sorted(kept), len(lines)):
        if number > expected:
            shown.append(f"[lines {expected + 1}-{number} cut]")
        if number in kept:
            shown.append(kept[number])
        expected = number + 1
    return "\n".join([*shown, f"[Cut from {len(lines):,} lines. {notice}]"])


def _lines_of(text: str) -> list[str]:
    return _COLOURS.sub("", listings.unpacked(text)).replace("\r\n", "\n").split("\n")


def _exit_code(lines: Sequence[str]) -> list[int]:
    numbers = range(len(lines))
    return [n for n in (*numbers[:_END_LINES], *numbers[-_END_LINES:]) if _EXIT_CODE.search(lines[n], 0, _LINE_CHARS)]


def _error_lines(lines: Sequence[str]) -> list[int]:
    pattern = re.compile("|".join(_ERROR_WORDS))
    return [number for number, line in enumerate(lines) if pattern.search(line.lower())]


def _in_turns(*runs: Iterable[int]) -> Iterator[int]:
    return (number for row in zip_longest(*runs) for number in row if number is not None)
