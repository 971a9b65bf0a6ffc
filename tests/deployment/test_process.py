"""The one process of `lapse serve`: dead targets, dying threads, signals and a proxy in front."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from dashboard.accounts.throttle import TRIES_PER_ADDRESS
from dashboard.alerts.editing import MAX_TARGETS
from dashboard.alerts.outbox import THREADS_FOR_FAILING
from tests.support.deployment import OneProcess, alert_on, forgetful_turn
from tests.support.receiver import Receiver
from tests.support.server import Server, wait_for
from tests.support.services import free_port

DYING_SWEEP = """
import os, threading
from dashboard import bootstrap
bootstrap.open_database()
from dashboard import wakeups, workers
threads = []

def die_once(_):
    threads.append(threading.current_thread())
    if len(threads) == 1:
        raise SystemExit
    print("replaced" if threads[0] is not threads[1] else "survived", flush=True)
    os._exit(0)

wakeups.analysis = die_once
workers.run()
"""


def database_of(server):
    return closing(sqlite3.connect(server.data_dir / "lapse.sqlite3", timeout=30))


def test_many_dead_targets_take_only_their_share_of_the_threads(tmp_path, receiver):
    with OneProcess(tmp_path) as lapse, Receiver() as dead, database_of(lapse.webs[0]) as database:

        def count(rows):
            return database.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0]

        dead.status, api = 500, lapse.api
        for _ in range(THREADS_FOR_FAILING // MAX_TARGETS + 2):
            alert = alert_on(api, "", *(f"{dead.url}/{number}" for number in range(MAX_TARGETS)))
            api.post(f"alerts/{alert['id']}/test")
        wait_for(lambda: not count("alerts_delivery WHERE attempts = 0"), 60)
        dead.awake.clear()
        being_served = f"alerts_target WHERE claimed_until IS NOT NULL AND alert_id <= {alert['id']}"
        wait_for(lambda: count(being_served) >= THREADS_FOR_FAILING, 60)
        sound = alert_on(api, "", receiver.url)
        for sent in (1, 2, 3):
            api.post(f"alerts/{sound['id']}/test")
            receiver.wait(sent)
            assert count(being_served) <= THREADS_FOR_FAILING


def test_a_worker_thread_that_dies_is_replaced():
    done = subprocess.run([sys.executable, "-c", DYING_SWEEP], capture_output=True, text=True, timeout=90)
    assert done.stdout == "replaced\n", done.stderr
    assert "analysis thread has stopped" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_server_quietly_while_a_target_hangs(tmp_path, receiver, number):
    with OneProcess(tmp_path) as lapse:
        receiver.awake.clear()
        lapse.api.post(f"alerts/{alert_on(lapse.api, '', receiver.url)['id']}/test")
        receiver.wait(1)
        [server] = lapse.webs
        server.process.send_signal(number)
        assert server.process.wait(8) == 0
        assert server.log.read_text() == ""


def test_another_projects_celery_settings_are_ignored(tmp_path):
    with Server(tmp_path, CELERY_BROKER_URL=f"redis://127.0.0.1:{free_port()}") as server:
        server.api.post("snapshots", json=forgetful_turn("one", 1))
        assert server.api.items("one", "findings")


def test_behind_a_tls_proxy(tmp_path):
    public = "https://lapse.example.com"
    with Server(tmp_path, LAPSE_PUBLIC_URL=public) as server:
        forwarded = {"Host": "lapse.example.com", "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}
        assert server.first_link.startswith(f"{public}/sign-in/")
        signed_in = httpx.get(server.first_link.replace(public, server.url), headers=forwarded)
        assert all("Secure" in cookie for cookie in signed_in.headers.get_list("Set-Cookie"))
        stored = server.api.post("snapshots", json={"session": "a", "messages": []}, headers=forwarded)
        assert stored.json()["url"].startswith(f"{public}/p/")
        assert httpx.get(f"{server.url}/sign-in", headers={"Host": "other.example.com"}).status_code == 400
        assert httpx.get(f"{server.url}/healthz", headers={"Host": "pod-7"}).status_code == 200


@pytest.mark.parametrize(("proxies", "status"), [("127.0.0.1", 429), ("127.0.0.2", 200)])
def test_a_client_address_is_believed_only_from_a_trusted_proxy(tmp_path, proxies, status):
    with Server(tmp_path, LAPSE_TRUSTED_PROXIES=proxies) as server, httpx.Client(base_url=server.url) as client:
        with database_of(server) as database, database:
            tried = "INSERT INTO accounts_signinattempt (name, address, time) VALUES ('', ?, datetime())"
            database.executemany(tried, [["203.0.113.9"]] * TRIES_PER_ADDRESS)
        form = {"csrfmiddlewaretoken": client.get("/sign-in").cookies["lapse_csrf"], "username": "a", "password": "b"}
        assert client.post("/sign-in", data=form, headers={"X-Forwarded-For": "203.0.113.9"}).status_code == status
