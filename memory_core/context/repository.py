"""The files that the server may touch, as bytes."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memory_core.errors import BadInput, TooLarge
from memory_core.paths import data_dir

MAX_FILE_BYTES = 16 * 1024 * 1024


class Repository:
    """Nothing outside the root, inside .git or in Lapse's own data folder is reachable, through links either."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._private = Path(os.path.realpath(data_dir()))
        if not self.root.is_dir():
            raise BadInput(f"{root} is not a folder")
        if any(map(is_git_name, self.root.parts)):
            raise BadInput(f"{root} is inside .git")

    def locate(self, path: str) -> Path:
        if not path or "\0" in path:
            raise BadInput("give a file's path, relative to the project's root")
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root) or self.is_private(file):
            raise BadInput(f"{path} is outside the project")
        if any(map(is_git_name, (*Path(path).parts, *file.relative_to(self.root).parts))):
            raise BadInput(f"{path} is inside .git")
        return file

    def is_private(self, path: Path) -> bool:
        return path.is_relative_to(self._private) and not self.root.is_relative_to(self._private)

    def name(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def read(self, file: Path) -> bytes:
        """The bytes of a located UTF-8 text file."""
        status = file.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{self.name(file)} is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise TooLarge(f"{self.name(file)} is larger than {MAX_FILE_BYTES >> 20} MiB")
        data = file.read_bytes()
        if b"\0" in data or data.decode(errors="replace").encode() != data:
            raise BadInput(f"{self.name(file)} is not UTF-8 text")
        return data


def is_git_name(name: str) -> bool:
    """Some file systems ignore case, trailing dots and spaces, or know the folder by a short name."""
    return name.partition(":")[0].rstrip(". ").lower() in (".git", "git~1")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps out other servers' writes to a folder, and leaves no lock file in the repository."""
    if sys.platform == "win32":
        from memory_core import data_folder

        with data_folder.lock("context-write"):
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
