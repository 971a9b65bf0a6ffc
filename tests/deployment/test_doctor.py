import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.deployment import OneProcess, alert_on, forgetful_turn
from tests.support.server import LAPSE, wait_for
from tests.support.services import free_port


def doctor(*arguments, env=os.environ, **settings):
    done = subprocess.run([*LAPSE, "doctor", *arguments], env={**env, **settings}, capture_output=True, text=True)
    assert not done.stderr
    assert done.returncode == ("\nfault " in f"\n{done.stdout}")
    return done.stdout


def faults(report):
    return [line.split(maxsplit=1)[1] for line in report.splitlines() if line.startswith("fault ")]


def subjects(report):
    return [line.partition(":")[0] for line in faults(report)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "shm" not in path.name}


@pytest.fixture
def lapse(tmp_path):
    with OneProcess(tmp_path) as running:
        yield running.webs[0]


def test_before_the_first_start_it_creates_nothing(private_home):
    assert not faults(doctor())
    assert not list(private_home.iterdir())


def test_a_sound_server_and_then_what_is_set_wrongly(lapse):
    report = doctor(env=lapse.env, LAPSE_PUBLIC_URL=lapse.url)
    assert not faults(report)
    assert "accepts the key" in report

    (lapse.data_dir / "secret_key").chmod(0o644)
    wrong = {
        "LAPSE_KEY": "lapse_wrong",
        "LAPSE_PUBLIC_URL": f"{lapse.url}/lapse",
        "LAPSE_ALLOWED_HOSTS": "a.example:80",
    }
    report = doctor(env=lapse.env, LAPSE_REDIS_URL=f"redis://:hush@127.0.0.1:{free_port()}", **wrong)
    assert subjects(report) == ["Data folder", "Redis", "Server", "Public URL", "Hosts"]
    assert f"chmod 600 {lapse.data_dir / 'secret_key'}" in report
    assert "hush" not in report


def test_a_stopped_server_with_work_left_over(lapse, receiver):
    receiver.status = 500
    alert = alert_on(lapse.api, "", f"{receiver.url}/hush")
    lapse.api.post("snapshots", json=forgetful_turn("one", 1))
    wait_for(
        lambda: any(item["attempts"] for item in lapse.api.get(f"alerts/{alert['id']}/deliveries").json()["items"])
    )
    lapse.kill()
    with closing(sqlite3.connect(lapse.data_dir / "lapse.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE agent_sessions_session SET revision = revision + 1, updated = '2020-01-01'")
    before = contents(lapse.data_dir)
    report = doctor(env=lapse.env)
    assert subjects(report) == ["Analysis", "Deliveries", "Server"]
    assert "The target answered 500." in report
    assert "hush" not in report
    assert contents(lapse.data_dir) == before


@pytest.mark.parametrize(("content", "detail"), [(b"", "are not applied"), (b"rubbish" * 999, "not a database")])
def test_a_database_that_is_not_ready(tmp_path, content, detail):
    (tmp_path / "lapse.sqlite3").touch(0o600)
    (tmp_path / "lapse.sqlite3").write_bytes(content)
    [found] = faults(doctor(LAPSE_DATA_DIR=str(tmp_path)))
    assert detail in found
    assert contents(tmp_path) == {tmp_path / "lapse.sqlite3": content}


@pytest.mark.parametrize("url", ["postgres://me:hush@127.0.0.1:{}/x", "nosuch://me:hush@127.0.0.1:{}/x"])
def test_a_database_url_that_leads_nowhere(url):
    report = doctor(LAPSE_DATABASE_URL=url.format(free_port()))
    assert len(faults(report)) == 1
    assert "LAPSE_DATABASE_URL" in report
    assert "hush" not in report


def test_a_data_folder_that_is_a_file(tmp_path):
    (tmp_path / "file").touch()
    assert subjects(doctor(LAPSE_DATA_DIR=str(tmp_path / "file" / "lapse"))) == ["Access"]


def test_an_mcp_configuration(tmp_path):
    def entry(root):
        return {"command": sys.executable, "args": [*LAPSE[1:], "mcp", str(root)]}

    file = tmp_path / "mcp.json"
    file.write_text(json.dumps({"mcpServers": {"lapse": entry(tmp_path), "lapse-old": entry(tmp_path / "gone")}}))
    report = doctor("--mcp", str(file))
    assert "lapse: handshake" in report
    assert faults(report) == [f"lapse-old: path: {tmp_path / 'gone'} is not a folder"]
