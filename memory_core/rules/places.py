"""Whether a file or a text is the one that a rule names."""

import re
from functools import lru_cache

from pathspec import GitIgnoreSpec

from memory_core.rules.language.topics import TOPICS
from memory_core.rules.lexicon import stem, subwords
from memory_core.rules.model import Sort, Thing

# Nobody means these by "the files".
_SCRATCH = re.compile(
    r"^(?:/private)?/(?:tmp|dev|var/(?:tmp|folders))/|^\$|(?:^|/)(?:\.claude|\.codex|\.git|__pycache__|\.\w+_cache"
    r"|node_modules)(?:/|$)"
    r"|\.(?:pyc|log|tmp|bak|orig)$"
)
_MAX_PATH_CHARS, _MAX_STARS = 512, 6


def is_scratch(path: str) -> bool:
    return bool(_SCRATCH.search(path))


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    return _spec(globs).match_file(path[-_MAX_PATH_CHARS:].lstrip("/"))


@lru_cache(maxsize=16_384)
def holds(thing: Thing, path: str) -> bool:
    """Whether `path` is the file that `thing` names, or lies in the folder."""
    if not path:
        return False
    if thing.sort is Sort.PATH:
        return any(matches_globs(_globs(thing.value), tail) for tail in (path, f"{path}/")) or _is_absolute_name(
            thing.value, path
        )
    if thing.sort is Sort.TOPIC:
        globs = tuple(TOPICS[thing.value].paths.split())
        return bool(globs) and any(matches_globs(globs, tail) for tail in (path, f"{path}/"))
    if thing.sort is Sort.CODE and path.rpartition("/")[2] == thing.value:
        return True
    wanted = words_of(thing)
    if thing.sort is Sort.AREA:
        return wanted <= subwords(path)
    names = (*(part.partition(".")[0] or part for part in path.split("/")), path.rpartition(".")[2])
    return bool(wanted) and any(wanted == subwords(name) for name in names)


def lies_in(thing: Thing, folder: str) -> bool:
    return thing.sort is Sort.PATH and thing.value.removeprefix("./").startswith(f"{folder}/")


def words_of(thing: Thing) -> frozenset[str]:
    return frozenset(thing.value.split()) if thing.sort in (Sort.NAME, Sort.AREA) else subwords(thing.value)


def is_named_in(thing: Thing, text: str) -> bool:
    found = subwords(text)
    if thing.sort is Sort.TOPIC:
        return any(stem(word) in found for word in TOPICS[thing.value].words.split(", "))
    return bool(words_of(thing)) and words_of(thing) <= found


def _globs(written: str) -> tuple[str, ...]:
    """People name a path from wherever they stand, so it may begin at any folder."""
    path = re.sub(r"^(?:[@~/]|\.{1,2}/)+", "", written.replace("\\", "/")).removesuffix("/*")
    is_extension = re.fullmatch(r"\.(?!env|git|venv)[a-z]{1,5}", path)
    return (f"*{path}" if is_extension else f"**/{path}",)


def _is_absolute_name(written: str, path: str) -> bool:
    """The rule spells out the working folder, which the action's path leaves off."""
    if not written.startswith(("/", "~")) or path.startswith(("/", "~")):
        return False
    parts = written.strip("/").split("/")
    return any(f"{path}/".startswith("/".join(parts[at:]) + "/") for at in range(1, len(parts)))


@lru_cache(maxsize=1024)
def _spec(globs: tuple[str, ...]) -> GitIgnoreSpec:
    # Matching a glob takes time that grows with each star, and a backslash or bracket may leave it malformed.
    usable = [glob for glob in globs if len(re.findall(r"\*+", glob)) <= _MAX_STARS]
    try:
        return GitIgnoreSpec.from_lines(usable)
    except (ValueError, re.error):
        return GitIgnoreSpec.from_lines([])
