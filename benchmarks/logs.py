"""Time and memory of `lapse check`, start-up included, on simulated Claude Code logs of growing size."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.workload import CHARS_PER_TOKEN, TASK, sources

COMPACT_AT_TOKENS = 150_000
Json = dict[str, Any]


class Measure(NamedTuple):
    turns: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def tool_use(rng: random.Random, number: int) -> tuple[str, Json, str]:
    """A tool's name, input and output: reads, edits and searches of the standard library's files."""
    path = rng.choice(sorted(sources()))
    lines = sources()[path].splitlines() or [""]
    start = rng.randrange(len(lines))
    shown = list(enumerate(lines[start : start + 250], start + 1))
    match rng.choice(("Read", "Read", "Edit", "Bash")):
        case "Read":
            listing = "\n".join(f"{at:6}→{line}" for at, line in shown)
            return "Read", {"file_path": f"/repo/{path}", "offset": start + 1, "limit": 250}, listing
        case "Edit":
            old = "\n".join(lines[start : start + 8])
            change = {"file_path": f"/repo/{path}", "old_string": old, "new_string": f"{old}\nlimit = {number}"}
            return "Edit", change, f"The file /repo/{path} has been updated."
    return "Bash", {"command": f"grep -n . {path} | head -{number}"}, "\n".join(f"{a}:{b}" for a, b in shown[:60])


def conversation(side_copies: bool) -> Iterator[Json]:
    rng, tokens = random.Random(1), 20_000
    yield {"type": "user", "message": {"role": "user", "content": TASK}}
    for number in count(1):
        name, arguments, output = tool_use(rng, number)
        reply = {"role": "assistant", "id": f"msg_{number}", "model": "claude-sonnet-4-5"}
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": arguments}
        for part in ({"type": "text", "text": f"Step {number}: next I will use {name}."}, call):
            yield {"type": "assistant", "message": reply | {"content": [part], "usage": {"input_tokens": tokens}}}
        result = {"type": "tool_result", "tool_use_id": f"toolu_{number}", "content": output}
        copy = {"toolUseResult": {"content": output}} if side_copies else {}
        yield {"type": "user", "message": {"role": "user", "content": [result]}, **copy}
        tokens += (len(output) + len(json.dumps(arguments))) // CHARS_PER_TOKEN
        if tokens > COMPACT_AT_TOKENS:
            tokens = 20_000
            summary = {"role": "user", "content": f"Summary up to step {number}. {TASK}"}
            yield {"type": "system", "subtype": "compact_boundary"}
            yield {"type": "user", "isCompactSummary": True, "message": summary}


def write_log(path: Path, megabytes: float, side_copies: bool) -> None:
    with path.open("wb") as file:
        for number, line in enumerate(conversation(side_copies)):
            links = {"uuid": f"line-{number}", "parentUuid": f"line-{number - 1}" if number else None}
            file.write(json.dumps(line | links | {"sessionId": "bench", "cwd": "/repo"}).encode() + b"\n")
            if file.tell() >= megabytes * 1e6:
                return


def measure(log: Path) -> Measure:
    output = log.with_suffix(".out")
    started = time.perf_counter()
    with output.open("wb") as stdout:
        process = subprocess.Popen([sys.executable, "-m", "dashboard.cli", "check", "--json", log], stdout=stdout)
        _, status, used = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"lapse check failed on {log}")
    turns = len(json.loads(output.read_bytes())["sessions"][0]["turns"])
    peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measure(turns, seconds, used.ru_utime + used.ru_stime, peak_bytes / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=float, nargs="+", default=[3, 20, 200], help="in megabytes")
    parser.add_argument("--dense", action="store_true", help="leave out the second copy that is logged of each result")
    options = parser.parse_args()
    print(f"{'log MB':>7} {'turns':>7} {'wall s':>7} {'CPU s':>7} {'CPU s/MB':>9} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes:
            log = Path(folder, "session.jsonl")
            write_log(log, size, not options.dense)
            turns, seconds, cpu, megabytes = measure(log)
            print(f"{size:7g} {turns:7,} {seconds:7.2f} {cpu:7.2f} {cpu / size:9.3f} {megabytes:8.0f}", flush=True)


if __name__ == "__main__":
    main()
