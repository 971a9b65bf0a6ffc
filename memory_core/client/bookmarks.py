"""Where watching goes on after a restart."""

import logging
import os
import time
from pathlib import Path

import xxhash

from memory_core.errors import BadInput
from memory_core.jsonio import decode, dumps
from memory_core.logs import Bookmark
from memory_core.paths import data_dir

logger = logging.getLogger("lapse")

SAVE_SECONDS = 2.0


class Bookmarks:
    """How far each log has been acknowledged. Losing them costs only a second reading."""

    def __init__(self, *scope: object) -> None:
        self._file = data_dir() / "bookmarks" / f"{xxhash.xxh3_128_hexdigest(dumps(scope))}.json"
        self._saved_at, self._is_saved = time.monotonic(), True
        try:
            self._marks = decode(self._file.read_bytes(), dict[str, Bookmark])
        except (OSError, BadInput):
            self._marks = {}

    def get(self, path: Path) -> Bookmark | None:
        return self._marks.get(path.as_uri())

    def put(self, path: Path, bookmark: Bookmark) -> None:
        if bookmark != self.get(path):
            self._marks[path.as_uri()], self._is_saved = bookmark, False
        if time.monotonic() > self._saved_at + SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._is_saved:
            return
        self._saved_at, self._is_saved = time.monotonic(), True
        draft = self._file.with_suffix(f".{os.getpid()}")
        try:
            for folder in (data_dir(), draft.parent):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            draft.write_bytes(dumps(self._marks))
            draft.replace(self._file)
        except OSError as error:
            logger.warning("Cannot save how far the logs were read: %s", error)
