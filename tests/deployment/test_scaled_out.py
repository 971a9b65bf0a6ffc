"""Two web processes and two workers on PostgreSQL and Redis."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest
from standardwebhooks import Webhook
from websockets.sync.client import connect

from dashboard.health import REQUESTS_AT_ONCE
from tests.support.deployment import Load, ScaledOut, alert_on, forgetful_turn
from tests.support.server import Api, wait_for
from tests.support.services import sql
from tests.support.windows import lines, unique


@pytest.fixture(scope="module")
def lapse(tmp_path_factory):
    with ScaledOut(tmp_path_factory.mktemp("scaled")) as running:
        yield running


@pytest.fixture(scope="module")
def cookie(lapse):
    """From signing in on the first web process."""
    return f"lapse_session={httpx.get(lapse.webs[0].sign_in_link()).cookies['lapse_session']}"


def page_socket(web, cookie):
    return connect(f"ws{web.url.removeprefix('http')}/ws/p/1", origin=web.url, additional_headers={"Cookie": cookie})


def hear(socket, event):
    while (news := json.loads(socket.recv(timeout=30)))["event"] != event:
        pass
    return news


def faults(lapse):
    logs = [process.log.read_text() for process in (*lapse.webs, *lapse.workers)]
    return [log for log in logs if "Traceback" in log or "database is away" in log]


def test_a_snapshot_sent_to_one_process_reaches_a_socket_on_the_other_and_a_webhook(lapse, cookie, receiver):
    name = unique()
    alert = alert_on(lapse.api, name, receiver.url)
    with page_socket(lapse.webs[1], cookie) as socket:
        hear(socket, "connected")
        url = lapse.api.post("snapshots", json=forgetful_turn(name, 1, name)).json()["url"]
        assert url.endswith(hear(socket, "session")["session"])
        assert url.endswith(hear(socket, "alert")["url"])
    request = receiver.wait(1)
    message = Webhook(alert["secret"]).verify(request.body, request.headers)
    assert [finding["kind"] for finding in message["findings"]] == ["violated_constraint"]


def test_two_workers_send_each_finding_once(lapse, receiver):
    load = Load(lapse, senders=4)
    alert_on(lapse.api, load.agent, receiver.url)
    with load:
        load.goes_on(20)
    found = [finding["id"] for session in load.acknowledged for finding in lapse.api.items(session, "findings")]

    def sent():
        return [finding["id"] for request in receiver.received for finding in request.json["findings"]]

    wait_for(lambda: set(sent()) >= set(found))
    assert len(sent()) == len(set(sent())) >= len(found) > 0


def test_amending_editing_and_deleting_beside_analysis_never_deadlocks(lapse, receiver):
    agent = unique()

    def amend(web):
        name = unique()
        with Api(web.url, lapse.api.key) as api:
            for start in range(1, 60, 6):
                whole = [forgetful_turn(name, turn, agent) for turn in range(start, start + 6)]
                api.post("batch", content=lines(*(turn | {"response": None} for turn in whole))).raise_for_status()
                for turn in whole:
                    api.post("snapshots", json=turn).raise_for_status()
            api.analyzed(name)

    def edit():
        for _ in range(8):
            alert = f"alerts/{alert_on(lapse.api, agent, receiver.url)['id']}"
            lapse.api.post(f"{alert}/test").raise_for_status()
            lapse.api.patch(alert, json={"targets": [f"{receiver.url}/other"]}).raise_for_status()
            lapse.api.delete(alert).raise_for_status()

    with ThreadPoolExecutor(4) as pool:
        for job in [*(pool.submit(amend, web) for web in (*lapse.webs, lapse.webs[0])), pool.submit(edit)]:
            job.result()
    assert "deadlock" not in lapse.postgres.log()
    assert not faults(lapse)


def test_an_amendment_waits_for_the_session_before_it_locks_a_turn(lapse):
    """Analysis takes the session's row and then its turns' rows. The opposite order would deadlock."""
    name = unique()
    lapse.api.post("snapshots", json=forgetful_turn(name, 1) | {"response": None})
    lapse.api.analyzed(name)
    with ThreadPoolExecutor(1) as pool, psycopg.connect(lapse.database_url) as analysis:
        [(pk,)] = analysis.execute("SELECT id FROM agent_sessions_session WHERE name = %s FOR NO KEY UPDATE", [name])
        amended = pool.submit(lapse.api.post, "snapshots", json=forgetful_turn(name, 1))
        wait_for(lambda: sql(lapse.database_url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
        analysis.execute("SELECT 1 FROM agent_sessions_turn WHERE session_id = %s FOR NO KEY UPDATE NOWAIT", [pk])
    assert amended.result().status_code == 200


def test_a_crowd_of_readers_takes_few_connections(lapse):
    crowd, counts = 120, []
    gate = threading.Barrier(crowd)

    def read(client):
        gate.wait()
        return client.get(f"{lapse.webs[0].url}/api/v1/sessions").status_code

    def connections():
        return sql(lapse.database_url, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")[0][0]

    before, limits = connections(), httpx.Limits(max_connections=crowd)
    with (
        httpx.Client(headers=lapse.api.headers, limits=limits, timeout=60) as client,
        ThreadPoolExecutor(crowd) as pool,
    ):
        replies = [pool.submit(read, client) for _ in range(crowd)]
        wait_for(lambda: counts.append(connections()) or all(reply.done() for reply in replies), 60)
    assert {reply.result() for reply in replies} == {200}
    # PostgreSQL lists a closed connection for a moment longer.
    assert max(counts) <= before + 2 * REQUESTS_AT_ONCE


def test_metrics_are_the_same_from_any_process(lapse):
    name = unique()
    lapse.api.post("snapshots", json=forgetful_turn(name, 1))
    lapse.api.analyzed(name)
    texts = [lapse.api.get(f"{web.url}/metrics").text for web in lapse.webs]
    first, second = ([line for line in text.splitlines() if line.startswith("lapse_s")] for text in texts)
    assert first == second != []


def test_an_open_page_hears_news_again_after_redis_restarts(lapse, cookie):
    name, turns = unique(), iter(range(1, 100))

    def is_heard():
        lapse.api.post("snapshots", json=forgetful_turn(name, next(turns)))
        try:
            return socket.recv(timeout=1)
        except TimeoutError:
            return False

    with page_socket(lapse.webs[1], cookie) as socket:
        hear(socket, "connected")
        lapse.redis.stop()
        lapse.redis.start()
        assert json.loads(wait_for(is_heard, 60))["event"] == "session"


def test_the_doctor_notices_when_workers_have_stopped(lapse):
    assert "2 worker(s) and a scheduler are running" in wait_for(
        lambda: (done := lapse.webs[0].run("doctor", check=False)).returncode == 0 and done.stdout
    )
    for worker, number in zip(lapse.workers, (signal.SIGTERM, signal.SIGINT), strict=True):
        worker.process.send_signal(number)
        assert worker.process.wait(10) == 0
    report = wait_for(lambda: (done := lapse.webs[0].run("doctor", check=False)).returncode == 1 and done.stdout, 60)
    assert "`lapse worker`" in report
    assert lapse.postgres.password not in report
    assert lapse.redis.password not in report
    for worker in lapse.workers:
        worker.start()
