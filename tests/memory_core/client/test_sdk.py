import json
import subprocess
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest

from memory_core.client import Lapse, sender
from tests.support.server import wait_for


def said(*texts):
    return [{"role": "user", "content": str(text)} for text in texts]


def run_agent(server, code, **environment):
    program = "from memory_core.client import Lapse\n" + dedent(code)
    done = subprocess.run(
        [sys.executable, "-c", program], env=server.env | environment, capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    return done


def test_importing_loads_nothing_heavy(server):
    loaded = run_agent(server, "import sys; print(*sys.modules)").stdout.split()
    assert not {"django", "tiktoken", "httpx", "openai", "langchain_core", "rich"} & set(loaded)


def test_only_what_is_new_is_sent_and_requests_are_shared(lapse, relay, windows):
    texts = [f"{number} " + "word " * 400 for number in range(100)]
    sent = [said(*texts[max(0, end - 50) : end]) for end in range(1, 101)]
    for messages in sent:
        lapse.snapshot(messages, system="Be brief.")
    assert [window["messages"] for window in windows()] == sent
    assert sum(map(len, relay.bodies)) < 0.05 * len(json.dumps(sent))
    assert len(relay.bodies) < 50


def test_later_changes_to_the_messages_are_not_recorded_early(lapse, windows):
    messages = deque(said("one", "two"))
    lapse.snapshot(messages)
    messages[0]["content"] = "cleared"
    lapse.snapshot(messages)
    messages.clear()
    assert [window["messages"] for window in windows()] == [said("one", "two"), said("cleared", "two")]


def test_half_an_emoji_is_recorded(lapse, windows):
    lapse.snapshot(said("cut \ud83d"))
    assert windows()[0]["messages"] == said("cut \ufffd")


def test_a_restarted_agent_continues_its_session_and_evictions_find_their_turns(server, api, name):
    for first in (0, 2):
        code = f"""
            lapse, said = Lapse({name!r}), lambda *texts: [{{"role": "user", "content": str(text)}} for text in texts]
            for n in range({first}, {first} + 2):
                if n:
                    lapse.eviction(said(n - 1), "weighted")
                lapse.snapshot(said(n, n + 1))
        """
        assert run_agent(server, code).stderr == ""
    assert api.read(name)["turns"] == 4
    assert [(each["turn"], each["reason"]) for each in api.items(name, "evictions")] == [
        (n, "weighted") for n in (2, 3, 4)
    ]


def test_a_lost_answer_stores_nothing_twice(lapse, relay, windows, api):
    lapse.snapshot(said(1, 2))
    assert lapse.flush(60)
    relay.faults = ["lose the answer"]
    lapse.eviction(said(1), "weighted")
    lapse.snapshot(said(2, 3))
    assert lapse.flush(60)
    lapse.snapshot(said(2, 3, 4))
    assert len(windows()) == 3
    assert [each["turn"] for each in api.items(lapse.session, "evictions")] == [2]


def test_the_whole_window_goes_again_when_the_server_has_lost_the_base(lapse, windows, api):
    lapse.snapshot(said(1))
    assert lapse.flush(60)
    assert api.delete(f"sessions/{api.read(lapse.session)['id']}").is_success
    later = [said(*range(1, end)) for end in (3, 4, 5)]
    for messages in later:
        lapse.snapshot(messages)
    assert [window["messages"] for window in windows()] == later
    assert lapse.dropped == 0


def test_a_refused_turn_is_no_base_for_the_next(lapse, windows, caplog):
    lapse.snapshot(said("a", "b"), id="call-1")
    lapse.snapshot(said("x", "y"), id="call-1")
    lapse.snapshot(said("x", "y", "z"))
    assert lapse.flush(60)
    lapse.snapshot(said("p"), id="call-1")
    assert lapse.flush(60)
    lapse.snapshot(said("p", "q"))
    assert [window["messages"] for window in windows()] == [said("a", "b"), said("x", "y", "z"), said("p", "q")]
    assert lapse.dropped == 2
    assert "another window" in caplog.text


@pytest.mark.parametrize(
    "bad", [{"messages": 5}, {"messages": [{"no": "role"}]}, {"messages": said(1), "limit": "x"}, {}]
)
def test_bad_input_is_reported_and_stops_nothing(lapse, windows, caplog, bad):
    lapse.snapshot(**bad)
    lapse.snapshot(said("fine"))
    assert [window["messages"] for window in windows()] == [said("fine")]
    assert lapse.dropped == 1
    assert "dropped an event" in caplog.text


def test_an_unreadable_reply_does_not_cost_the_turn(lapse, windows, caplog):
    lapse.snapshot(said(1), response={"unheard": "of"})
    assert len(windows()) == 1
    assert "without its reply" in caplog.text


def test_retry_after_is_honoured_even_by_a_flush(lapse, relay, windows):
    relay.faults = [(429, {"Retry-After": "1"}), (500, {})]
    earliest = time.monotonic() + 1
    lapse.snapshot(said(1))
    wait_for(lambda: lapse.flush(0.05))
    assert time.monotonic() >= earliest
    assert len(windows()) == 1


def test_a_proxys_size_limit_splits_the_batch(lapse, relay, windows):
    relay.limit = 5_000
    for end in range(1, 9):
        lapse.snapshot(said(*(f"{n} " * 600 for n in range(end))))
    assert (len(windows()), lapse.dropped) == (8, 0)


def test_an_event_that_always_fails_the_server_is_dropped_alone(lapse, relay, windows, monkeypatch):
    monkeypatch.setattr(sender, "pause_after", lambda *_: 0)
    relay.poison = b"poison"
    for text in ("a", "b", "c", "poison", "d"):
        lapse.snapshot(said("task", text))
    assert [window["messages"] for window in windows()] == [said("task", text) for text in "abcd"]
    assert lapse.dropped == 1


def test_an_outage_is_ridden_out_up_to_the_memory_limit(lapse, relay, windows, caplog, monkeypatch):
    monkeypatch.setattr(sender, "MAX_WAITING_BYTES", 300_000)
    relay.down = True
    task = "word " * 20_000
    for number in range(150):
        lapse.snapshot(said(task, number))
    assert not lapse.flush(0.1)
    wait_for(lambda: "keeps its events" in caplog.text)
    assert lapse.reminders() == ""
    relay.down = False
    kept = len(windows())
    assert kept > 20 and lapse.dropped == 150 - kept > 0
    assert "already waiting" in caplog.text
    lapse.snapshot(said(task, "after"))
    assert windows()[-1]["messages"] == said(task, "after")


def test_exit_without_a_server_says_what_was_lost(server, relay):
    relay.down = True
    done = run_agent(
        server, "Lapse().snapshot([{'role': 'user', 'content': 'Hi'}])", LAPSE_URL=relay.url, LAPSE_KEY="k"
    )
    assert "dropped 1 unsent" in done.stderr and "Traceback" not in done.stderr


def test_threads_keep_their_own_order(lapse, relay, server, windows):
    def agent(number):
        own = Lapse(f"{lapse.session}-{number}", url=relay.url, key=server.key)
        for end in range(1, 16):
            own.snapshot(said(number, *range(end)))
        return own.session

    with ThreadPoolExecutor(6) as pool:
        for number, session in enumerate(pool.map(agent, range(6))):
            assert [window["messages"] for window in windows(session)] == [
                said(number, *range(n)) for n in range(1, 16)
            ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_worker_sends_its_own_events_and_not_its_parents(server, relay, name):
    code = f"""
        import multiprocessing
        lapse = Lapse({name!r})
        say = lambda text: lapse.snapshot([{{"role": "user", "content": text}}])
        say("parent")
        child = multiprocessing.get_context("fork").Process(target=say, args=["child"])
        child.start()
        child.join()
    """
    run_agent(server, code, LAPSE_URL=relay.url, LAPSE_KEY=server.key)
    assert sorted(line["messages"][0]["content"] for line in relay.lines) == ["child", "parent"]


def test_reminders_bring_back_a_lost_rule(lapse, api):
    assert lapse.reminders() == ""
    lapse.snapshot(said("Never edit files in migrations/.", "Rename the API."))
    lapse.snapshot(said("Rename the API.", "Go on."))
    assert "migrations/" in lapse.reminders(timeout=60)
