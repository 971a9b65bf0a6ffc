"""What the server offers. Each docstring is the description that the agent reads."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from memory_core import data_folder
from memory_core.context import prefetch, recall
from memory_core.context.files import Files
from memory_core.context.index import Index
from memory_core.context.journal import Journal
from memory_core.context.outline.symbol import ROUTE
from memory_core.context.repository import Repository
from memory_core.errors import BadInput
from memory_core.jsonio import dumps
from memory_core.window.redaction import Redactor

CACHE_HIT = "CACHE_HIT"
MAX_RESULTS = 10
MAX_LISTED_FILES = 10_000
MAX_LISTED_APIS = 1_000
MAX_LISTED_ERRORS = 100

Query = Annotated[str, Field(max_length=20_000, pattern=r"\S")]
Budget = Annotated[int, Field(ge=1, le=100_000)]


class Tools:
    def __init__(self, root: Path, session: str = "") -> None:
        repository = Repository(root)
        # The key is kept, so that a placeholder read before a restart can be written back after it.
        redactor = Redactor(data_folder.secret("context_key").encode())
        self._files = Files(repository, redactor)
        self._journal = Journal(repository.root, redactor)
        self._session = session
        self.index = Index(repository, self._files)

    def search_files(self, keyword: Query) -> str:
        """The ten files that best match a keyword, by path, defined names and text, each with a summary."""
        found = self.index.search(keyword, MAX_RESULTS)
        return _json([{"path": entry.path, "summary": entry.summary} for entry in found])

    def get_api_spec(self, endpoint: Query) -> str:
        """The signature and place of a symbol (`OrderService.cancel`) or a route (`GET /orders/{id}`)."""
        found = self.index.symbols(endpoint)
        if not found:
            raise BadInput(f"no symbol or route is named {endpoint!r}; search_files also finds parts of names")
        return _json({"matches": found[:MAX_RESULTS], "total": len(found)})

    def get_file_content(
        self, path: str, known_version: str | None = None, start_line: int | None = None, end_line: int | None = None
    ) -> str:
        """A file's content and version, or only some lines (from 1, inclusive).

        Pass known_version only while you can still see the content that came with it: the answer is then CACHE_HIT
        if nothing has changed. If that content has left your context, leave known_version out.
        """
        found = self._files.read(path, known_version, start_line, end_line)
        return CACHE_HIT if found is None else _json(found)

    def update_file(
        self,
        path: str,
        content: str,
        base_version: str | None = None,
        start_line: int | None = None,
        end_line: int | None = None,
    ) -> str:
        """Replace a file, or only the given lines, and get its new version. Refused if base_version is stale.

        Leave base_version out to create a file. Copy [REDACTED:...] placeholders exactly, and the real values stay.
        """
        return _json(self._files.write(path, content, base_version, start_line, end_line))

    def record_error(self, error: str, solution: str = "", path: str = "") -> str:
        """Remember an error, the file that it concerns and, once you know it, how it was solved."""
        return _json(self._journal.record(error, solution, path))

    def search_errors(self, keyword: Query) -> str:
        """Errors met before in this project, with their solutions. Give a keyword or the error's message."""
        return _json(self._journal.search(keyword, MAX_RESULTS))

    def prefetch(self, task: Query, max_tokens: Budget = 1_500) -> str:
        """A map of the files that a task is likely to need, with their signatures, within max_tokens."""
        entries = self.index.related(task, prefetch.MAX_FILES)
        if not entries:
            raise BadInput("no file shares a word with it; name a class, route or file", "task")
        return prefetch.file_map(task, entries, max_tokens)

    def recall(self, session: str = "", max_tokens: Budget = 1_000) -> str:
        """What has left your context and is still needed: the user's rules, your edits and what you have read."""
        return recall.recall(session or self._session, max_tokens)

    def files(self) -> str:
        """The path of every file in the project."""
        paths = [entry.path for entry in self.index.entries()]
        return _json({"files": paths[:MAX_LISTED_FILES], "total": len(paths)})

    def apis(self) -> str:
        """The project's routes, then its public definitions."""
        symbols = (symbol for entry in self.index.entries() for symbol in entry.symbols)
        public = sorted((s for s in symbols if s.is_public), key=lambda s: s.kind != ROUTE)
        listed = [{"name": s.name, "signature": s.signature, "path": s.path} for s in public[:MAX_LISTED_APIS]]
        return _json({"apis": listed, "total": len(public)})

    def errors(self) -> str:
        """The latest recorded errors, with their solutions."""
        return _json({"errors": self._journal.latest(MAX_LISTED_ERRORS)})


def _json(value: object) -> str:
    return dumps(value).decode()
