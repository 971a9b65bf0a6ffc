"""A real `lapse serve` on a free loopback port."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

import httpx

LAPSE = [sys.executable, "-m", "dashboard.cli"]


def wait_for(condition, seconds=30, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{what} did not hold within {seconds} s"
        time.sleep(0.02)
    return value


class Api(httpx.Client):
    """A client for /api/v1 with one key."""

    def __init__(self, url, key):
        super().__init__(base_url=f"{url}/api/v1/", headers={"Authorization": f"Bearer {key}"}, timeout=60)
        self.key = key

    def read(self, session, path=""):
        reply = self.get(f"sessions/{quote(session, safe='')}/{path}".removesuffix("/"))
        assert reply.status_code == 200, reply.text
        return reply.json()

    def analyzed(self, session):
        return wait_for(lambda: (found := self.read(session))["analyzed"] and found, what="analysis")

    def items(self, session, path):
        """Every item of one of the session's lists, once it is analysed."""
        self.analyzed(session)
        page = self.read(session, path)
        found = page["items"]
        while page["next"]:
            page = self.get(page["next"]).json()
            found += page["items"]
        return found


class Server:
    def __init__(self, folder: Path, *arguments, command="serve", **environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.data_dir, self.log = folder / "data", folder / "server.log"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("LAPSE_", "XDG_", "DJANGO_"))
        }
        self.env = inherited | {"HOME": str(folder), "LAPSE_DATA_DIR": str(self.data_dir)} | environment
        self._command, self.port = [command, *arguments], 0
        self.start()
        self.key = self.new_key("default")
        self.api = Api(self.url, self.key)

    def start(self):
        """Starts it, or starts it again on the same port and data."""
        with self.log.open("a") as log:
            command = [*LAPSE, *self._command, "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True)
        line = next((line for line in self.process.stdout if line.startswith("Sign in: ")), None)
        assert line, self.log.read_text()
        self.first_link = line.split()[-1]
        # Not the link's address, which may be a public one.
        self.url = json.loads((self.data_dir / "client.json").read_bytes())["url"]
        self.port = httpx.URL(self.url).port

    def run(self, *arguments, check=True, **environment):
        """Runs a `lapse` command beside the server."""
        done = subprocess.run(
            [*LAPSE, *map(str, arguments)], env=self.env | environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def new_key(self, project, scope="admin"):
        return self.run("key", "create", "--project", project, "--scope", scope).stdout.strip()

    def sign_in_link(self, *arguments):
        return self.run("login", *arguments).stdout.split()[-1]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        self.kill()
