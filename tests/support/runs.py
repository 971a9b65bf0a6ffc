"""Analyses a run that is given window by window, for what the case language cannot say."""

import json
import random

from memory_core import offline, wire


def analyze(*turns, options=None, **fields):
    """A turn is a list of messages, or a snapshot's fields; one with `reason` is an eviction report."""
    events, number = [], 1
    for turn in turns:
        body = {"session": "run", "turn": number, **fields, **(turn if isinstance(turn, dict) else {"messages": turn})}
        events.append((wire.read_eviction if "reason" in body else wire.read_snapshot)(json.dumps(body).encode()))
        number += "reason" not in body
    (session,) = offline.analyze(events, options)
    assert not session.analysis.failures
    return session


def found(kind, *turns, **settings):
    return [finding for finding in analyze(*turns, **settings).findings if finding.kind == kind]


def spans(findings):
    return [(finding.turn, finding.last_turn) for finding in findings]


def assistant(text):
    return {"role": "assistant", "content": text}


def marked(mark, text=""):
    return {"role": "user", "content": text, "lapse": {"mark": mark}}


def prose(tokens, seed=0):
    """Lines of about this many tokens in all, unlike those of any other seed."""
    rng = random.Random(seed)
    words = ["order", "cart", "price", "total", "user", "stock", "item", "tax", "rate", "ship", "page", "list"]
    return "".join(" ".join(rng.choices(words, k=9)) + "\n" for _ in range(tokens // 10))
