"""Plays cases through analysis in this process.

python -m tests.support.cases [CASE_FILE...] [--only TEXT] [--show]
"""

import argparse
import json
import runpy
import sys
from collections import Counter
from pathlib import Path

from memory_core import offline, wire

FOLDER = Path(__file__).parents[1] / "cases"
# Case files import `script` by its bare name, as they do when score.py plays them against a server.
sys.path.append(str(FOLDER))

from script import CASES, SCORED, STYLES, Expected, Script  # noqa: E402

READERS = {"snapshots": wire.read_snapshot, "evictions": wire.read_eviction}


def load(files=()):
    cases = {}
    for file in map(Path, files or sorted(FOLDER.glob("cases_*.py"))):
        CASES.clear()
        runpy.run_path(str(file))
        cases |= {f"{file.stem.removeprefix('cases_')}.{name}": play for name, play in CASES.items()}
    return cases


def analyze(script, options=None):
    """Finishes a script, and returns its analysed session."""
    script.finish()
    events = [READERS[endpoint](json.dumps(body).encode()) for endpoint, body in script.events]
    (session,) = offline.analyze(events, options)
    assert not session.analysis.failures
    return session


def findings(script, kind=None, options=None):
    found = analyze(script, options).analysis.book.findings.values()
    return [finding for finding in found if kind in (None, finding.kind)]


def play(case, style):
    """The findings that are due, those that were raised as score.py counts them, and the findings themselves."""
    script = Script("case", style)
    case(script)
    scored = [finding for finding in findings(script) if finding.kind in SCORED]
    seen = Counter(Expected(found.kind, found.turn, found.cause and found.cause.turn) for found in scored)
    raised = Counter({found: 1 if found.kind.endswith("_constraint") else count for found, count in seen.items()})
    return Counter(set(script.expected)), raised, scored


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--only", default="", help="play the cases whose name holds this text")
    parser.add_argument("--show", action="store_true", help="print the findings of each run that goes wrong")
    options = parser.parse_args()
    tally = {"right": Counter(), "missed": Counter(), "false": Counter()}
    for name, case in load(options.files).items():
        wrong = {}
        for style in STYLES if options.only in name else ():
            due, raised, scored = play(case, style)
            for label, group in (("right", due & raised), ("missed", due - raised), ("false", raised - due)):
                tally[label].update(finding.kind for finding in group.elements())
                for finding in group if label != "right" else ():
                    wrong.setdefault((label, finding), []).append(style)
            if options.show and due != raised:
                print(*scored, sep="\n")
        for (label, finding), styles in wrong.items():
            print(
                f"{label:6} {name} [{' '.join(styles)}]: {finding.kind} at {finding.turn}, cause {finding.cause_turn}"
            )
    for kind in SCORED:
        print(f"{kind:20}", *(f"{label} {counts[kind]:3} " for label, counts in tally.items()))
    right, missed, false = (counts.total() for counts in tally.values())
    print(f"precision {right / (right + false or 1):.3f}, recall {right / (right + missed or 1):.3f}")
    return int(missed + false > 0)


if __name__ == "__main__":
    sys.exit(main())
