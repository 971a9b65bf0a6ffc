"""Ingest far from the usual size: huge windows, long sessions, many senders, a full database, and a soak."""

import argparse
import itertools
import statistics
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import httpx
from rich.console import Console
from rich.table import Table

from benchmarks import bodies, senders, workload
from benchmarks.servers import Lapse
from memory_core import wire
from memory_core.client.lines import Encoder
from memory_core.jsonio import dumps

SETTLE_SECONDS = 4
_LINES_PER_BATCH = 50
Sessions = Callable[[str], list[Iterable[bytes]]]


def posted(count: int, turns: int, window: int) -> Sessions:
    """Whole windows, each encoded as it is sent."""

    def one(name: str, seed: int) -> Iterator[bytes]:
        return (
            dumps(bodies.chat_snapshot(replace(turn, session=name))) for turn in workload.session(seed, turns, window)
        )

    return lambda prefix: [one(f"{prefix}-{index}", _seed()) for index in range(count)]


def compacting(count: int, turns: int, window: int) -> Sessions:
    """The window grows to its limit, and is then replaced by a summary."""

    def one(name: str, seed: int) -> Iterator[bytes]:
        history: list[bodies.Json] = []
        size = 0
        for turn in workload.session(seed, turns, 8_000):
            snapshot = bodies.chat_snapshot(replace(turn, session=name, has_task=True, history=()))
            if size > window * workload.CHARS_PER_TOKEN:
                history, size = [{"role": "user", "content": f"Summary of the first {turn.number} turns."}], 0
            yield dumps(snapshot | {"messages": snapshot["messages"] + history, "usage": None})
            history += [bodies.call_message(turn.reply), bodies.result_message(turn.reply)]
            size += turn.reply.chars

    return lambda prefix: [one(f"{prefix}-{index}", _seed()) for index in range(count)]


def fill(server: Lapse, sessions: int, turns: int) -> None:
    """Through the batch endpoint, as deltas."""
    for index, own in enumerate(posted(sessions, turns, 8_000)("stored")):
        lines = map(Encoder().line, map(wire.read_snapshot, own))
        while batch := b"".join(itertools.islice(lines, _LINES_PER_BATCH)):
            server.client.post("/api/v1/batch", content=batch).raise_for_status()
        if index % 10 == 9:
            server.wait_until_done([f"stored-{index}"], turns)


class Reader(threading.Thread):
    """Opens a session's page again and again while the senders run."""

    def __init__(self, server: Lapse, path: str) -> None:
        super().__init__(daemon=True)
        self._client, self._path = httpx.Client(base_url=server.url, timeout=120), path
        self._client.get(server.sign_in_link())
        self.done = threading.Event()
        self.seconds: list[float] = []

    def run(self) -> None:
        while not self.seconds or not self.done.wait(0.5):
            started = time.perf_counter()
            self._client.get(self._path).raise_for_status()
            self.seconds.append(time.perf_counter() - started)


def run(server: Lapse, prefix: str, sessions: Sessions, turns: int, page: str) -> list[float]:
    requests, reader = sessions(prefix), Reader(server, page)
    server.peak_bytes, cpu, started = 0, server.cpu_seconds(), time.perf_counter()
    reader.start()
    acknowledgements = senders.post_all(server, "rest", requests)
    server.wait_until_done([f"{prefix}-{index}" for index in range(len(requests))], turns)
    seconds, count = time.perf_counter() - started, len(acknowledgements)
    reader.done.set()
    reader.join()
    p99, page_ms = statistics.quantiles(acknowledgements, n=100)[98] * 1e3, statistics.median(reader.seconds) * 1e3
    return [count / seconds, (server.cpu_seconds() - cpu) / count * 1e3, p99, page_ms, server.peak_bytes / 1e6]


def soak(server: Lapse, minutes: float, page: str) -> None:
    deadline = time.monotonic() + minutes * 60
    resident: list[float] = []
    while time.monotonic() < deadline:
        run(server, f"soak{len(resident)}", posted(5, 200, 100_000), 200, page)
        resident.append(server.memory_bytes() / 1e6)
    tenths = [resident[(len(resident) - 1) * tenth // 10] for tenth in range(1, 11)]
    print(f"Soak, {len(resident) * 1_000:,} turns. MB after each tenth:", *(f"{size:.0f}" for size in tenths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database; default: SQLite")
    parser.add_argument("--stored", type=int, default=100_000, help="turns to store before the last case")
    parser.add_argument("--soak", type=float, default=0, metavar="MINUTES", help="run only the soak")
    options = parser.parse_args()
    cases = {
        "usual: 5 x 200 turns, 100k": (posted(5, 200, 100_000), 200),
        "with compactions": (compacting(5, 200, 100_000), 200),
        "1M-token windows, 1 x 900": (posted(1, 900, 1_000_000), 900),
        "5,000 turns, 1 sender": (posted(1, 5_000, 100_000), 5_000),
        "200 senders x 25 turns": (posted(200, 25, 100_000), 25),
    }
    table = Table("", "snapshots/s", "CPU ms each", "CPU x usual", "ack p99 ms", "page ms", "peak MB")
    with Lapse(**({"LAPSE_DATABASE_URL": options.database_url} if options.database_url else {})) as server:
        time.sleep(SETTLE_SECONDS)
        senders.post_all(server, "rest", posted(1, 200, 100_000)("shown"))
        page = httpx.URL(server.read("sessions/shown-0")["url"]).path
        if options.soak:
            return soak(server, options.soak, page)
        figures = {name: run(server, f"case{index}", *case, page) for index, (name, case) in enumerate(cases.items())}
        if options.stored:
            fill(server, options.stored // 200, 200)
            figures[f"usual, {options.stored:,} turns stored"] = run(server, "full", posted(5, 200, 100_000), 200, page)
    usual_cpu = next(iter(figures.values()))[1]
    for name, (rate, cpu, *rest) in figures.items():
        table.add_row(name, f"{rate:.0f}", f"{cpu:.1f}", f"{cpu / usual_cpu:.1f}", *(f"{value:.0f}" for value in rest))
    return Console(width=140).print(table)


_seed = itertools.count(100).__next__

if __name__ == "__main__":
    main()
