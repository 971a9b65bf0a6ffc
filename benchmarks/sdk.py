"""What the SDK costs an agent, and how fast a server takes snapshots through it. The model is a simulation."""

import argparse
import json
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from typing import Any

import httpx2
import openai
from langchain_core.messages import convert_to_messages
from langchain_core.outputs import ChatGeneration, LLMResult
from openai.types.chat import ChatCompletion

from benchmarks import bodies, senders
from benchmarks.servers import Lapse
from memory_core import client

# Prepares a turn off the clock, and gives what is to be timed.
Way = Callable[[bodies.Json], Callable[[], object]]


class Traffic:
    """The bytes that the SDK writes to its sockets, headers included."""

    def __init__(self) -> None:
        self.sent = 0
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "http.client.send":
            self.sent += len(arguments[1])


def import_ms() -> float:
    program = "import time; t = time.perf_counter(); import memory_core.client; print(time.perf_counter() - t)"
    return 1000 * statistics.median(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(7))


def through_openai(lapse: client.Lapse | None) -> Way:
    reply: bodies.Json = {}
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=reply))
    model = openai.OpenAI(api_key="none", base_url="http://127.0.0.1", http_client=httpx2.Client(transport=transport))
    model = lapse.wrap(model) if lapse else model

    def prepare(turn: bodies.Json) -> Callable[[], object]:
        reply.update(choices=[{"index": 0, "message": turn["response"]}], usage=turn["usage"])
        body = {name: turn[name] for name in ("model", "messages", "tools")}
        # `create` ends in this call, after a check of its arguments that takes far longer than Lapse and would hide it.
        return lambda: model.post("/chat/completions", body=body, cast_to=ChatCompletion)

    return prepare


def through_snapshot(lapse: client.Lapse) -> Way:
    return lambda turn: lambda: lapse.snapshot(**turn | {"session": lapse.session})


def through_callback(lapse: client.Lapse) -> Way:
    callback = lapse.callback()

    def prepare(turn: bodies.Json) -> Callable[[], object]:
        *messages, reply = convert_to_messages([*turn["messages"], turn["response"]])
        result, run = LLMResult(generations=[[ChatGeneration(message=reply)]]), uuid.uuid4()

        def call() -> None:
            callback.on_chat_model_start({}, [messages], run_id=run, invocation_params={"tools": turn["tools"]})
            callback.on_llm_end(result, run_id=run)

        return call

    return prepare


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def report_cost(
    name: str, lapse: client.Lapse, way: Way, plain: Way | None, turns: list[bodies.Json], traffic: Traffic
) -> None:
    """Each turn is sent in a request of its own, as a real agent's would be, and only full windows are timed."""
    added, sent_before, cpu = [], traffic.sent, 0.0
    for number, turn in enumerate(turns):
        calls = [way(turn), plain(turn) if plain else lambda: None]
        # Whichever ran first would otherwise pay for cold caches.
        calls[1]()
        took = {call: milliseconds(call) for call in (calls[::-1] if number % 2 else calls)}
        added.append(took[calls[0]] - took[calls[1]])
        started = time.process_time()
        if not lapse.flush(60) or lapse.dropped:
            raise SystemExit("The server did not take every turn.")
        cpu += time.process_time() - started
    share = (traffic.sent - sent_before) / sum(len(json.dumps(turn)) for turn in turns)
    median = statistics.median(added[len(turns) // 2 :])
    print(f"{name:<12} {median:>14.2f} {1000 * cpu / len(turns):>22.2f} {share:>12.1%}")


def report_rate(server: Lapse, count: int, turns: int, window: int) -> None:
    sessions = [list(map(bodies.chat_snapshot, own)) for own in senders.sessions_of(count, turns, window, 1)]
    started, own_cpu, server_cpu = time.perf_counter(), time.process_time(), server.cpu_seconds()
    senders.through_sdk(server, sessions)
    server.wait_until_done([own[0]["session"] for own in sessions], turns)
    total = count * turns
    own_ms, server_ms = (
        1000 * used / total for used in (time.process_time() - own_cpu, server.cpu_seconds() - server_cpu)
    )
    print(f"\n{count} senders: {total / (time.perf_counter() - started):.0f} snapshots/s, stored and analysed")
    print(f"CPU for each: {own_ms:.2f} ms in the senders, {server_ms:.2f} ms in the server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--window", type=int, default=100_000, help="in tokens")
    parser.add_argument("--senders", type=int, default=5)
    options = parser.parse_args()
    print(f"import memory_core.client: {import_ms():.0f} ms\n")
    turns = list(map(bodies.chat_snapshot, senders.sessions_of(1, options.turns, options.window)[0]))
    traffic = Traffic()
    ways = {
        "wrap": (through_openai, through_openai(None)),
        "snapshot": (through_snapshot, None),
        "callback": (through_callback, None),
    }
    print(f"{'':<12} {'added ms/call':>14} {'background CPU ms/call':>22} {'bytes sent':>12}")
    with Lapse() as server:
        for name, (way, plain) in ways.items():
            lapse = client.Lapse(name, url=server.url, key=server.key)
            report_cost(name, lapse, way(lapse), plain, turns, traffic)
        report_rate(server, options.senders, options.turns, options.window)


if __name__ == "__main__":
    main()
