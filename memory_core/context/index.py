"""A search index of the repository, brought up to date before each query."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from memory_core.context import terms
from memory_core.context.files import Files
from memory_core.context.outline import outline
from memory_core.context.outline.symbol import Symbol
from memory_core.context.repository import Repository
from memory_core.context.symbols import SymbolTable
from memory_core.context.tree import Tree
from memory_core.errors import BadInput

# A larger file is found by its path alone.
MAX_INDEXED_BYTES = 2 * 1024 * 1024
# Network drives and some container mounts send no events.
_RESCAN_SECONDS = 60
# How much a word counts in a file's name, its folder, the names that it defines and its text.
_RANK = "bm25(words, 12, 3, 5, 1)"
_MAX_MATCHES = 20


class Entry(NamedTuple):
    row: int
    path: str
    summary: str
    symbols: list[Symbol]


class Index:
    """It holds files as an agent may see them, so a search cannot confirm a guess at a secret."""

    def __init__(self, repository: Repository, files: Files) -> None:
        self._repository, self._files = repository, files
        self._tree = Tree(repository)
        self._entries: dict[str, Entry] = {}
        self._paths: dict[int, str] = {}
        self._symbols = SymbolTable()
        self._rows = count()
        self._pending: set[str] = set()
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            f"CREATE VIRTUAL TABLE words USING fts5(name, folder, symbols, body, tokenize='{terms.TOKENIZER}')"
        )

    def entries(self) -> list[Entry]:
        with self._current():
            return [self._entries[path] for path in sorted(self._entries)]

    def search(self, keyword: str, limit: int) -> list[Entry]:
        with self._current():
            found: dict[str, None] = {}
            for paths in self._tiers(keyword):
                found |= dict.fromkeys(paths[:limit])
                if len(found) >= limit:
                    break
            best = list(found)[:limit] or self._matching(terms.any_of(keyword))[:limit]
            return [self._entries[path] for path in best]

    def related(self, task: str, limit: int) -> list[Entry]:
        with self._current():
            return [self._entries[path] for path in self._matching(terms.any_of(task))[:limit]]

    def symbols(self, endpoint: str) -> list[Symbol]:
        with self._current():
            return self._symbols.find(endpoint)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Builds the index in the background, so that the handshake and file reads do not wait for it."""
        self._closing.clear()
        follower = threading.Thread(target=self._follow, daemon=True)
        follower.start()
        try:
            yield
        finally:
            self._closing.set()
            follower.join()

    def _follow(self) -> None:
        thorough = False
        while not self._closing.wait(_RESCAN_SECONDS if thorough else 0):
            with self._current(thorough):
                thorough = True
        with self._lock:
            self._tree.close()

    def _tiers(self, keyword: str) -> Iterator[list[str]]:
        """Files of that name, that define it, with its words in their name, with them anywhere, with it in the path."""
        wanted, query = keyword.strip().lower(), terms.all_of(keyword)
        in_path = [path for path in self._entries if wanted in path.lower()]
        yield sorted((path for path in in_path if _is_named(path.lower(), wanted)), key=len)
        yield self._symbols.paths_defining(wanted)
        yield self._matching(query and f"name: ({query})")
        yield self._matching(query)
        yield in_path

    def _matching(self, query: str) -> list[str]:
        sql = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY {_RANK} LIMIT {_MAX_MATCHES}"
        return [self._paths[row] for (row,) in self._database.execute(sql, (query,))] if query else []

    @contextmanager
    def _current(self, thorough: bool = False) -> Iterator[None]:
        with self._lock:
            with self._database:
                self._pending |= self._tree.refresh(thorough)
                for path in sorted(self._pending):
                    if self._closing.is_set():
                        break
                    self._pending.remove(path)
                    self._forget(path)
                    if path in self._tree.files:
                        self._learn(path)
            yield

    def _forget(self, path: str) -> None:
        if entry := self._entries.pop(path, None):
            del self._paths[entry.row]
            self._symbols.remove(entry.symbols)
            self._database.execute("DELETE FROM words WHERE rowid = ?", (entry.row,))

    def _learn(self, path: str) -> None:
        source = self._source(path)
        summary, symbols = outline(path, source) if source is not None else ("Not indexed: large, or not text.", [])
        entry = self._entries[path] = Entry(next(self._rows), path, summary, symbols)
        self._paths[entry.row] = path
        self._symbols.add(symbols)
        folder, _, name = path.rpartition("/")
        columns = (name, folder, " ".join(symbol.short_name for symbol in symbols), (source or b"").decode())
        self._database.execute(
            "INSERT INTO words (rowid, name, folder, symbols, body) VALUES (?, ?, ?, ?, ?)",
            (entry.row, *map(terms.searchable, columns)),
        )

    def _source(self, path: str) -> bytes | None:
        if self._tree.files[path].size > MAX_INDEXED_BYTES:
            return None
        try:
            return self._files.shown(self._repository.read(self._repository.locate(path)))
        except (BadInput, OSError):
            return None


def _is_named(path: str, wanted: str) -> bool:
    name = path.rpartition("/")[2]
    return wanted in (path, name, name.partition(".")[0])
