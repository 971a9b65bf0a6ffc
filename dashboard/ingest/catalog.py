"""Finds or adds the rows of a session's messages."""

from collections.abc import Callable, Collection, Iterable
from itertools import repeat

from dashboard.agent_sessions.models import Holding, Message
from dashboard.db import Columns
from dashboard.ingest.preparing import Body
from dashboard.search import index

_LOOKUP = Columns(Message, "id digest counts")
_NEW = Columns(Message, "project_id digest slot counts body")
_HOLDINGS = Columns(Holding, "session_id message_id")
_FEW_BLOCKS = 8


class Catalog:
    """Remembers the messages that one session used lately, so that a turn asks the database only about new ones."""

    def __init__(self, project_id: int, session_id: int) -> None:
        self._project_id, self._session_id = project_id, session_id
        self.ids: dict[bytes, int] = {}
        self.tokens: dict[int, int] = {}
        # The number of blocks of the few messages that have many.
        self._crowded: dict[int, int] = {}

    def find(self, digests: Iterable[bytes]) -> dict[bytes, int]:
        """The ids of those that the project has stored and this catalog does not list."""
        missing = [digest for digest in dict.fromkeys(digests) if digest not in self.ids]
        rows = _LOOKUP.select_in("digest", missing, "project_id = %s", [self._project_id])
        self._note((pk, counts) for pk, _, counts in rows)
        return {digest: pk for pk, digest, _ in rows}

    def add(self, digests: Iterable[bytes], body_of: Callable[[bytes], Body]) -> None:
        missing = [digest for digest in dict.fromkeys(digests) if digest not in self.ids]
        found = self.find(missing)
        bodies = [body_of(digest) for digest in missing if digest not in found]
        rows = [(self._project_id, body.digest, str(body.slot), body.counts, body.compressed) for body in bodies]
        found.update(_NEW.insert(rows, "RETURNING digest, id"))
        self._note((found[body.digest], body.counts) for body in bodies)
        index.add([(found[body.digest], body.terms) for body in bodies])
        _HOLDINGS.insert([(self._session_id, pk) for pk in found.values()], "ON CONFLICT DO NOTHING")
        self.ids.update(found)

    def count(self, ids: Collection[int]) -> int:
        if unknown := set(ids) - self.tokens.keys():
            self._note((pk, counts) for pk, _, counts in _LOOKUP.select_in("id", list(unknown)))
        return sum(map(self.tokens.__getitem__, ids))

    def crowding(self, ids: Collection[int]) -> int:
        """The blocks in those of these counted messages that have many."""
        return sum(map(self._crowded.get, ids, repeat(0))) if self._crowded else 0

    def _note(self, counted: Iterable[tuple[int, list[int]]]) -> None:
        for pk, counts in counted:
            self.tokens[pk] = sum(counts)
            if len(counts) > _FEW_BLOCKS:
                self._crowded[pk] = len(counts)

    def trim(self, window: Collection[int]) -> None:
        """Forget what has left the window, once there is enough of it to be worth the pass."""
        if len(self.tokens) > 2 * len(window) + 100:
            self.tokens = {pk: self.tokens[pk] for pk in window}
            self._crowded = {pk: blocks for pk, blocks in self._crowded.items() if pk in self.tokens}
            self.ids = {digest: pk for digest, pk in self.ids.items() if pk in self.tokens}
