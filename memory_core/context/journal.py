"""The errors met in a repository and how they were solved, shared by every agent that works on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import xxhash

from memory_core import data_folder
from memory_core.context import terms
from memory_core.errors import BadInput
from memory_core.jsonio import Json
from memory_core.text import clip
from memory_core.window.redaction import Redactor

MAX_ERRORS = 2_000
_FIELD_CHARS = 4_000
_FIELDS = "error, solution, path, times, last_seen"
_COLUMNS = ", ".join(f"{field} UNINDEXED" for field in _FIELDS.split(", "))


class Journal:
    """Kept in the data folder, so that it needs no permission to write to the repository."""

    def __init__(self, root: Path, redactor: Redactor) -> None:
        self._redactor = redactor
        self._file = data_folder.prepare() / f"errors-{xxhash.xxh3_64_hexdigest(bytes(root))}.sqlite3"

    def record(self, error: str, solution: str, path: str) -> Json:
        """The same error again counts up, and keeps its solution unless there is a new one."""
        error, solution, path = (
            clip(self._redactor.text(text).strip(), _FIELD_CHARS) for text in (error, solution, path)
        )
        if not error:
            raise BadInput("it is empty", "error")
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            same = "FROM errors WHERE error = ? AND path = ?"
            known, times = database.execute(f"SELECT solution, times {same}", (error, path)).fetchone() or ("", 0)
            database.execute(f"DELETE {same}", (error, path))
            row = (error, solution or known, path, times + 1, datetime.now(UTC).isoformat(timespec="seconds"))
            words = terms.searchable(" ".join((error, solution or known, path)))
            database.execute("INSERT INTO errors VALUES (?, ?, ?, ?, ?, ?)", (*row, words))
            database.execute(
                "DELETE FROM errors WHERE rowid IN (SELECT rowid FROM errors ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (MAX_ERRORS,),
            )
        return dict(zip(_FIELDS.split(", "), row, strict=True))

    def latest(self, limit: int) -> list[Json]:
        return self._select("ORDER BY rowid DESC LIMIT ?", limit)

    def search(self, keyword: str, limit: int) -> list[Json]:
        """A pasted error rarely repeats word for word, so some shared words will do where all of them find nothing."""
        for query in filter(None, (terms.all_of(keyword), terms.any_of(keyword))):
            if found := self._select("WHERE errors MATCH ? ORDER BY rank LIMIT ?", query, limit):
                return found
        return []

    def _select(self, clause: str, *parameters: object) -> list[Json]:
        with self._open() as database:
            return [dict(row) for row in database.execute(f"SELECT {_FIELDS} FROM errors {clause}", parameters)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        if not self._file.exists():
            self._file.touch(mode=0o600)
        with closing(sqlite3.connect(self._file, timeout=30)) as database, database:
            database.row_factory = sqlite3.Row
            database.execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS errors USING fts5({_COLUMNS}, words, tokenize='{terms.TOKENIZER}')"
            )
            yield database
