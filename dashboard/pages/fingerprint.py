"""A name for this release's assets. It is part of their URLs, so browsers may keep them for good."""

from importlib.util import find_spec
from pathlib import Path

import xxhash


def package_folder(name: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


def fingerprint(own_folder: Path, *libraries: Path) -> str:
    """A library counts by its size, which spares reading megabytes at every start."""
    digest = xxhash.xxh32(str([library.stat().st_size for library in libraries]).encode())
    for file in sorted(own_folder.rglob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()
