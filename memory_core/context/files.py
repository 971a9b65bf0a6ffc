"""Versioned reads and compare-and-swap writes."""

import io
import os
from codecs import BOM_UTF8
from pathlib import Path

from memory_core.context.repository import MAX_FILE_BYTES, Repository, locked
from memory_core.context.versions import Lines, Version
from memory_core.context.write_back import with_line_endings, with_secrets
from memory_core.data_folder import replace_file
from memory_core.errors import BadInput, TooLarge
from memory_core.jsonio import Json
from memory_core.window.redaction import Redactor, apply

MAX_CONTENT_BYTES = 1024 * 1024


class Files:
    """A version is only ever handed out with the content that it names, so that CACHE_HIT is never a guess."""

    def __init__(self, repository: Repository, redactor: Redactor) -> None:
        self._repository, self._redactor = repository, redactor

    def shown(self, data: bytes) -> bytes:
        """A file as an agent may see it."""
        data = data.removeprefix(BOM_UTF8)
        return apply(data, self._redactor.replacements(data))

    def read(self, path: str, known: str | None, first: int | None = None, last: int | None = None) -> Json | None:
        """None where the holder of version `known` already has these lines."""
        file = self._repository.locate(path)
        data = self._repository.read(file)
        total = _count_lines(data)
        lines = Lines.within(total, first, last)
        version = Version.of(data, None if lines == (1, total) else lines)
        if Version.parse(known).covers(version):
            return None
        # The whole file is redacted first: a range may cut a secret off from what gives it away.
        content = b"".join(_split(self.shown(data))[lines.first - 1 : lines.last])
        if len(content) > MAX_CONTENT_BYTES:
            raise TooLarge(f"that is over 1 MiB; choose among the {total} lines with start_line and end_line")
        place = {"start_line": lines.first, "end_line": lines.last, "total_lines": total} if version.lines else {}
        return {"path": self._repository.name(file), "version": str(version), **place, "content": content.decode()}

    def write(self, path: str, content: str, base: str | None, first: int | None, last: int | None) -> Json:
        """Replaces the file, or only the given lines. No `base` means that the file must be new."""
        file, new = self._repository.locate(path), content.encode(errors="replace")
        if len(new) > MAX_FILE_BYTES:
            raise TooLarge(f"it is larger than {MAX_FILE_BYTES >> 20} MiB", "content")
        if b"\0" in new:
            raise BadInput("it holds a NUL character, and only text can be written", "content")
        if base:
            with locked(file.parent):
                version = self._update(file, new, Version.parse(base), first, last)
        else:
            version = self._create(file, with_secrets(new, b"", self._redactor))
        return {"path": self._repository.name(file), "version": str(version)}

    def _create(self, file: Path, data: bytes) -> Version:
        file.parent.mkdir(parents=True, exist_ok=True)
        with locked(file.parent):
            if file.exists():
                raise BadInput(f"{self._repository.name(file)} exists; read it and pass its version", "base_version")
            replace_file(file, data)
        return Version.of(data)

    def _update(self, file: Path, new: bytes, base: Version, first: int | None, last: int | None) -> Version:
        data, name = self._repository.read(file), self._repository.name(file)
        if not os.access(file, os.W_OK):
            raise BadInput(f"{name} is read-only")
        if base.digest != Version.of(data).digest:
            raise BadInput(f"stale: {name} is not at this version; read it again and redo the change", "base_version")
        old = data.removeprefix(BOM_UTF8)
        total = _count_lines(data)
        lines = Lines.within(total, first, last)
        if not base.covers(Version(base.digest, lines)):
            raise BadInput("it covers only some lines; pass those as start_line and end_line", "base_version")
        new = with_line_endings(new.removeprefix(BOM_UTF8) if old != data else new, old)
        if new and lines.last < total and not new.endswith(b"\n"):
            new += with_line_endings(b"\n", old)
        shown = _split(self.shown(data))
        whole = b"".join((*shown[: lines.first - 1], new, *shown[lines.last :]))
        result = data[: len(data) - len(old)] + with_secrets(whole, old, self._redactor)
        replace_file(file, result)
        held = base.lines and Lines(base.lines.first, base.lines.last + _count_lines(result) - total)
        return Version.of(result, held)


def _split(data: bytes) -> list[bytes]:
    return io.BytesIO(data).readlines()


def _count_lines(data: bytes) -> int:
    return data.count(b"\n") + (data not in (b"", BOM_UTF8) and not data.endswith(b"\n"))
