"""Memory policies on real logs, and the time to add a message.

python -m benchmarks.memory [LOG_OR_FOLDER...] [--budgets N...]
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, quantiles

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, trim_messages

from memory_core.demo import simulate
from memory_core.errors import BadInput
from memory_core.events import Snapshot
from memory_core.formats import blocks_of
from memory_core.jsonio import Json, loads
from memory_core.logs import find_logs, read_log
from memory_core.memory import POLICIES, Memory, Policy
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.replay import Outcome, Recording, record_log, replay
from memory_core.text import clip
from memory_core.window.blocks import Block, Slot
from memory_core.window.tokens import count_block

BUDGETS = (32_000, 48_000, 64_000)
CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
MEMORY_TOKENS = 100_000


@dataclass(frozen=True)
class TrimMessages(Policy):
    """LangChain's `trim_messages(strategy="last")` chooses what stays. It is given the same token counts."""

    name = "trim_messages"
    reason = "fifo"
    cutting = None
    notes_share = 0

    start_on: tuple[str, ...] = ("human", "ai")

    def make_room(self, history: History, candidates: Sequence[Entry]) -> None:
        sizes: Counter[str | None] = Counter()
        messages: dict[int, BaseMessage] = {}
        for entry in candidates:
            kind = AIMessage if entry.role in (Role.REPLY, Role.CALL) else HumanMessage
            messages[entry.message] = kind("", id=str(entry.message))
            sizes[str(entry.message)] += entry.tokens

        def count(counted: list[BaseMessage]) -> int:
            return sum(sizes[message.id] for message in counted)

        room = history.budget - (history.tokens - sizes.total())
        kept = trim_messages([*messages.values()], max_tokens=room, token_counter=count, start_on=self.start_on)
        ids = {message.id for message in kept}
        history.evict(entry for entry in candidates if str(entry.message) not in ids)


def compare_policies(recordings: Sequence[Recording], budgets: Sequence[int]) -> None:
    policies: dict[str, Policy] = {name: policy() for name, policy in POLICIES.items()}
    policies["trim_messages"] = TrimMessages()
    policies["  start_on=human"] = TrimMessages(("human",))
    outcomes = {
        name: [replay(recording, policy, budget).replayed for recording in recordings for budget in budgets]
        for name, policy in policies.items()
    }
    outcomes["as recorded"] = [recording.recorded for recording in recordings for _ in budgets]
    figures: dict[str, Callable[[Outcome], float]] = {
        "misses": lambda outcome: outcome.misses,
        "reloaded": lambda outcome: outcome.reloaded_tokens,
        "cost in $": lambda outcome: outcome.cost or 0,
        "evictions": lambda outcome: len(outcome.evictions),
    }
    edits = sum(recording.edits for recording in recordings)
    print(f"{len(recordings)} logs with {edits} edits, summed over budgets of {budgets}; ratios are to FIFO")
    print(f"{'':18}" + "".join(f"{name:>18}" for name in figures))
    for name, runs in outcomes.items():
        sums = [(sum(map(figure, runs)), sum(map(figure, outcomes["fifo"]))) for figure in figures.values()]
        print(f"{name:18}" + "".join(f"{own:>11,.0f} {own / (fifo or 1):>5.2f}x" for own, fifo in sums))
    _compare_by_log(recordings, outcomes["hybrid"], outcomes["fifo"])


def _compare_by_log(recordings: Sequence[Recording], hybrid: Sequence[Outcome], fifo: Sequence[Outcome]) -> None:
    """Misses are few, so this shows how far one log moves the ratio."""
    runs = len(fifo) // len(recordings)
    all_hybrid, all_fifo = (sum(outcome.misses for outcome in side) for side in (hybrid, fifo))
    print(f"\n{'misses by log':40}{'hybrid':>8}{'fifo':>8}{'ratio of the others':>22}")
    for place, recording in enumerate(recordings):
        ours, theirs = (sum(o.misses for o in side[place * runs : (place + 1) * runs]) for side in (hybrid, fifo))
        if ours or theirs:
            others = (all_hybrid - ours) / (all_fifo - theirs or 1)
            print(f"{clip(recording.session, 39):40}{ours:>8}{theirs:>8}{others:>21.2f}x")


def time_adding() -> None:
    """The demo's messages (code, edits, Maven logs), three times over, into a memory that is kept full."""
    messages = _demo_messages()
    memory, adding, fitting = Memory(MEMORY_TOKENS), [], []
    memory.extend(messages)
    memory.window()
    for message in messages * 3:
        if message["role"] == "assistant":
            fitting.append(_cpu_ms(memory.window, "openai"))
        counting = _cpu_ms(_count, blocks_of(Slot.MESSAGE, message))
        adding.append(_cpu_ms(memory.add, message) - counting)
    print(f"\nA hybrid memory of {MEMORY_TOKENS:,} tokens, in ms of CPU time")
    for name, times in (("add, beyond counting", adding), ("window, with evictions", fitting)):
        cuts = quantiles(times, n=100)
        print(f"{name:24} mean {mean(times):.2f}   median {cuts[49]:.2f}   p99 {cuts[98]:.2f}")


def _demo_messages() -> list[Json]:
    snapshots = [event for event in simulate("fifo", "benchmark") if isinstance(event, Snapshot)]
    windows = (snapshot.window["messages"] for snapshot in snapshots)
    raws = dict.fromkeys(raw for window in windows if isinstance(window, list) for raw in window)
    return [message for raw in raws if isinstance(raw, bytes) and (message := loads(raw))["role"] != "system"]


def _count(blocks: Sequence[Block]) -> int:
    return sum(map(count_block, blocks))


def _cpu_ms(work: Callable[..., object], argument: object) -> float:
    start = time.thread_time()
    work(argument)
    return (time.thread_time() - start) * 1000


def _recordings(paths: Sequence[Path]) -> list[Recording]:
    """The logs that hold an edit."""
    recordings = []
    for path in find_logs(paths):
        try:
            recordings.append(record_log(read_log(path)))
        except BadInput as error:
            print(f"Skipped {path}: {error}", file=sys.stderr)
    return [recording for recording in recordings if recording.edits]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, default=[CORPUS])
    parser.add_argument("--budgets", nargs="+", type=int, default=BUDGETS)
    options = parser.parse_args()
    if recordings := _recordings(options.logs):
        compare_policies(recordings, options.budgets)
    time_adding()


if __name__ == "__main__":
    main()
