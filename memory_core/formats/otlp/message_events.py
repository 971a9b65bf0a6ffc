"""The GenAI conventions' older form: one event for each message, and one for the reply."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cachetools import LRUCache

from memory_core.formats.content import first
from memory_core.formats.otlp.flattened import parsed
from memory_core.formats.otlp.records import Record
from memory_core.jsonio import Json, dumps

CHOICE = "gen_ai.choice"
_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "developer", "user", "assistant", "tool", "function")}
WAITING_BYTES = 16 << 20
_BYTES_PER_EVENT = 500

# An event's time, name, content, and place among its exact copies in the same request.
_Key = tuple[int, str, bytes, int]


def name_of(event: Record) -> str:
    return event.name or event.text("event.name")


def is_message(event: Record) -> bool:
    return name_of(event) == CHOICE or name_of(event) in _ROLES


def message_of(event: Record) -> Json:
    """In the OpenAI Chat form. A log record has the fields in its body, and a span event in its attributes."""
    body = parsed(first(event.attributes, "gen_ai.event.content") if event.body is None else event.body)
    fields = body if isinstance(body, dict) else event.attributes if body is None else {"content": body}
    if name_of(event) == CHOICE and (reply := parsed(fields.get("message"))) is not None:
        fields = reply if isinstance(reply, dict) else {"content": reply}
    role = fields.get("role") or _ROLES.get(name_of(event), "assistant")
    message = {"role": role, "content": fields.get("content")}
    if calls := parsed(fields.get("tool_calls")):
        message["tool_calls"] = calls
    if role == "tool":
        message["tool_call_id"] = fields.get("id")
    return message


class Assembler:
    """Gathers a call's log records, which may come in several requests, until its reply closes it."""

    def __init__(self) -> None:
        self._by_span: LRUCache[tuple[str, str], dict[_Key, Record]] = LRUCache(WAITING_BYTES, _size)

    def calls(self, logs: Sequence[Record]) -> Iterator[Record]:
        """One record for each call that these logs complete or repeat, with its messages as events."""
        arrived: dict[tuple[str, str], dict[_Key, Record]] = {}
        copies: Counter[tuple[str, str, int, str, bytes]] = Counter()
        for log in logs:
            content = (log.start, name_of(log), dumps(message_of(log)))
            copies[log.trace, log.span, *content] += 1
            arrived.setdefault((log.trace, log.span), {})[*content, copies[log.trace, log.span, *content]] = log
        for span, new in arrived.items():
            rounds = list(_rounds(self._by_span.pop(span, {}) | new))
            touched = [events for events in rounds if not new.keys().isdisjoint(events)]
            for events in touched:
                records = list(events.values())
                if name_of(records[-1]) == CHOICE:
                    yield replace(records[0], end=records[-1].end, events=records, body=None)
            # A finished call is kept too, since a request that could not be stored is sent again.
            kept = {key: log for events in (*touched, rounds[-1]) for key, log in events.items()}
            if _size(kept) <= WAITING_BYTES:
                self._by_span[span] = kept


def _rounds(events: dict[_Key, Record]) -> Iterator[dict[_Key, Record]]:
    """Several calls share a span where only the agent is traced. A message after a reply starts the next."""
    current: dict[_Key, Record] = {}
    replied = False
    for key in sorted(events, key=lambda key: key[0]):
        if replied and key[1] != CHOICE:
            yield current
            current = {}
        current[key], replied = events[key], key[1] == CHOICE
    yield current


def _size(events: dict[_Key, Record]) -> int:
    return sum(2 * len(key[2]) + _BYTES_PER_EVENT for key in events)
