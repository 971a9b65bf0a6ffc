"""One name for each file, however a call spells its path."""

import posixpath
import re
from functools import lru_cache

# Where sandboxes keep the repository.
_USUAL_ROOT = re.compile(r"/(?:repo|testbed|project|workspaces/[^/]+)(?=/|$)")
_SYSTEM_FOLDER = re.compile(r"/(?:$|(?:private/)?(?:tmp|etc|var|usr|dev|proc|bin|opt)\b)|~")
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_MAX_PATH_CHARS = 4096


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$")) or _DRIVE.match(path) is not None


def is_under(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies inside it. Both are names that a Workspace gave."""
    if folder == ".":
        return not is_absolute(path) and not path.startswith("../")
    return path == folder or path.startswith(f"{folder}/")


def join(folder: str, path: str) -> str:
    return _join(folder[:_MAX_PATH_CHARS], path[:_MAX_PATH_CHARS])


@lru_cache(maxsize=1_024)
def _join(folder: str, path: str) -> str:
    path = path.strip().removeprefix("file://")
    if _DRIVE.match(path):
        path = path[0].upper() + path[1:]
    path = path.replace("\\", "/")
    return posixpath.normpath(path if is_absolute(path) else f"{folder or '.'}/{path}")


class Workspace:
    """A file keeps its first name for the whole session, even if the working folder is learned later."""

    def __init__(self) -> None:
        # The folder that names are relative to; empty while it is unknown.
        self.root = ""
        # Where the agent's shell stands now.
        self.here = "."
        self._early_names: dict[str, str] = {}
        self._by_file_name: dict[str, str] = {}

    def enter(self, folder: str) -> None:
        self.here = join(".", folder)
        if not self.root and is_absolute(self.here):
            self.root = self.here

    def suggest_root(self, folder: str) -> None:
        """A command ran in `folder`, which is the best guess while nothing better is known."""
        if not self.root and is_absolute(folder) and not _SYSTEM_FOLDER.match(folder):
            usual = _USUAL_ROOT.match(folder)
            self.root = usual[0] if usual else folder

    def name(self, path: str, folder: str = "") -> str:
        if not self.root and (usual := _USUAL_ROOT.match(path)):
            self.root = usual[0]
        path = join(folder or self.here, path)
        if not self.root:
            self._infer_root(path)
        if not self.root:
            if is_absolute(path):
                self._early_names[path] = path
            return path
        path = join(self.root, path)
        if path == self.root:
            return "."
        return self._early_names.get(path) or path.removeprefix(f"{self.root.rstrip('/')}/")

    def _infer_root(self, path: str) -> None:
        """A relative path that ends an absolute one shows where the agent works."""
        other = self._by_file_name.get(file_name := posixpath.basename(path), path)
        self._by_file_name[file_name] = path
        if is_absolute(path) != is_absolute(other):
            full, relative = (path, other) if is_absolute(path) else (other, path)
            root = full.removesuffix(f"/{relative}")
            if root != full and root and ("/" in relative or not _SYSTEM_FOLDER.match(root)):
                self.root = root
