"""One small log of each agent. Every call builds a new one, which a test may change."""

import json

from tests.support.logs import ClaudeLog, CodexLog, codex_message

LISTING = "\n".join(f"{number}\tprice_{number} = tax * {number}" for number in range(1, 80))


def claude_code():
    log = ClaudeLog()
    log.user("Fix the cart. 价格\u2028twice")
    log.reply("Looking.", "m1")
    log.call("t1", reply_id="m1")
    log.result("t1", LISTING)
    log.call("t2", "/app/tax.py", reply_id="m2", tokens=2000)
    log.result("t2", "RATE = 2")
    log.call("t3", "/app/vat.py", reply_id="m2", tokens=2000)
    log.result("t3", "VAT = 3")
    log.compact("The cart is being fixed.")
    log.call("t4", tokens=500)
    log.result("t4", LISTING)
    answer = log.reply("Fixed.", tokens=900)
    log.user("Now the footer")
    log.reply("Footer done.", tokens=950)
    log.user("Now the header", parentUuid=answer)
    log.reply("Header done.", tokens=960)
    return log


def codex():
    log = CodexLog()
    log.say("user", "Fix the cart")
    log.say("assistant", "Looking.")
    log.call("a")
    log.output("a", "cart.py")
    log.count(100)
    log.say("assistant", "Cut off")
    log.say("user", "Go on")
    log.call("b")
    log.count(200)
    log.output("b", "tax.py")
    history = [codex_message("user", "Fix the cart"), {"type": "compaction", "encrypted_content": "xyz"}]
    log.line("compacted", {"message": "", "replacement_history": history})
    log.say("assistant", "Done.")
    log.count(50)
    return log


def chat_call(call_id, name="bash", **arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def openhands_v0():
    log = []

    def event(source, **fields):
        log.append({"id": len(log), "source": source, "timestamp": f"2025-05-01T10:00:{len(log):02}"} | fields)

    def run(*names, tokens):
        calls = [chat_call(name, "execute_bash", command=f"cat {name}") for name in names]
        usage = {"prompt_tokens": 4, "cache_creation_input_tokens": tokens - 4}
        response = {"id": names[0], "choices": [{"message": {"content": "Next.", "tool_calls": calls}}], "usage": usage}
        for name in names:
            event("agent", action="run", tool_call_metadata={"tool_call_id": name, "model_response": response})
            event("agent", observation="run", cause=len(log) - 1, content=f"text of {name}")

    def condense(start, end, summary):
        span = {"forgotten_events_start_id": start, "forgotten_events_end_id": end, "forgotten_event_ids": None}
        event("agent", action="condensation", args=span | {"summary": summary, "summary_offset": 2})

    event("agent", action="system", args={"content": "You code.", "tools": [{"function": {"name": "execute_bash"}}]})
    event("user", action="message", args={"content": "Fix the cart"})
    event("environment", observation="agent_state_changed", content="")
    run("a", "b", tokens=100)
    run("c", tokens=200)
    condense(3, 6, "Read a and b.")
    run("d", tokens=150)
    condense(7, 9, "Read a, b and c.")
    event("agent", action="message", args={"content": "Done."})
    return log


def openhands_v1():
    def event(key, kind, source="agent", **fields):
        return {"id": key, "kind": kind, "source": source, "timestamp": "2026-01-01T00:00:00"} | fields

    def action(key, response):
        call = {"id": "same", "name": "terminal", "arguments": json.dumps({"command": f"cat {key}"})}
        return event(key, "ActionEvent", tool_name="terminal", tool_call_id="same", tool_call=call) | {
            "llm_response_id": response
        }

    def seen(key):
        observation = {"content": [{"type": "text", "text": f"text of {key}"}], "exit_code": 0}
        return event(f"{key}!", "ObservationEvent", "environment", action_id=key, observation=observation)

    return [
        event("s", "SystemPromptEvent", system_prompt={"text": "You code."}, tools=[{"title": "terminal"}]),
        event("u", "MessageEvent", "user", llm_message={"content": [{"type": "text", "text": "Fix the cart"}]}),
        action("a", "r1"),
        action("b", "r1"),
        seen("b"),
        seen("a"),
        action("c", "r2"),
        event("e", "AgentErrorEvent", tool_call_id="same", error="No such file"),
        event("k", "Condensation", "environment", forgotten_event_ids=["a", "a!", "b", "b!"], summary="Read a and b."),
        event("m", "MessageEvent", llm_message={"content": [{"type": "text", "text": "Done."}]}),
    ]


def swe_agent():
    """In the text protocol, with one reply that could not be parsed and one observation elided."""

    def acted(command):
        return {"role": "assistant", "content": f"Next.\n```\n{command}\n```", "action": command}

    def step(said, query):
        return {"action": said.get("action", ""), "response": said["content"], "query": query}

    start = [{"role": "system", "content": "You code."}, {"role": "user", "content": "Fix the cart"}]
    history = [*start, acted("ls"), {"role": "user", "content": "cart.py"}, acted("pwd")]
    history += [{"role": "user", "content": "/app"}, acted("date"), {"role": "user", "content": "Monday"}, acted("id")]
    failed = {"role": "assistant", "content": "Hmm.", "message_type": "assistant"}
    retry = [*history[:4], failed, {"role": "user", "content": "Use a code block.", "message_type": "user"}]
    elided = [*history[:3], {"role": "user", "content": "Old environment output: (1 lines omitted)"}, *history[4:8]]
    steps = [step(history[2], start), step(failed, history[:4]), step(history[4], retry), step(history[6], history[:6])]
    steps += [step(history[8], elided), step({"content": "Exit due to cost limit"}, [{}])]
    return {"trajectory": steps, "history": history, "replay_config": json.dumps({"agent": {"model": {"name": "m"}}})}


def mini_swe_agent():
    def reply(content, tokens):
        return {"role": "assistant", "content": content, "extra": {"response": {"usage": {"prompt_tokens": tokens}}}}

    messages = [
        {"role": "system", "content": "You code."},
        {"role": "user", "content": "Fix the cart"},
        reply("Look.\n```bash\ncat cart.py\n```", 100),
        {"role": "user", "content": "<returncode>1</returncode>\n<output>\nNo such file\n</output>"},
        reply("```bash\nls\n```\n```bash\npwd\n```", 200),
        {"role": "user", "content": "Please always provide EXACTLY ONE action."},
        reply("```bash\nls\n```", 300),
    ]
    return {"trajectory_format": "mini-swe-agent-1", "instance_id": "cart-1", "info": {}, "messages": messages}


def atif():
    def act(*keys, **fields):
        calls = [
            {"tool_call_id": key, "function_name": "bash_command", "arguments": {"keystrokes": key}} for key in keys
        ]
        seen = {"results": [{"content": f"screen after {keys[-1]}"}]}
        return {"source": "agent", "tool_calls": calls, "observation": seen, "metrics": {"prompt_tokens": 90}} | fields

    steps = [
        {"source": "user", "message": "Fix the cart"},
        act("old", is_copied_context=True),
        act("ls", "pwd"),
        {"source": "system", "message": "Performed context summarization and handoff to continue task."},
        {"source": "user", "message": "Here are the answers."},
        act("id"),
    ]
    return {"schema_version": "ATIF-v1.6", "session_id": "a1", "agent": {"name": "terminus-2"}, "steps": steps}


def gemini_reply(key, text, tokens, output=None):
    record = {"id": key, "type": "gemini", "content": text, "tokens": {"input": tokens} if tokens else None}
    if output:
        answer = {"functionResponse": {"id": f"{key}c", "name": "read_file", "response": {"output": output}}}
        record["toolCalls"] = [{"id": f"{key}c", "name": "read_file", "args": {"file_path": key}, "result": [answer]}]
    return record


def gemini_cli():
    return [
        {"sessionId": "g1", "projectHash": "p", "startTime": "2026-01-01T00:00:00Z"},
        {"id": "u1", "type": "user", "content": [{"text": "Fix the cart"}]},
        gemini_reply("a", "Looking.", None),
        gemini_reply("a", "Looking.", 100, "text of a"),
        {"$set": {"lastUpdated": "2026-01-01T00:00:01Z"}},
        gemini_reply("b", "Fixed.", 200),
        {"id": "u2", "type": "user", "content": "Now the footer"},
        gemini_reply("c", "Footer done.", 300),
        {"$rewindTo": "u2"},
        {"id": "u3", "type": "user", "content": "Now the header"},
        gemini_reply("d", "Header done.", 300),
    ]


def opencode():
    def message(key, role, at, *parts, **info):
        tokens = {"input": 10, "output": 1, "cache": {"read": at, "write": 5}}
        return {"info": {"id": key, "role": role, "time": {"created": at}, "tokens": tokens} | info, "parts": [*parts]}

    def tool(key, **times):
        state = {"status": "completed", "input": {"filePath": key}, "output": f"text of {key}", "time": times}
        return {"type": "tool", "tool": "read", "callID": key, "state": state}

    def text(words, **fields):
        return {"type": "text", "text": words} | fields

    start = {"type": "step-start"}
    messages = [
        message("1", "user", 100, text("Fix the cart")),
        message("2", "assistant", 200, start, tool("a", compacted=350), start, text("Fixed.")),
        message("3", "user", 300, text("Now the footer")),
        message("4", "assistant", 400, start, tool("b")),
        message("5", "user", 500, {"type": "compaction", "tail_start_id": "3"}),
        message("6", "assistant", 600, start, text("The cart is fixed."), summary=True),
        message("7", "user", 700, text("Continue", synthetic=True)),
        message("8", "assistant", 800, start, text("Done.")),
    ]
    return {"info": {"id": "o1", "title": "Cart", "directory": "/app"}, "messages": messages}


def requests():
    said = [{"role": role, "content": f"{role} {n}"} for n in range(3) for role in ("user", "assistant")]
    return [{"model": "test", "messages": messages} for messages in (said[:1], said[:3], said[2:5])]


SAMPLES = {
    sample.__name__: sample
    for sample in (
        claude_code,
        codex,
        openhands_v0,
        openhands_v1,
        swe_agent,
        mini_swe_agent,
        atif,
        gemini_cli,
        opencode,
        requests,
    )
}
