"""Small agent logs for tests, and what Lapse makes of them."""

import io
import json

from memory_core.events import EvictionReport, Snapshot
from memory_core.formats import blocks_of
from memory_core.jsonio import loads
from memory_core.logs import Log
from memory_core.offline import analyze
from memory_core.window.blocks import WINDOW_FIELDS, Slot


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def encoded(log):
    """A list is JSON Lines, and an object an indented document."""
    if isinstance(log, bytes):
        return log
    return jsonl(log) if isinstance(log, list) else json.dumps(log, indent=2).encode()


def events(log, name="log.jsonl"):
    return list(Log(name).read(io.BytesIO(encoded(log))))


def turns(log):
    return [event for event in events(log) if isinstance(event, Snapshot)]


def reports(log):
    return [event for event in events(log) if isinstance(event, EvictionReport)]


def sessions(log):
    return analyze(events(log))


def evictions(log):
    return [(each.turn.number, each.reason) for session in sessions(log) for each in session.evictions]


def blocks(messages):
    return [block for raw in messages for block in blocks_of(Slot.MESSAGE, loads(raw))]


def window(snapshot):
    (messages,) = (value for name, value in snapshot.window.items() if WINDOW_FIELDS[name] is Slot.MESSAGE)
    return blocks(messages)


def texts(snapshot):
    return [block.text for block in window(snapshot)]


def marks(snapshot):
    return [str(block.mark) for block in window(snapshot)]


def orphans(session):
    stays = (stay for change in session.changes for stay in change.entered)
    return [stay for stay in stays if stay.block.kind == "result" and not stay.call]


class ClaudeLog(list):
    """Each line is the child of the one before, unless `parentUuid` says otherwise. Methods return the uuid."""

    def line(self, kind, **fields):
        uuid = f"u{len(self)}"
        parent = next((line["uuid"] for line in reversed(self) if "uuid" in line), None)
        self.append({"type": kind, "uuid": uuid, "parentUuid": parent, "sessionId": "s1", "cwd": "/app"} | fields)
        return uuid

    def user(self, content, **fields):
        return self.line("user", message={"role": "user", "content": content}, **fields)

    def reply(self, part, reply_id=None, tokens=1000, model="claude-test", **fields):
        message = {
            "role": "assistant",
            "id": reply_id or f"m{len(self)}",
            "model": model,
            "content": [{"type": "text", "text": part} if isinstance(part, str) else part],
            "usage": {"input_tokens": 3, "cache_read_input_tokens": tokens - 10, "cache_creation_input_tokens": 7},
        }
        return self.line("assistant", message=message, **fields)

    def call(self, call_id, path="/app/cart.py", **fields):
        return self.reply({"type": "tool_use", "id": call_id, "name": "Read", "input": {"file_path": path}}, **fields)

    def result(self, call_id, content, **fields):
        return self.user([{"type": "tool_result", "tool_use_id": call_id, "content": content}], **fields)

    def compact(self, summary, **metadata):
        self.line("system", subtype="compact_boundary", parentUuid=None, compactMetadata=metadata)
        return self.user(summary, isCompactSummary=True)


class CodexLog(list):
    def __init__(self, **meta):
        self.total = 0
        self.line("session_meta", {"id": "c1", "cwd": "/app", "base_instructions": {"text": "Be brief."}} | meta)
        self.line("event_msg", {"type": "task_started", "model_context_window": 9000})

    def line(self, kind, payload):
        self.append({"timestamp": "2026-01-02T03:04:05Z", "type": kind, "payload": payload})

    def say(self, role, *words):
        self.line("response_item", codex_message(role, *words))

    def call(self, call_id):
        call = {"type": "function_call", "call_id": call_id, "name": "exec_command", "arguments": '{"cmd":"ls"}'}
        self.line("response_item", call)

    def output(self, call_id, text):
        self.line("response_item", {"type": "function_call_output", "call_id": call_id, "output": text})

    def count(self, tokens, repeated=False):
        self.total += 0 if repeated else tokens
        last, total = {"input_tokens": tokens, "cached_input_tokens": tokens // 2}, {"input_tokens": self.total}
        info = {"last_token_usage": last, "total_token_usage": total, "model_context_window": 9000}
        self.line("event_msg", {"type": "token_count", "info": info})


def codex_message(role, *words):
    kind = "output_text" if role == "assistant" else "input_text"
    return {"type": "message", "role": role, "content": [{"type": kind, "text": text} for text in words]}
