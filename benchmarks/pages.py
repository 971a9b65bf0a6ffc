"""How much a page loads, how soon it is drawn, and how both grow with the session and the project."""

import argparse
import os
import shutil
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from playwright.sync_api import Page, sync_playwright
from rich.console import Console
from rich.table import Table

from benchmarks import bodies, workload
from benchmarks.servers import Lapse
from dashboard.bootstrap import load_django
from memory_core.client.lines import Encoder
from memory_core.jsonio import dumps
from memory_core.wire import read_snapshot

WINDOW_TOKENS = 100_000
LINES_PER_BATCH = 100
REPEATS = 7

# Each resolves with milliseconds, once the frame that shows the result has been painted.
_PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
_WATCH = f"""window.drawn = (async () => {{
    const result = "#chart .js-fill, #sessions .pager";
    while (!document.querySelector(result)) await new Promise((done) => setTimeout(done, 2));
    {_PAINTED}
    return performance.now();
}})();"""
_STEPPED = f"""async () => {{
    const shown = () => document.getElementById("turn").dataset.turn;
    const [before, started] = [shown(), performance.now()];
    document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key: "ArrowLeft", bubbles: true }}));
    while (shown() === before) await new Promise((done) => setTimeout(done, 1));
    {_PAINTED}
    return performance.now() - started;
}}"""
_BYTES = """() => {
    const entries = performance.getEntries().filter((entry) => entry.transferSize && !entry.name.includes("/static/"));
    return ["transferSize", "decodedBodySize"].map((size) => entries.reduce((sum, entry) => sum + entry[size], 0));
}"""


@dataclass
class Run:
    sent_kb: float
    inflated_kb: float
    drawn_ms: float
    turn_ms: float | None
    queries: int


def store_session(server: Lapse, seed: int, turns: int) -> str:
    """Returns the address of its page."""
    encoder = Encoder()
    lines: Iterator[bytes] = (
        encoder.line(read_snapshot(dumps(bodies.chat_snapshot(turn))))
        for turn in workload.session(seed, turns, WINDOW_TOKENS)
    )
    while batch := b"".join(islice(lines, LINES_PER_BATCH)):
        stored = server.client.post("/api/v1/batch", content=batch).raise_for_status().json()["results"][0]
    server.wait_until_done([stored["session"]], turns)
    return str(stored["url"])


def fill_list(total: int) -> None:
    """Copies of a real session's row, which is all that the list reads."""
    from dashboard.agent_sessions.models import Session

    row = Session.objects.values().earliest("id")
    del row["id"], row["public_id"]
    numbers = range(Session.objects.count(), total)
    Session.objects.bulk_create(Session(**row | {"name": f"copy-{n}", "peak_tokens": n}) for n in numbers)


def count_queries(url: str) -> int:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from dashboard.accounts.links import operator

    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(operator())
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    return len(queries)


def measure(page: Page, url: str, is_session: bool) -> Run:
    """Medians. The first loads fill the browser's caches, and are left out."""
    times = []
    for _ in range(3 + REPEATS):
        page.goto(url)
        times.append(page.evaluate("drawn"))
        time.sleep(0.5)
    sent, inflated = page.evaluate(_BYTES)
    steps = [page.evaluate(_STEPPED) for _ in range(3 * REPEATS) if is_session]
    turn_ms = statistics.median(steps) if steps else None
    return Run(sent / 1e3, inflated / 1e3, statistics.median(times[-REPEATS:]), turn_ms, count_queries(url))


def report(pairs: list[dict[str, Run]]) -> Table:
    """In brackets: against the smaller of the pair."""
    table = Table("", "KB sent", "KB raw", "drawn ms", "next turn ms", "queries")
    for pair in pairs:
        small = next(iter(pair.values()))
        for name, run in pair.items():
            drawn = f"{run.drawn_ms:.0f} ({run.drawn_ms / small.drawn_ms:.1f}x)"
            turn = f"{run.turn_ms:.0f} ({run.turn_ms / small.turn_ms:.1f}x)" if run.turn_ms and small.turn_ms else ""
            table.add_row(name, f"{run.sent_kb:.0f}", f"{run.inflated_kb:.0f}", drawn, turn, str(run.queries))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, nargs=2, default=(200, 5_000))
    parser.add_argument("--sessions", type=int, nargs=2, default=(100, 10_000))
    options = parser.parse_args()
    with Lapse() as server, sync_playwright() as playwright:
        os.environ.update(server.settings(), DJANGO_ALLOW_ASYNC_UNSAFE="1")
        load_django()
        urls = {turns: store_session(server, seed, turns) for seed, turns in enumerate(options.turns)}
        profile, program = server.folder / "profile", shutil.which("chromium")
        browser = playwright.chromium.launch_persistent_context(
            profile, executable_path=program, viewport={"width": 1440, "height": 900}
        )
        page = browser.new_page()
        page.goto(server.sign_in_link())
        page.add_init_script(_WATCH)
        sessions = {f"{n:,} turns": measure(page, f"{url}?turn={n}", True) for n, url in urls.items()}
        lists = {}
        for total in options.sessions:
            fill_list(total)
            lists[f"{total:,} sessions"] = measure(page, f"{server.url}/p/1/sessions", False)
        browser.close()
    Console().print(report([sessions, lists]))


if __name__ == "__main__":
    main()
