"""Throwaway PostgreSQL and Redis servers, and Chromium, for the tests that need them."""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.server import wait_for

# Whether the suite's own server runs on PostgreSQL.
ON_POSTGRES = os.environ.get("LAPSE_TEST_DATABASE") == "postgres"


def need(found, what):
    """A missing service skips the test, except where the run has promised to provide them all."""
    if found:
        return found
    if os.environ.get("LAPSE_TEST_REQUIRE_SERVICES"):
        pytest.fail(f"{what} is required in this run")
    pytest.skip(f"{what} is not available")


def chromium():
    return need(
        shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"), "Chromium"
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Service:
    """Runs from its making until `close`. After `stop`, `start` brings it back on the same port."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="lapse-service-"))
        self.port, self.password = free_port(), secrets.token_hex(8)
        self.options = {"cwd": self.folder, "start_new_session": True}

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.answers(), what=type(self).__name__)
        assert self.process.poll() is None, self.log()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def log(self):
        return (self.folder / "log").read_text()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    """Stopping it is a crash: it recovers from its journal at the next start."""

    def __init__(self):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
        initdb = Path(need(found[0], "PostgreSQL")).resolve()
        super().__init__()
        self.stop_signal = signal.SIGQUIT
        if os.geteuid() == 0:
            # It refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        creating = ["-D", "data", "-U", "lapse", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"]
        subprocess.run([initdb, *creating, "--no-locale"], check=True, stdout=subprocess.DEVNULL, **self.options)
        self.url = f"postgres://lapse:{self.password}@127.0.0.1:{self.port}"
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.command = [initdb.with_name("postgres"), "-D", "data", *listening, "-c", "fsync=off"]
        self.start()

    def answers(self):
        try:
            psycopg.connect(f"{self.url}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def fresh_database(self):
        name = f"lapse_{secrets.token_hex(6)}"
        sql(f"{self.url}/postgres", f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


class Redis(Service):
    """It keeps nothing on disk, so it starts again empty."""

    def __init__(self):
        program = need(shutil.which("redis-server"), "Redis")
        super().__init__()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        listening = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        self.command = [program, *listening, "--save", ""]
        self.start()

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


@cache
def shared_postgres():
    """For tests that leave it running."""
    postgres = Postgres()
    atexit.register(postgres.close)
    return postgres


def database_settings():
    """The variables that put a new server on the database that this run tests."""
    return {"LAPSE_DATABASE_URL": shared_postgres().fresh_database()} if ON_POSTGRES else {}
