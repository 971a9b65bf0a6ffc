"""Ingest speed, acknowledgement time, disk, memory and start-up: Lapse through each way in, beside MLflow."""

import argparse
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Table

from benchmarks import bodies, senders, workload
from benchmarks.servers import Lapse, MLflow, Server

FORMS = ("genai", "openinference", "rest", "sdk")
SETTLE_SECONDS = 4


@dataclass
class Run:
    per_second: float
    p99_ms: float | None
    cpu_ms: float
    disk_mb: float | None
    idle_mb: float
    peak_mb: float
    start_seconds: float


def measure(server: Server, form: str, sessions: list[list[workload.Turn]]) -> Run:
    """Bodies are made before the clock starts. It stops when every turn is stored and, for Lapse, analysed."""
    snapshots = [[bodies.chat_snapshot(turn) for turn in turns] for turns in sessions if form == "sdk"]
    encoded = [[bodies.encode(turn, form) for turn in turns] for turns in sessions if form != "sdk"]
    count, acknowledgements = sum(map(len, sessions)), []
    with server:
        time.sleep(SETTLE_SECONDS)
        idle, cpu, started = server.memory_bytes(), server.cpu_seconds(), time.perf_counter()
        if isinstance(server, Lapse) and form == "sdk":
            senders.through_sdk(server, snapshots)
        else:
            acknowledgements = senders.post_all(server, form, list(encoded))
        server.wait_until_done([turns[0].session for turns in sessions], len(sessions[0]))
        seconds = time.perf_counter() - started
        return Run(
            per_second=count / seconds,
            p99_ms=statistics.quantiles(acknowledgements, n=100)[98] * 1e3 if acknowledgements else None,
            cpu_ms=(server.cpu_seconds() - cpu) / count * 1e3,
            disk_mb=None if "LAPSE_DATABASE_URL" in server.env else server.disk_bytes() / 1e6,
            idle_mb=idle / 1e6,
            peak_mb=max(server.peak_bytes, server.memory_bytes()) / 1e6,
            start_seconds=server.start_seconds,
        )


def report(title: str, runs: dict[str, Run], peer: Run | None) -> Table:
    """In brackets: how many times better than MLflow's faster run."""
    table = Table(
        "", "snapshots/s", "ack p99 ms", "CPU ms each", "disk MB", "idle MB", "peak MB", "start s", title=title
    )
    for name, run in runs.items():
        cells = []
        for figure, value in vars(run).items():
            theirs = getattr(peer, figure, None) if name.startswith("Lapse") else None
            ratio = theirs and value and (value / theirs if figure == "per_second" else theirs / value)
            cells.append(
                "" if value is None else f"{value:.{0 if value >= 100 else 1}f}" + (f" ({ratio:.1f}x)" if ratio else "")
            )
        table.add_row(name, *cells)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mlflow", type=Path, help="the mlflow program, in an environment of its own")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--windows", nargs="+", type=int, default=[100_000, 8_000], help="in tokens")
    parser.add_argument("--senders", type=int, default=5)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for window in options.windows:
        sessions = senders.sessions_of(options.senders, options.turns, window, options.seed)
        runs = {}
        if options.mlflow:
            runs = {f"MLflow, {form}": measure(MLflow(options.mlflow), form, sessions) for form in workload.CONVENTIONS}
        peer = max(runs.values(), key=lambda run: run.per_second, default=None)
        runs |= {f"Lapse, {form}": measure(Lapse(), form, sessions) for form in options.forms}
        title = f"{options.senders} sessions x {options.turns} turns, {window:,}-token windows"
        Console(width=140).print(report(title, runs, peer))


if __name__ == "__main__":
    main()
