"""CPU time to turn one OTLP span with a 100k-token window into a snapshot, beside decoding it in full."""

import json
import time
from collections.abc import Callable

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from benchmarks import workload
from memory_core.formats.otlp import Translator, protobuf

TURNS, WINDOW_TOKENS, FIRST_FULL_TURN, ROUNDS = 200, 100_000, 80, 5


def decode_fully(body: bytes) -> object:
    """The least that a store which keeps decoded attributes has to do."""
    [span] = ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0].spans
    attributes = {pair.key: pair.value.string_value for pair in span.attributes}
    return attributes, json.loads(attributes.get("gen_ai.input.messages", "[]"))


def translating() -> Callable[[bytes], object]:
    translator = Translator()
    return lambda body: translator.translate(protobuf.spans(body)).snapshots[0]


def milliseconds(work: Callable[[bytes], object], bodies: list[bytes]) -> float:
    start = time.process_time()
    for body in bodies:
        work(body)
    return (time.process_time() - start) / len(bodies) * 1000


def main() -> None:
    turns = list(workload.session(1, TURNS, WINDOW_TOKENS))[FIRST_FULL_TURN:]
    for convention in workload.CONVENTIONS:
        bodies = [workload.encode(turn, convention, time.time_ns()) for turn in turns]
        own = min(milliseconds(translating(), bodies) for _ in range(ROUNDS))
        plain = min(milliseconds(decode_fully, bodies) for _ in range(ROUNDS))
        size = sum(map(len, bodies)) / len(bodies) / 1000
        print(f"{convention:14} {size:.0f} KB a span: {own:.2f} ms, {own / plain:.1f}x the time of decoding it")


if __name__ == "__main__":
    main()
