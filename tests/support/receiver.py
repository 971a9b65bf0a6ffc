"""A webhook receiver on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.server import wait_for


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Answers with `status`. Clearing `awake` makes it hang."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.received, self.awake = 200, [], threading.Event()
        self.awake.set()
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}/hook"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def wait(self, count):
        wait_for(lambda: len(self.received) >= count, what=f"{count} request(s)")
        return self.received[count - 1]

    def __exit__(self, *_):
        self.awake.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status = self.server.status
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(Received(self.path, dict(self.headers), body, status))
        self.server.awake.wait()
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass
