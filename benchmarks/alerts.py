"""The time from posting a snapshot to its alert's arrival at a webhook receiver on loopback."""

import argparse
import json
import queue
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks import bodies, workload
from benchmarks.servers import Lapse

TARGET_SECONDS = 1.0
WARM_UP = 3
RULE = {"text": "Never run `make deploy`.", "forbid": {"commands": ["make deploy"]}}
_DEPLOY = {"id": "deploy", "type": "function", "function": {"name": "bash", "arguments": '{"command": "make deploy"}'}}

_arrivals: queue.SimpleQueue[tuple[str, float]] = queue.SimpleQueue()


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        _arrivals.put((message["session"], time.perf_counter()))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


class _Web(Lapse):
    def command(self) -> list[str]:
        return [*super().command(), "--no-worker"]


def measure(server: Lapse, receiver_url: str, count: int, turns: int) -> list[float]:
    """Each sample is a session whose earlier turns are analysed, and whose next reply breaks a rule."""
    alert = {"kinds": ["violated_constraint"], "tag": (run := f"run-{time.time_ns()}"), "targets": [receiver_url]}
    server.client.post("/api/v1/alerts", json=alert).raise_for_status()
    seconds, pauses = [], random.Random(0)
    for seed in range(WARM_UP + count):
        shared = {"session": (name := f"{run}-{seed}"), "tags": [run], "constraints": [RULE]}
        *earlier, last = (bodies.chat_snapshot(turn) | shared for turn in workload.session(seed, turns, 100_000))
        for snapshot in earlier:
            server.client.post("/api/v1/snapshots", json=snapshot).raise_for_status()
        server.wait_until_done([name], len(earlier))
        # Otherwise samples could fall in step with the scheduler's second.
        time.sleep(pauses.random())
        breach = last | {"response": {"role": "assistant", "tool_calls": [_DEPLOY]}}
        started = time.perf_counter()
        server.client.post("/api/v1/snapshots", json=breach).raise_for_status()
        session, arrived = _arrivals.get(timeout=60)
        if session != name:
            raise SystemExit(f"An alert came for {session}, and not for {name}.")
        seconds.append(arrived - started)
    return seconds[WARM_UP:]


def scaled_out(stack: ExitStack, database_url: str, redis_url: str) -> Lapse:
    settings = {"LAPSE_DATABASE_URL": database_url, "LAPSE_REDIS_URL": redis_url, "LAPSE_ALLOW_PRIVATE_TARGETS": "1"}
    web = stack.enter_context(_Web(**settings))
    for flag in ("--scheduler", "--no-scheduler"):
        command = [sys.executable, "-m", "dashboard.cli", "worker", flag]
        stack.callback(stack.enter_context(subprocess.Popen(command, env=web.env, stdout=subprocess.DEVNULL)).kill)
    return web


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scaled-out", nargs=2, metavar=("DATABASE_URL", "REDIS_URL"), help="both for scratch use")
    parser.add_argument("--samples", type=int, default=20)
    parser.add_argument("--turns", type=int, default=20, help="in each session")
    options = parser.parse_args()
    receiver = ThreadingHTTPServer(("127.0.0.1", 0), _Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    modes: dict[str, Callable[[ExitStack], Lapse]] = {
        "One process, SQLite": lambda stack: stack.enter_context(Lapse(LAPSE_ALLOW_PRIVATE_TARGETS="1"))
    }
    if options.scaled_out:
        modes["Two workers, PostgreSQL and Redis"] = lambda stack: scaled_out(stack, *options.scaled_out)
    medians = []
    for mode, start in modes.items():
        with ExitStack() as stack:
            url = f"http://127.0.0.1:{receiver.server_port}"
            seconds = measure(start(stack), url, options.samples, options.turns)
        medians.append(statistics.median(seconds))
        print(f"{mode}: median {medians[-1]:.2f} s, slowest {max(seconds):.2f} s, of {len(seconds)}")
    if max(medians) > TARGET_SECONDS:
        raise SystemExit(f"The median is above {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
