"""Concurrent senders, one for each session, each waiting for an answer before its next turn."""

import http.client
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks import bodies, workload
from benchmarks.servers import Lapse, Server
from memory_core import client

_WAYS = {"rest": ("/api/v1/snapshots", "application/json"), "otlp": ("/v1/traces", "application/x-protobuf")}
_MAX_TRIES = 100


def post_all(server: Server, form: str, sessions: list[Iterable[bytes]]) -> list[float]:
    """Each acknowledgement's time in seconds, waits after a 429 or 503 included."""
    with ThreadPoolExecutor(len(sessions)) as pool:
        return [took for own in pool.map(lambda sent: list(_post(server, form, sent)), sessions) for took in own]


def _post(server: Server, form: str, requests: Iterable[bytes]) -> Iterator[float]:
    path, content_type = _WAYS.get(form, _WAYS["otlp"])
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    for body in requests:
        started = time.perf_counter()
        for _ in range(_MAX_TRIES):
            connection.request("POST", path, body, server.headers | {"Content-Type": content_type})
            reply = connection.getresponse()
            answer = reply.read()
            if reply.status not in (429, 503):
                break
            time.sleep(float(reply.getheader("Retry-After", "1")))
        if reply.status >= 300:
            raise SystemExit(f"{type(server).__name__} answered {reply.status}: {answer[:300]!r}")
        yield time.perf_counter() - started
    connection.close()


def through_sdk(server: Lapse, sessions: list[list[bodies.Json]]) -> None:
    def send(snapshots: list[bodies.Json]) -> None:
        lapse = client.Lapse(url=server.url, key=server.key)
        for snapshot in snapshots:
            lapse.snapshot(**snapshot)
        lapse.flush(timeout=120)

    with ThreadPoolExecutor(len(sessions)) as pool:
        list(pool.map(send, sessions))


def sessions_of(count: int, turns: int, window: int, first_seed: int = 0) -> list[list[workload.Turn]]:
    return [list(workload.session(seed, turns, window)) for seed in range(first_seed, first_seed + count)]
