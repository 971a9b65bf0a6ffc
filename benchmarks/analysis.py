"""The CPU time that analysis takes for a turn, early and late in a long session, and on one huge block."""

import argparse
import json
import time
from collections.abc import Iterator
from functools import lru_cache
from statistics import mean

from benchmarks import bodies, workload
from memory_core import offline
from memory_core.analysis import Analysis
from memory_core.events import Details, Items, Snapshot, Usage
from memory_core.window.blocks import Block, Kind, Message, Slot
from memory_core.window.timeline import Frame

SAMPLE_TURNS = 200
HUGE_TEXTS = {
    "source code": "def total(cart):\n    return cart.sum / cart.count\n",
    "one line": "word ",
    "digits": "1",
    "spaces": " ",
    "numbered lines": "     1\tx\n     2\ty\n",
}


def frames(turns: int, window_tokens: int) -> Iterator[Frame]:
    framer = offline.Framer()
    system, task = (
        _raw({"role": "system", "content": workload.SYSTEM}),
        _raw({"role": "user", "content": workload.TASK}),
    )
    for turn in workload.session(1, turns, window_tokens):
        messages: Items = [system, *[task] * turn.has_task, *(raw for step in turn.history for raw in _pair(step))]
        details = Details(usage=Usage(turn.tokens), limit=2 * window_tokens)
        reply = _pair(turn.reply)[0]
        yield framer.frame(Snapshot(turn.session, {"messages": messages}, turn.number, None, details, [reply]))


def milliseconds_by_turn(session: Iterator[Frame]) -> list[float]:
    analysis, times = Analysis("benchmark"), []
    for frame in session:
        start = time.process_time()
        analysis.feed(frame)
        times.append(1000 * (time.process_time() - start))
    return times


def huge_block_session(text: str) -> Iterator[Frame]:
    """The text as a request, a file, an edit, a command and its output, and then as the summary of it all."""
    calls = {"read_file": {}, "edit_file": {"old": text, "new": f"{text}!"}, "write_file": {"content": text}}
    blocks = [Block(Kind.TEXT, "user", text)]
    for name, arguments in (calls | {"bash": {"command": text}, "search": {"query": text}}).items():
        blocks.append(Block(Kind.CALL, "assistant", json.dumps({"path": "a.py", **arguments}), name, name))
        blocks.append(Block(Kind.RESULT, "tool", text, name))
    blocks.append(Block(Kind.TEXT, "user", f"Summary so far: {text}"))
    for block in blocks:
        block.tokens = len(block.text) // workload.CHARS_PER_TOKEN
    *history, summary = (Message(bytes([n]), Slot.MESSAGE, (block,)) for n, block in enumerate(blocks))
    windows = [*(history[:end] for end in range(1, len(history) + 1, 2)), [summary]]
    return (Frame(str(number), number, window, Details()) for number, window in enumerate(windows, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5_000)
    parser.add_argument("--window", type=int, default=100_000, help="in tokens")
    options = parser.parse_args()
    times = milliseconds_by_turn(frames(options.turns, options.window))
    early, late = mean(times[SAMPLE_TURNS // 2 :][:SAMPLE_TURNS]), mean(times[-SAMPLE_TURNS:])
    print(f"{len(times):,} turns: {mean(times):.2f} ms a turn")
    print(f"around turn 200: {early:.2f} ms; at the end: {late:.2f} ms ({late / early:.2f} times)")
    for name, unit in HUGE_TEXTS.items():
        small, large = (sum(milliseconds_by_turn(huge_block_session(unit * (n // len(unit))))) for n in (10**6, 10**7))
        print(f"{name}: {small:.0f} ms with 1 MB blocks, {large:.0f} ms with 10 MB ({large / small:.1f} times)")


@lru_cache(maxsize=1_000)
def _pair(step: workload.Step) -> tuple[bytes, bytes]:
    return _raw(bodies.call_message(step)), _raw(bodies.result_message(step))


def _raw(message: object) -> bytes:
    return json.dumps(message).encode()


if __name__ == "__main__":
    main()
