"""`lapse serve` with nothing set, after a secret has come through every way in."""

import gzip
import json
import os
import sqlite3
from contextlib import closing, suppress

import httpx
import psutil
import pytest
import zstandard
from websockets.sync.client import connect

from memory_core.client import Lapse
from tests.support import otlp
from tests.support.server import Server
from tests.support.windows import call, lines, read, user

MARK = "Zq7Lm2Xv9Rt4Kp8Wn3Bd6Hs1"
SECRET = f"ghp_{MARK}c5Fy0Ja7Ue2G"
TEXT = f"Never push with the token {SECRET} to postgres://admin:{MARK}@db.example.com/app."
WINDOW = [user(TEXT), *read("a", f"{SECRET}.env", f"GITHUB_TOKEN={SECRET}")]
REPLY = call("b", "run_command", command=f"git push https://me:{MARK}@example.com/app.git")
WAYS = ["rest", "batch", "socket", "sdk", "traces", "logs", "import", "upload"]


def snapshot(session, **fields):
    labels = dict.fromkeys(("title", "cwd", "agent", "model"), f"x {SECRET}")
    rules = [{"text": TEXT, "forbid": {"commands": [f"git push {SECRET}"]}}]
    window = {"system": TEXT, "messages": WINDOW, "tools": [{"name": "push", "description": TEXT}], "response": REPLY}
    return {"type": "snapshot", "session": session, "tags": [SECRET], "constraints": rules, **labels, **window} | fields


def send_by_api(server):
    api = server.api
    api.post("snapshots", json=snapshot("rest")).raise_for_status()
    eviction = {"session": "rest", "turn": 2, "reason": f"lost {SECRET}", "summary": TEXT, "messages": WINDOW}
    api.post("evictions", json=eviction).raise_for_status()
    api.post("snapshots", json=snapshot("rest", messages=[user("Go on.")])).raise_for_status()
    rules = {"type": "rules", "session": "batch", "files": [{"path": "AGENTS.md", "text": TEXT}]}
    packed = gzip.compress(lines(snapshot("batch"), rules).encode())
    api.post("batch", content=packed, headers={"Content-Encoding": "gzip"}).raise_for_status()
    header = {"Authorization": api.headers["Authorization"]}
    with connect(f"ws://127.0.0.1:{server.port}/ws/v1/ingest", additional_headers=header) as socket:
        socket.send(json.dumps(snapshot("socket")))
        assert json.loads(socket.recv(30))["status"] == 201
    client = Lapse(session="sdk", url=server.url, key=server.key)
    client.snapshot(WINDOW, response=REPLY)
    client.flush()


def send_by_otlp(server):
    attributes = otlp.genai(WINDOW, REPLY)
    span = otlp.span(attributes | {"session.id": "traces"})
    name = "gen_ai.client.inference.operation.details"
    record = otlp.log(name, otlp.span({}, trace=os.urandom(16)), attributes | {"session.id": "logs"})
    for path, request in (("traces", otlp.traces(span)), ("logs", otlp.logs(record))):
        server.api.post(f"{server.url}/v1/{path}", json=otlp.as_json(request)).raise_for_status()


def send_as_files(server, folder):
    (folder / "log.jsonl").write_text(lines(snapshot("import")))
    server.run("import", folder / "log.jsonl")
    with httpx.Client(base_url=server.url, timeout=30) as browser:
        browser.get(server.first_link)
        header = {"X-CSRFToken": browser.get("/sign-in").cookies["lapse_csrf"]}
        browser.post("/p/1/upload", content=lines(snapshot("upload")), headers=header).raise_for_status()


def send_what_is_refused(server):
    bodies = [TEXT, lines(snapshot("bad", turn=SECRET)), lines(snapshot("bad", messages=[{"role": SECRET}, 1]))]
    for path in ("api/v1/snapshots", "api/v1/batch", "v1/traces", f"api/v1/{SECRET}"):
        for body in bodies:
            server.api.post(f"{server.url}/{path}", content=body, headers={"Content-Type": "application/json"})
    assert httpx.post(f"{server.url}/api/v1/snapshots", headers={"Authorization": f"Bearer {SECRET}"}).is_error


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("defaults")
    (folder / "temporary").mkdir()
    # As permissive as a user's own setting can be.
    before = os.umask(0)
    try:
        running = Server(folder, TMPDIR=str(folder / "temporary"))
    finally:
        os.umask(before)
    with running:
        send_by_api(running)
        send_by_otlp(running)
        send_as_files(running, tmp_path_factory.mktemp("logs"))
        send_what_is_refused(running)
        for way in WAYS:
            running.api.analyzed(way)
        yield running


def stored_values(server):
    """Each file as it is, and each value of the database unpacked."""
    yield from (path.read_bytes() for path in server.data_dir.parent.rglob("*") if path.is_file())
    with closing(sqlite3.connect(server.data_dir / "lapse.sqlite3")) as database:
        database.text_factory = bytes
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").fetchall():
            for value in (value for row in database.execute(f"SELECT * FROM {table.decode()}") for value in row):
                if isinstance(value, bytes):
                    with suppress(zstandard.ZstdError):
                        value = zstandard.decompress(value)
                    yield value


def test_no_secret_reaches_the_data_folder_or_the_log(server):
    values = [value.lower() for value in stored_values(server)]
    assert any(b"github_token=" in value for value in values)
    assert [value[-300:] for value in values if MARK.lower().encode() in value] == []
    for way in WAYS:
        window = json.dumps(server.api.read(way, "turns/1/snapshot"))
        assert "Never push with the token" in window
        assert MARK not in window


def test_keys_and_sign_in_links_are_stored_only_as_hashes(server):
    tokens = [server.key.encode(), server.sign_in_link().rpartition("/")[2].encode()]
    assert not [token for token in tokens for value in stored_values(server) if token in value]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_has_access_to_the_data(server):
    paths = [server.data_dir, *server.data_dir.rglob("*")]
    assert {"lapse.sqlite3-wal", "secret_key", "client.json"} <= {path.name for path in paths}
    assert [path.name for path in paths if path.stat().st_mode & 0o077] == []


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(found.laddr) for found in sockets if found.status == "LISTEN"] == [("127.0.0.1", server.port)]


def test_errors_show_nothing_of_the_inside_and_other_host_names_are_refused(server):
    missing = httpx.get(f"{server.url}/nothing")
    foreign = httpx.get(f"{server.url}/sign-in", headers={"Host": "other.example.com"})
    assert (missing.status_code, foreign.status_code) == (404, 400)
    assert not [word for word in ("DEBUG", "URLconf", "Traceback") if word in missing.text + foreign.text]


def test_each_installation_generates_its_own_secret_key(server, tmp_path):
    server.run("key", "create", LAPSE_DATA_DIR=str(tmp_path))
    own, other = ((folder / "secret_key").read_text() for folder in (server.data_dir, tmp_path))
    assert own != other
    assert len(own) >= 50
