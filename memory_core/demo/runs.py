"""Runs the scripted agent, and gives what it would have sent to Lapse."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from memory_core.demo import shop
from memory_core.demo.agent import Agent, Reply
from memory_core.demo.toolbox import Toolbox, plain_tools, served_tools
from memory_core.events import Details, Event, EvictionReport, Snapshot, Usage
from memory_core.jsonio import Json, RawJson, dumps
from memory_core.memory import Fifo, Hybrid, Memory, Policy
from memory_core.window.tokens import count_text

MODEL, LIMIT = "gpt-4o", 128_000
# How long a run lasts on its own clock, roughly. By default it ends about now.
DURATION = timedelta(minutes=25)
MAX_TURNS = 200

SYSTEM_PROMPT = f"""You are a coding agent working on shop-api, a Spring Boot 3 service in Java 21.

The sources are in {shop.SOURCES}, in the packages api, config, controller, model and service. Flyway applies the \
files in {shop.MIGRATIONS}, and Maven runs the tests. A typical piece of work is to read the code, change it, run the \
tests and fix what fails. The user likes short progress notes."""
_FIRST_REQUEST = """We are moving all 18 REST controllers from ResponseEntity to our ApiResponse<T> envelope, one area \
at a time. Do not change the database schema.

Start with the {area} area: {names}."""
_NEXT_REQUEST = "Thanks. Now the {area} area: {names}."

_OUTPUT_TOKENS_A_SECOND = 90
_TEST_SECONDS, _USER_SECONDS = 42, 50
# OpenAI caches a prompt's prefix in steps of this size.
_CACHE_STEP = 128


class Setup(NamedTuple):
    title: str
    policy: Policy
    budget: int
    tools: Callable[[Path], AbstractContextManager[Toolbox]]


SETUPS = {
    "fifo": Setup(
        "Move 18 controllers to ApiResponse, FIFO window (simulated)", Fifo(down_to=0.5), 112_000, plain_tools
    ),
    "hybrid": Setup(
        "Move 18 controllers to ApiResponse, hybrid memory and MCP (simulated)", Hybrid(), 28_000, served_tools
    ),
}


def simulate(setup: str, session: str, start: datetime | None = None, root: Path | None = None) -> Iterator[Event]:
    """One run's events in order, each report before its snapshot. It works in a temporary folder, or in `root`."""
    with tempfile.TemporaryDirectory(prefix="lapse-demo-") as temporary:
        folder = root or Path(temporary)
        shop.create(folder)
        with SETUPS[setup].tools(folder) as toolbox:
            run = _Run(SETUPS[setup], session, toolbox, start or datetime.now(UTC) - DURATION)
            for place, (area, resources) in enumerate(shop.AREAS.items()):
                names = ", ".join(f"{resource.name}Controller" for resource in resources)
                yield from run.serve((_NEXT_REQUEST if place else _FIRST_REQUEST).format(area=area, names=names))


class _Run:
    def __init__(self, setup: Setup, session: str, toolbox: Toolbox, start: datetime) -> None:
        self._setup, self._session, self._toolbox, self._now = setup, session, toolbox, start
        self._memory = Memory(setup.budget, setup.policy, system=SYSTEM_PROMPT, tools=toolbox.definitions)
        self._turns = count(1)
        self._cached = 0

    def serve(self, request: str) -> Iterator[Event]:
        """The agent works on one request until it hands back to the user."""
        self._memory.add({"role": "user", "content": request})
        tools = [tool["function"]["name"] for tool in self._toolbox.definitions]
        for turn in self._turns:
            if turn > MAX_TURNS:
                raise RuntimeError(f"the scripted agent has not finished after {MAX_TURNS} turns")
            window = self._memory.window()
            reply = Agent(window["messages"], tools).reply()
            message = _message(reply, turn)
            yield from self._report(turn, window, message)
            self._memory.add(message)
            for call, (tool, arguments) in zip(message.get("tool_calls", ()), reply.calls, strict=True):
                result = self._toolbox.call(tool, arguments, self._now)
                self._memory.add({"role": "tool", "tool_call_id": call["id"], "content": result})
                self._now += timedelta(seconds=_TEST_SECONDS if "mvn" in arguments.get("command", "") else 0.2)
            if not reply.calls:
                self._now += timedelta(seconds=_USER_SECONDS)
                return

    def _report(self, turn: int, window: Json, reply: Json) -> Iterator[Event]:
        memory, response = self._memory, dumps(reply)
        if evicted := memory.evicted:
            self._cached = 0
            yield EvictionReport(self._session, turn, evicted.reason, [*map(dumps, evicted.messages)], evicted.summary)
        usage = Usage(memory.tokens, count_text(response.decode()), self._cached)
        fields: dict[str, RawJson | list[RawJson | range]] = {
            name: [*map(dumps, items)] for name, items in window.items()
        }
        yield Snapshot(
            self._session,
            fields,
            turn,
            details=Details(MODEL, LIMIT, "/home/dev/shop-api", usage),
            response=[response],
            time=self._now,
            agent="scripted-agent",
            title=self._setup.title,
            tags=("simulated", f"policy={self._setup.policy.name}"),
        )
        self._cached = memory.tokens // _CACHE_STEP * _CACHE_STEP
        self._now += timedelta(seconds=1.5 + usage.output / _OUTPUT_TOKENS_A_SECOND)


def _message(reply: Reply, turn: int) -> Json:
    calls = [
        {
            "id": f"call_{turn}_{place}",
            "type": "function",
            "function": {"name": tool, "arguments": dumps(given).decode()},
        }
        for place, (tool, given) in enumerate(reply.calls)
    ]
    return {"role": "assistant", "content": reply.text} | ({"tool_calls": calls} if calls else {})
