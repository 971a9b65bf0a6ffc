"""Picks out of a test or build log the failures, the totals and a count of the passes."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Runner(NamedTuple):
    """Each pattern is matched against the lines of a log. A failure runs from its `failure` line to an `end` line."""

    name: str
    # Shows that a log is this runner's, however it was started: through make, npm or a script.
    signature: str
    failure: str
    end: str
    totals: str
    # One passing test, where the totals do not count them.
    passed: str = r"(?!)"


class Digest(NamedTuple):
    runner: str
    # Each failure as the numbers of its lines, from 0.
    failures: list[list[int]]
    totals: list[int]
    passed: int


RUNNERS = (
    Runner(
        "pytest",
        signature=r"=+ test session starts =+|=* ?\d+ (?:passed|failed|errors?)\b.* in [\d.]+s",
        failure=r"_+ .+ _+$|(?:FAILED|ERROR) \S",
        end=r"={3,}|-+ Captured ",
        totals=r"=* ?\d+ (?:passed|failed|errors?|skipped)\b.* in [\d.]+s",
        passed=r"\S+::.* PASSED",
    ),
    Runner(
        "Maven",
        signature=r"\[INFO\] (?:BUILD (?:SUCCESS|FAILURE)|Scanning for projects)|\[(?:INFO|ERROR)\] Tests run: ",
        failure=r"\[ERROR\] \s*(?!Tests run:|-> \[Help|\[Help|To see the|Re-run Maven|For more inf|Please refer)\S",
        end=r"\[(?:INFO|WARNING|ERROR)\]|\d{4}-\d\d-\d\d[ T]",
        totals=r"\[\w+\] (?:Tests run: [^-]*Skipped: \d+\s*$|BUILD \w+)",
    ),
    Runner(
        "Jest",
        signature=r"Test Suites: .*\d+ total",
        failure=r"\s*● (?!Console)|\s*FAIL ",
        end=r"\s*PASS |\s*[✓√] |\s*● Console|Test Suites: ",
        totals=r"(?:Test Suites|Tests): ",
        passed=r"\s*[✓√] ",
    ),
    Runner(
        "go",
        signature=r"\s*--- (?:PASS|FAIL): |(?:ok  |FAIL)\t\S+|\S+\.go:\d+:\d+: (?:undefined|cannot|syntax)",
        failure=r"\s*--- FAIL: |panic: |FAIL\t|\S+\.go:\d+:\d+: |\s+\S+_test\.go:\d+: ",
        end=r"=== |\s*--- (?:PASS|SKIP)|ok  \t|\?   \t|(?:PASS|FAIL)$",
        totals=r"(?:PASS|FAIL)$",
        passed=r"\s*--- PASS: |ok  \t",
    ),
    Runner(
        "cargo",
        signature=r"test result: (?:ok|FAILED)\. |\s+Compiling \S+ v\d|error\[E\d+\]: ",
        failure=r"---- .+ ----|error(?:\[E\d+\])?: |test .+ \.\.\. FAILED",
        end=r"test |failures:|warning: |\s+(?:Compiling|Running|Finished|Doc-tests) ",
        totals=r"test result: ",
        passed=r"test .+ \.\.\. ok",
    ),
)

# A signature stands near one end of a log, and no pattern needs more of a line than its start.
_END_CHARS = 3_000
_LINE_CHARS = 400
_FOREIGN_FRAME = re.compile(r"\s+at (?:java|jdk|sun|org\.(?:junit|springframework|apache)|.*node_modules|.*\(node:)")


def runner_of(text: str) -> Runner | None:
    ends = [line[:_LINE_CHARS] for line in f"{text[-_END_CHARS:]}\n{text[:_END_CHARS]}".splitlines()]
    return next((runner for runner in RUNNERS if any(map(re.compile(runner.signature).match, ends))), None)


def digest(runner: Runner, lines: Sequence[str]) -> Digest:
    kinds = ("totals", "failure", "passed", "end")
    classify = re.compile("|".join(f"(?P<{kind}>{getattr(runner, kind)})" for kind in kinds)).match
    failures: list[list[int]] = []
    totals, passed, inside = [], 0, False
    for number, line in enumerate(lines):
        match = classify(line, 0, _LINE_CHARS)
        if not match:
            if inside and line.strip() and not _FOREIGN_FRAME.match(line, 0, _LINE_CHARS):
                failures[-1].append(number)
            continue
        inside = match.lastgroup == "failure"
        passed += match.lastgroup == "passed"
        if inside:
            failures.append([number])
        elif match.lastgroup == "totals":
            totals.append(number)
    return Digest(runner.name, failures, totals, passed)
