"""Small HTTP servers on loopback: a stand-in for OpenAI and Anthropic, and a relay in front of Lapse."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

TEXT = '{"answer": "café"}'
ARGUMENTS = '{"path": "a.py"}'
INPUT_TOKENS = 1234


class Loopback:
    """Serves `answer(path, headers, body) -> (status, headers, chunks)`; a status of None hangs up."""

    def __init__(self):
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, headers, chunks = outer.answer(self.path, self.headers, body)
                if status:
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    for chunk in chunks:
                        self.wfile.write(chunk)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Relay(Loopback):
    """Passes requests on to Lapse and keeps them. `faults` are used up one a request; `down` lasts."""

    def __init__(self, target):
        self.target, self.bodies, self.keys, self.faults, self.down, self.limit = target, [], [], [], False, None
        self.poison = None
        super().__init__()

    def answer(self, path, headers, body):
        self.keys.append(headers["authorization"])
        fault = self.faults.pop(0) if self.faults else None
        if self.down:
            return None, {}, []
        if isinstance(fault, tuple):
            return *fault, [b"{}"]
        if self.limit and len(body) > self.limit:
            return 413, {}, [b"too large"]
        if self.poison and self.poison in body:
            return 500, {}, [b"{}"]
        self.bodies.append(body)
        passed = {"authorization": headers["authorization"]}
        reply = httpx.request("POST" if body else "GET", self.target + path, content=body, headers=passed, verify=False)
        return None if fault == "lose the answer" else reply.status_code, {}, [reply.content]

    @property
    def lines(self):
        return [json.loads(line) for body in self.bodies for line in body.splitlines()]


class FakeModels(Loopback):
    """Every reply is TEXT and a call of `read_file`. `failures` are statuses to answer with first."""

    def __init__(self):
        self.requests, self.failures = [], []
        super().__init__()

    def answer(self, path, headers, body):
        request = json.loads(body)
        self.requests.append(request)
        json_type = {"content-type": "application/json"}
        if self.failures:
            return self.failures.pop(0), json_type | {"retry-after-ms": "1"}, [b'{"error": {"message": "no"}}']
        name = path.partition("?")[0].rpartition("/")[2]
        if name not in _REPLIES:
            return 200, json_type, [b'{"input_tokens": 5}']
        whole, events = _REPLIES[name](len(self.requests))
        if not request.get("stream"):
            return 200, json_type | {"content-encoding": "gzip"}, [gzip.compress(json.dumps(whole).encode())]
        sse = [
            f"event: {e.get('type')}\n" * ("type" in e) + f"data: {json.dumps(e, ensure_ascii=False)}\n\n"
            for e in events
        ]
        sse += ["data: [DONE]\n\n"] * (name == "completions")
        return 200, {"content-type": "text/event-stream"}, [text.encode() for text in sse]


def _chat(number):
    head = {"id": f"chatcmpl-{number}", "model": "gpt-4o", "created": 1}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": 9, "total_tokens": INPUT_TOKENS + 9}
    call = {"id": f"call_{number}", "type": "function", "function": {"name": "read_file", "arguments": ARGUMENTS}}
    message = {"role": "assistant", "content": TEXT, "tool_calls": [call]}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    deltas = [
        {"role": "assistant", "content": TEXT[:5]},
        {"content": TEXT[5:]},
        {"tool_calls": [call | {"index": 0, "function": {"name": "read_file", "arguments": ARGUMENTS[:4]}}]},
        {"tool_calls": [{"index": 0, "function": {"arguments": ARGUMENTS[4:]}}]},
    ]
    choices = [[{"index": 0, "delta": delta}] for delta in deltas]
    choices.append([{"index": 0, "delta": {}, "finish_reason": "tool_calls"}])
    chunk = head | {"object": "chat.completion.chunk"}
    events = [*(chunk | {"choices": each} for each in choices), chunk | {"choices": [], "usage": usage}]
    return head | {"object": "chat.completion", "choices": [choice], "usage": usage}, events


def _responses(number):
    part = {"type": "output_text", "text": TEXT, "annotations": []}
    output = [
        {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed", "content": [part]},
        {"type": "function_call", "call_id": f"call_{number}", "name": "read_file", "arguments": ARGUMENTS},
    ]
    head = {"id": f"resp_{number}", "object": "response", "model": "gpt-4o", "created_at": 1, "output": []}
    whole = head | {
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 9},
    }
    events = [{"type": "response.created", "response": head}]
    for index, item in enumerate(output):
        events += [
            {"type": f"response.output_item.{step}", "output_index": index, "item": item} for step in ("added", "done")
        ]
    return whole, [*events, {"type": "response.completed", "response": whole}]


def _anthropic(number):
    use = {"type": "tool_use", "id": f"call_{number}", "name": "read_file", "input": {}}
    usage = {"input_tokens": 34, "cache_read_input_tokens": INPUT_TOKENS - 34, "output_tokens": 1}
    head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "claude-test", "content": []}
    content = [{"type": "text", "text": TEXT}, use | {"input": json.loads(ARGUMENTS)}]
    blocks = [
        ({"type": "text", "text": ""}, "text_delta", "text", TEXT),
        (use, "input_json_delta", "partial_json", ARGUMENTS),
    ]
    events = [{"type": "message_start", "message": head | {"usage": usage}}]
    for index, (block, kind, field, text) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        for piece in (text[:5], text[5:]):
            events.append({"type": "content_block_delta", "index": index, "delta": {"type": kind, field: piece}})
        events.append({"type": "content_block_stop", "index": index})
    ending = {"stop_reason": "tool_use"}
    events.append({"type": "message_delta", "delta": ending, "usage": {"output_tokens": 9, "input_tokens": None}})
    return head | ending | {"content": content, "usage": usage | {"output_tokens": 9}}, [
        *events,
        {"type": "message_stop"},
    ]


_REPLIES = {"completions": _chat, "responses": _responses, "messages": _anthropic}
