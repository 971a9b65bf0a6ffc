"""Logs on disk: finding them, reading them, and following them as they grow."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import xxhash

from memory_core.errors import BadInput
from memory_core.events import Event, RuleFile
from memory_core.logs.log import Log

SUFFIXES = (".jsonl", ".ndjson", ".json", ".traj")
# What agents keep beside their logs.
_OTHER_FILES = ("*.meta.json", "sessions-index.json", "base_state.json", "*/event_cache/*")
_OTHER_FOLDERS = frozenset({".git", "node_modules", "tool-results"})
_EVENT_FILE = re.compile(r"(?:([0-9]{1,9})|event-([0-9]{1,9})-.+)\.json")
_CHECKED_BYTES = 4096


def find_logs(paths: Iterable[Path]) -> list[Path]:
    """The files named, each followed by its subagents' logs, and the likely logs in the folders named."""
    found: dict[str, Path] = {}
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 - unlike Path.is_dir, it never raises
        for each in _walk(path) if is_folder else (path, *_walk(path.parent / path.stem / "subagents")):
            found.setdefault(os.path.realpath(each), each)
    return list(found.values())


def log_of(path: Path) -> Path | None:
    """The log that grows when this file is written, if any."""
    if _event_number(path) is not None:
        return path.parent
    return path if _may_be_log(path) else None


def _may_be_log(path: Path) -> bool:
    return (
        path.suffix.lower() in SUFFIXES
        and _event_number(path) is None
        and path.parent.name not in _OTHER_FOLDERS
        and not any(path.match(pattern) for pattern in _OTHER_FILES)
    )


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(set(subfolders) - _OTHER_FOLDERS)
        if any(_event_number(Path(folder, name)) is not None for name in names):
            yield Path(folder)
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if _may_be_log(file) and file.is_file())


def _event_number(path: Path) -> int | None:
    """OpenHands keeps a conversation as a folder of numbered events, which is read as one log."""
    found = _EVENT_FILE.fullmatch(path.name) if path.parent.name == "events" else None
    return int(found[1] or found[2]) if found else None


def _open(path: Path) -> IO[bytes]:
    if not path.is_dir():
        return path.open("rb")
    numbered = sorted((number, file) for file in path.iterdir() if (number := _event_number(file)) is not None)
    return io.BytesIO(b"\n".join(b" ".join(file.read_bytes().splitlines()) for _, file in numbered))


class LogFile(Log):
    """Iterate over it once for its events. Raises BadInput where the file cannot be read."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.name, path)
        self.path = path

    def __iter__(self) -> Iterator[Event]:
        try:
            with _open(self.path) as stream:
                yield from self.read(stream)
        except OSError as error:
            raise BadInput(error.strerror or str(error)) from None


def read_log(path: Path) -> Iterator[Event]:
    return iter(LogFile(path))


class Bookmark(NamedTuple):
    """How far a file was read, and a digest of the bytes before that place, which tells if it was rewritten."""

    offset: int = 0
    digest: str = ""


class Follower:
    """Reads a log again and again, giving only what is new. Given a saved bookmark, it goes on from there."""

    def __init__(self, path: Path, bookmark: Bookmark | None = None) -> None:
        self.path = path
        self.bookmark = bookmark or Bookmark()
        self.log = Log(path.name, path)

    def read(self) -> Iterator[Event]:
        """A turn whose reply has grown comes again, with the same window. The bookmark moves at the end."""
        with _open(self.path) as stream:
            if _bookmark(stream, self.bookmark.offset) != self.bookmark:
                self.bookmark = Bookmark()
            elif stream.seek(0, io.SEEK_END) == self.bookmark.offset:
                return
            if not self.bookmark.offset or self.log.offset != self.bookmark.offset:
                self.log = Log(self.path.name, self.path)
            stream.seek(self.log.offset)
            yield from self.log.read_more(stream, self.bookmark.offset)
            if self.log.agent:
                self.bookmark = _bookmark(stream, self.log.offset)


def _bookmark(stream: IO[bytes], offset: int) -> Bookmark:
    start = stream.seek(max(0, offset - _CHECKED_BYTES))
    return Bookmark(offset, xxhash.xxh3_64_hexdigest(stream.read(offset - start)))


def read_rule_files(paths: Iterable[Path]) -> tuple[RuleFile, ...]:
    return tuple(map(_read_rule_file, paths))


def _read_rule_file(path: Path) -> RuleFile:
    try:
        return RuleFile(path.name, path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it as UTF-8") from None
