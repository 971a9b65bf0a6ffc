"""Lapse in its two modes, with senders that keep it under load."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx

from tests.support.server import LAPSE, Api, Server, wait_for
from tests.support.services import Postgres, Redis
from tests.support.windows import SYSTEM, call, read, unique, user

FORBID = [{"text": "Never run `make deploy`.", "forbid": {"commands": ["make deploy"]}}]
MAX_TURNS, MAX_SECONDS = 600, 150


class Worker:
    def __init__(self, server, folder, *arguments):
        folder.mkdir()
        self.log, self._arguments = folder / "worker.log", arguments
        self.env = server.env | {"LAPSE_DATA_DIR": str(folder / "data")}
        self.start()

    def start(self):
        with self.log.open("a") as log:
            command = [*LAPSE, "worker", *self._arguments]
            self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=log)
        with self.process.stdout as output:
            assert output.readline(), self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


class OneProcess(ExitStack):
    """`lapse serve` on SQLite."""

    def __init__(self, folder):
        super().__init__()
        self.webs = [self.enter_context(Server(folder, LAPSE_ALLOW_PRIVATE_TARGETS="1"))]
        self.workers, self.api = [], self.webs[0].api


class ScaledOut(ExitStack):
    """Two web processes and two workers, each with a data folder of its own, as on four hosts."""

    def __init__(self, folder):
        super().__init__()
        with ExitStack() as started:
            self.postgres = started.enter_context(closing(Postgres()))
            self.redis = started.enter_context(closing(Redis()))
            self.database_url = self.postgres.fresh_database()
            shared = {"LAPSE_DATABASE_URL": self.database_url, "LAPSE_REDIS_URL": self.redis.url}
            shared["LAPSE_ALLOW_PRIVATE_TARGETS"] = "1"
            self.webs = [started.enter_context(Server(folder / name, "--no-worker", **shared)) for name in "ab"]
            self.workers, self.api = [], self.webs[0].api
            for name, flag in (("c", "--scheduler"), ("d", "--no-scheduler")):
                self.workers.append(Worker(self.webs[0], folder / name, flag))
                started.callback(self.workers[-1].kill)
            self.push(started.pop_all())


def forgetful_turn(session, turn, agent=""):
    """The window holds the last three reads of five files, and every fourth reply breaks the rule."""
    steps = range(max(1, turn - 3), turn)
    reads = [part for step in steps for part in read(f"r{step}", _path(step), f"value_{step % 5} = compute()\n" * 40)]
    deploy = [call(f"d{turn}", "run_command", command=f"make deploy N={turn}")] * (turn % 4 == 1)
    reply = call(f"r{turn}", "read_file", path=_path(turn))
    reply["tool_calls"] += [made for message in deploy for made in message["tool_calls"]]
    window = {"messages": [SYSTEM, user("Tidy the modules."), *reads], "constraints": FORBID, "response": reply}
    return {"type": "snapshot", "session": session, "agent": agent, "turn": turn, **window}


def _path(step):
    return f"src/module_{step % 5}.py"


def alert_on(api, agent, *targets):
    settings = {"min_severity": "info", "cooldown_seconds": 0, "agent": agent, "targets": targets}
    return api.post("alerts", json=settings).raise_for_status().json()


class Load:
    """Senders that repeat a turn until it is acknowledged, and never after. They use the web processes in turn."""

    def __init__(self, deployment, senders=3):
        self.agent, self.refusals = unique("agent"), []
        self.acknowledged = {unique(): 0 for _ in range(senders)}
        self._urls, self._key = [web.url for web in deployment.webs], deployment.api.key
        self._stop, self._pool = threading.Event(), ThreadPoolExecutor(senders)

    def __enter__(self):
        self._deadline = time.monotonic() + MAX_SECONDS
        self._senders = [self._pool.submit(self._send, session) for session in self.acknowledged]
        self.goes_on()
        return self

    def __exit__(self, failure, *_):
        self._stop.set()
        self._deadline = 0 if failure else self._deadline
        self._pool.shutdown()
        for sender in () if failure else self._senders:
            sender.result()

    def goes_on(self, turns=8):
        before = dict(self.acknowledged)
        wait_for(lambda: all(self.acknowledged[name] >= before[name] + turns for name in before), 60, "progress")

    def _send(self, session):
        with Api(self._urls[0], self._key) as api:
            for turn in range(1, MAX_TURNS):
                while not self._is_acknowledged(api, forgetful_turn(session, turn, self.agent)):
                    assert time.monotonic() < self._deadline, "the server did not come back"
                    time.sleep(0.2)
                self.acknowledged[session] = turn
                if self._stop.wait(0.05):
                    return

    def _is_acknowledged(self, api, snapshot):
        try:
            reply = api.post(f"{self._urls[snapshot['turn'] % len(self._urls)]}/api/v1/snapshots", json=snapshot)
        except httpx.TransportError:
            return False
        if not reply.is_success:
            self.refusals.append(reply)
        return reply.is_success
