"""Follows growing logs, and sends what is new."""

import contextlib
import logging
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from cachetools import LRUCache

from memory_core.client.agent_files import instruction_files, usual_log_folders
from memory_core.client.bookmarks import Bookmarks
from memory_core.client.changes import changed_logs
from memory_core.client.courier import pause_after
from memory_core.client.server import Server, Unavailable
from memory_core.client.upload import Outcome, Uploader, with_rules
from memory_core.events import RuleFile, Snapshot
from memory_core.logs import Bookmark, Follower
from memory_core.text import printable

logger = logging.getLogger("lapse")

# A follower holds its log's current window. One that falls out reads its file again when that next grows.
MAX_FOLLOWERS = 32


class _Stopped(Exception):
    pass


def log_trouble(path: Path, outcome: Outcome) -> None:
    for cause in filter(None, (outcome.error, *outcome.refusals())):
        logger.warning("%s", printable(f"{path}: {cause}"))


def watch(
    paths: Sequence[Path],
    server: Server,
    stop: threading.Event,
    rules: Sequence[RuleFile] = (),
    report: Callable[[Path, Outcome], None] = log_trouble,
) -> None:
    """Runs until `stop` is set, whatever the server does. With no paths it follows Claude Code and Codex."""
    roots = [Path(os.path.realpath(path)) for path in paths or usual_log_folders()]
    with contextlib.suppress(_Stopped):
        watcher = _Watcher(roots, server, stop, rules, report)
        for logs in changed_logs(roots, stop):
            watcher.send(logs)


class _Watcher:
    def __init__(
        self,
        roots: list[Path],
        server: Server,
        stop: threading.Event,
        rules: Sequence[RuleFile],
        report: Callable[[Path, Outcome], None],
    ) -> None:
        self._stop, self._rules, self._report = stop, rules, report
        self._uploader = Uploader(server, self._wait)
        self._followers: LRUCache[Path, Follower] = LRUCache(MAX_FOLLOWERS)
        self._errors: dict[Path, str] = {}
        # The key stands for the project, which keeps it when the server moves to another port.
        self._bookmarks = Bookmarks(self._key_of(server), sorted(root.as_uri() for root in roots), rules)

    def send(self, logs: Iterable[Path]) -> None:
        try:
            for path in logs:
                if self._stop.is_set():
                    raise _Stopped
                self._send_new_part(path)
        finally:
            self._bookmarks.save()

    def _send_new_part(self, path: Path) -> None:
        follower = self._followers.pop(path, None) or Follower(path, self._bookmarks.get(path))
        outcome = self._uploader.send(with_rules(follower.read(), self._rules_of))
        self._followers[path] = follower
        self._bookmarks.put(path, follower.bookmark)
        if any(tally.is_taken for tally in outcome.sessions.values()):
            # Only the first turn shows that the name is taken, so the next reading must start there again.
            self._bookmarks.put(path, Bookmark())
            del self._followers[path]
        # A file that stays bad is reported once.
        error = str(outcome.error or "")
        if self._errors.pop(path, "") == error:
            outcome.error = None
        if error:
            self._errors[path] = error
        if outcome.sessions or outcome.error:
            self._report(path, outcome)

    def _rules_of(self, snapshot: Snapshot) -> list[RuleFile]:
        """Read at a session's start only: a rule that is written after a mistake was not broken by it."""
        if snapshot.turn != 1:
            return []
        return [*self._rules, *instruction_files(snapshot.agent, snapshot.details.cwd)]

    def _key_of(self, server: Server) -> str:
        failures = 0
        while True:
            try:
                return server.address()[1]
            except Unavailable as error:
                failures += 1
                self._wait(error, failures)

    def _wait(self, error: Unavailable, failures: int) -> None:
        if failures == 1 and not error.is_busy:
            logger.warning("Waiting for the server: %s", error)
        if self._stop.wait(pause_after(error, failures)):
            raise _Stopped
