"""One log, from bytes to events."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from memory_core.errors import BadInput
from memory_core.events import Event
from memory_core.jsonio import RawJson
from memory_core.logs.reader import Origin, Reader
from memory_core.logs.records import pieces
from memory_core.logs.registry import READERS

# A log shows its format within this many lines or records.
MAX_UNRECOGNIZED = 1_000


class NotALog(BadInput):
    """Nothing in the file is in a known format."""


class Log:
    """Events come in turn order for each session, with a report before the snapshot of its turn."""

    def __init__(self, name: str, path: Path | None = None) -> None:
        self._origin = Origin(name, path)
        self._reader: Reader | None = None
        self._waiting: list[RawJson] = []
        self._not_json = 0
        self._first_error = self._first_refusal = ""
        # How many bytes have been used. A line that is still being written is not among them.
        self.offset = 0
        self.unfinished = False

    @property
    def agent(self) -> str:
        return self._reader.agent if self._reader else ""

    @property
    def skipped(self) -> Counter[str]:
        """How many records were passed over, by reason."""
        unread = Counter({"not JSON": self._not_json, "unfinished last line": int(self.unfinished)})
        return unread + (self._reader.skipped if self._reader else Counter())

    def read(self, stream: IO[bytes]) -> Iterator[Event]:
        """All of a log. Raises BadInput where none of it can be used."""
        is_empty = True
        for event in self.read_more(stream):
            is_empty = False
            yield event
        if not self._reader:
            raise self._not_a_log()
        if is_empty and self._first_refusal:
            raise BadInput(f"not a valid {self.agent} log: {self._first_refusal}")

    def read_more(self, stream: IO[bytes], sent: int = 0) -> Iterator[Event]:
        """Go on from `offset`, where the stream must stand. The first `sent` bytes give no events."""
        self.unfinished = False
        for piece in pieces(stream):
            if piece.error and not self._first_error:
                self._first_error = f"line {piece.line} is {piece.error}"
            if piece.unfinished:
                self.unfinished = True
                break
            self.offset += piece.size
            if piece.error:
                self._not_json += 1
            events = (event for record in piece.records for event in self._take(record))
            yield from (event for event in events if self.offset > sent)
            if not self._reader and self._not_json > MAX_UNRECOGNIZED:
                raise self._not_a_log()
        if self._reader:
            yield from (event for event in self._reader.flush() if self.offset > sent)

    def _take(self, record: RawJson) -> Iterator[Event]:
        self._waiting.append(record)
        self._reader = self._reader or next((kind(self._origin) for kind in READERS if kind.recognizes(record)), None)
        if not self._reader:
            if len(self._waiting) > MAX_UNRECOGNIZED:
                raise self._not_a_log()
            return
        records, self._waiting = self._waiting, []
        for each in records:
            try:
                yield from self._reader.read(each)
            except BadInput as error:
                self._first_refusal = self._first_refusal or str(error)
                self._reader.skip_malformed(error)

    def _not_a_log(self) -> NotALog:
        if self._waiting:
            return NotALog(f"not a log in a known format ({', '.join(kind.agent for kind in READERS)})")
        return NotALog(self._first_error or "it holds no records")
