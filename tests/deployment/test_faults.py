"""Each fault strikes under load. Afterwards nothing is lost, findings are as ever, and every alert has arrived."""

import sqlite3
import sys
import time
from contextlib import closing, contextmanager

import httpx
import psutil
import pytest

from tests.support.deployment import Load, OneProcess, ScaledOut, alert_on, forgetful_turn
from tests.support.server import wait_for
from tests.support.services import sql
from tests.support.windows import lines, unique

COMPARED = ("kind", "turn", "severity", "title", "cause", "tokens", "remedy")
# A simulation of a full disk: every transaction that adds a turn fails at its commit, with PostgreSQL's own code.
FAIL_AT_COMMIT = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
CREATE CONSTRAINT TRIGGER no_space AFTER INSERT ON agent_sessions_turn INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION no_space()
"""


@pytest.fixture(scope="module")
def one_process(tmp_path_factory):
    with OneProcess(tmp_path_factory.mktemp("one")) as running:
        yield running


@pytest.fixture(scope="module")
def scaled_out(tmp_path_factory):
    with ScaledOut(tmp_path_factory.mktemp("scaled")) as running:
        yield running


@pytest.fixture(params=["one_process", "scaled_out"])
def deployment(request):
    return request.getfixturevalue(request.param)


@contextmanager
def surviving(deployment, receiver, senders=3):
    api, load = deployment.api, Load(deployment, senders)
    alert = alert_on(api, load.agent, receiver.url)
    with load:
        yield load
        load.goes_on()
    assert {(reply.status_code, reply.headers.get("Retry-After")) for reply in load.refusals} <= {(503, "1")}
    due = set()
    for session, turns in load.acknowledged.items():
        wait_for(lambda session=session: api.get(f"sessions/{session}").json().get("analyzed"), 60, "analysis")
        assert [item["turn"] for item in api.items(session, "turns")] == list(range(1, turns + 1))
        found = api.items(session, "findings")
        assert essence(found) == essence(undisturbed(api, turns))
        assert {"violated_constraint", "repeated_call"} <= {finding["kind"] for finding in found}
        due |= {(session, finding["id"]) for finding in found}
    wait_for(lambda: due <= delivered(receiver), 90, "the arrival of every alert")
    api.delete(f"alerts/{alert['id']}")


def undisturbed(api, turns):
    name = unique()
    api.post("batch", content=lines(*(forgetful_turn(name, turn) for turn in range(1, turns + 1)))).raise_for_status()
    return api.items(name, "findings")


def essence(findings):
    return sorted(str([finding[name] for name in COMPARED]) for finding in findings)


def delivered(receiver):
    taken = [request.json for request in receiver.received if request.status == 200]
    return {(message["session"], finding["id"]) for message in taken for finding in message["findings"]}


def is_refused_throughout(load):
    wait_for(lambda: len(load.refusals) >= len(load.acknowledged), 45, "a refusal")
    before, refusals = dict(load.acknowledged), len(load.refusals)
    wait_for(lambda: len(load.refusals) > refusals, 45, "another refusal")
    return load.acknowledged == before


def test_every_process_is_killed(deployment, receiver):
    with surviving(deployment, receiver) as load:
        # A delivery is under way when the blow falls, and its receiver has not taken it.
        receiver.status = 500
        receiver.awake.clear()
        receiver.wait(len(receiver.received) + 1)
        for process in (*deployment.workers, *deployment.webs):
            process.kill()
        receiver.status = 200
        receiver.awake.set()
        for process in (*deployment.webs, *deployment.workers):
            process.start()
        load.goes_on()
        deployment.webs[0].kill()
        deployment.webs[0].start()


def test_a_worker_is_killed_and_the_other_takes_over_its_sessions(scaled_out, receiver):
    try:
        with surviving(scaled_out, receiver, senders=6):
            scaled_out.workers[1].kill()
    finally:
        scaled_out.workers[1].start()


def test_the_receiver_fails(deployment, receiver):
    receiver.status = 503
    with surviving(deployment, receiver):
        receiver.wait(3)
        receiver.status = 200


def test_redis_restarts_empty(scaled_out, receiver):
    with surviving(scaled_out, receiver) as load:
        scaled_out.redis.stop()
        load.goes_on(20)
        scaled_out.redis.start()
    assert not load.refusals


def test_postgres_crashes_and_stays_away(scaled_out, receiver):
    web = scaled_out.webs[0]
    with surviving(scaled_out, receiver) as load, httpx.Client(follow_redirects=True) as browser:
        browser.get(web.sign_in_link()).raise_for_status()
        scaled_out.postgres.stop()
        assert is_refused_throughout(load)
        for reply in (browser.get(f"{web.url}/healthz"), browser.get(web.url), scaled_out.api.get("sessions")):
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")
        scaled_out.postgres.start()


def test_postgres_hangs(scaled_out, receiver):
    with surviving(scaled_out, receiver):
        postgres = psutil.Process(scaled_out.postgres.process.pid)
        postgres.suspend()
        frozen = postgres.children()
        try:
            for process in frozen:
                process.suspend()
            time.sleep(1.5)
            reply = scaled_out.api.post("snapshots", json=forgetful_turn(unique(), 1))
        finally:
            for process in (*frozen, postgres):
                process.resume()
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")


def test_sqlite_is_locked_by_another_program(one_process, receiver):
    file = one_process.webs[0].data_dir / "lapse.sqlite3"
    with surviving(one_process, receiver) as load, closing(sqlite3.connect(file, timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert is_refused_throughout(load)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_sqlite_cannot_write_to_its_disk(one_process, receiver):
    server = psutil.Process(one_process.webs[0].process.pid)
    limits = server.rlimit(psutil.RLIMIT_FSIZE)
    with surviving(one_process, receiver) as load:
        server.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
        try:
            assert is_refused_throughout(load)
            assert one_process.api.get("sessions").status_code == 200
        finally:
            server.rlimit(psutil.RLIMIT_FSIZE, limits)


def test_postgres_cannot_write_to_its_disk(scaled_out, receiver):
    with surviving(scaled_out, receiver) as load:
        sql(scaled_out.database_url, FAIL_AT_COMMIT)
        try:
            assert is_refused_throughout(load)
        finally:
            sql(scaled_out.database_url, "DROP FUNCTION no_space CASCADE")
