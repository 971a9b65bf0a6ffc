"""Lapse and MLflow, each started on loopback with its default SQLite set-up in a temporary folder."""

import contextlib
import json
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Self

import httpx
import psutil


class Server:
    """`start_seconds` runs from the launch to the first answer. Memory is the resident size of all its processes."""

    health = ""
    database = ""

    def __init__(self, **environment: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="lapse-bench-")
        self.folder = Path(self._folder.name)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.headers: dict[str, str] = {}
        self.peak_bytes = 0
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("LAPSE_")}
        self.env = inherited | {"HOME": str(self.folder)} | self.settings() | environment

    def settings(self) -> dict[str, str]:
        raise NotImplementedError

    def command(self) -> list[str]:
        raise NotImplementedError

    def wait_until_done(self, sessions: list[str], turns: int) -> None:
        """Returns once all that was sent is stored and processed."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        self.client = httpx.Client(base_url=self.url, timeout=120)
        started = time.perf_counter()
        with (self.folder / "log").open("w") as log:
            self.process = psutil.Popen(
                self.command(), env=self.env, cwd=self.folder, stdout=log, stderr=subprocess.STDOUT
            )
        while not self._answers():
            if self.process.poll() is not None or time.perf_counter() - started > 180:
                self._stop()
                raise SystemExit(f"{type(self).__name__} did not start:\n{(self.folder / 'log').read_text()}")
            time.sleep(0.02)
        self.start_seconds = time.perf_counter() - started
        threading.Thread(target=self._watch_memory, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def memory_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._family())

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def disk_bytes(self) -> int:
        """After a checkpoint."""
        with contextlib.closing(sqlite3.connect(self.folder / self.database, timeout=30)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return sum(path.stat().st_size for path in self.folder.glob(f"{self.database}*"))

    def _answers(self) -> bool:
        try:
            return self.client.get(self.health).is_success
        except httpx.TransportError:
            return False

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def _watch_memory(self) -> None:
        while self.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                self.peak_bytes = max(self.peak_bytes, self.memory_bytes())
            time.sleep(0.25)

    def _stop(self) -> None:
        with contextlib.suppress(psutil.Error):
            for process in self._family():
                process.kill()
        self.process.wait()


class Lapse(Server):
    health = "/healthz"
    database = "data/lapse.sqlite3"

    def settings(self) -> dict[str, str]:
        return {"LAPSE_DATA_DIR": str(self.folder / "data")}

    def command(self) -> list[str]:
        return [sys.executable, "-m", "dashboard.cli", "serve", "--port", str(self.port)]

    def __enter__(self) -> Self:
        super().__enter__()
        self.key: str = json.loads((self.folder / "data" / "client.json").read_bytes())["key"]
        self.headers = {"Authorization": f"Bearer {self.key}"}
        self.client.headers.update(self.headers)
        return self

    def read(self, path: str) -> Any:
        return self.client.get(f"/api/v1/{path}").raise_for_status().json()

    def sign_in_link(self) -> str:
        command = [sys.executable, "-m", "dashboard.cli", "login"]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout.split()[-1]

    def wait_until_done(self, sessions: list[str], turns: int) -> None:
        for name in sessions:
            while not (session := self.read(f"sessions/{name}"))["analyzed"]:
                time.sleep(0.02)
            if session["turns"] != turns or session["failures"]:
                raise SystemExit(f"{name} is not whole: {session}")


class MLflow(Server):
    health = "/health"
    database = "mlflow.db"

    def __init__(self, program: Path) -> None:
        self._program = program.absolute()
        super().__init__()
        self.headers = {"x-mlflow-experiment-id": "0"}

    def settings(self) -> dict[str, str]:
        # Its job runners are processes that tracing does not use, and would count against its memory.
        return {
            "MLFLOW_DISABLE_TELEMETRY": "true",
            "MLFLOW_MODEL_CATALOG_URI": "",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        }

    def command(self) -> list[str]:
        store = ["--backend-store-uri", f"sqlite:///{self.folder / self.database}"]
        return [str(self._program), "server", *store, "--host", "127.0.0.1", "--port", str(self.port), "--workers", "1"]

    def wait_until_done(self, sessions: list[str], turns: int) -> None:
        """MLflow commits before it answers, so this only checks."""
        with contextlib.closing(sqlite3.connect(self.folder / self.database, timeout=30)) as connection:
            [(stored,)] = connection.execute("SELECT COUNT(*) FROM spans")
        if stored < len(sessions) * turns:
            raise SystemExit(f"MLflow stored only {stored} spans")
