"""Gives an agent's text back what it could not see or keep: the file's secrets and its line endings."""

import re
from collections import Counter, defaultdict

from memory_core.errors import BadInput
from memory_core.window.redaction import PLACEHOLDER, Redactor, apply

# A number in JSON is replaced together with the quotes that keep the document valid.
_PLACEHOLDER = re.compile(rb'(\\*"|)(%s)\1' % PLACEHOLDER.pattern.encode())
_MASK = re.compile(rb"(?i)redacted|\*{3,}")
_LINE = re.compile(rb"([^\n]*?)(\r?\n)|([^\n]+)")


def with_line_endings(content: bytes, original: bytes) -> bytes:
    """In a file with mixed endings, a line that was there before keeps its own."""
    crlf, total = original.count(b"\r\n"), original.count(b"\n")
    if not total or (0 < crlf < total and b"\r\n" in content):
        return content
    usual = b"\r\n" if 2 * crlf > total else b"\n"
    if crlf in (0, total):
        return content.replace(b"\r\n", b"\n").replace(b"\n", usual)
    endings: dict[bytes, list[bytes]] = defaultdict(list)
    for text, ending, _ in reversed(_LINE.findall(original)):
        endings[text].append(ending)
    return b"".join(
        unfinished or text + (endings[text].pop() if endings[text] else usual)
        for text, _, unfinished in _LINE.findall(content)
    )


def with_secrets(content: bytes, original: bytes, redactor: Redactor) -> bytes:
    """Puts each secret of `original` where `content` has its placeholder, or refuses."""
    replacements = redactor.replacements(original)
    shown = apply(original, replacements)
    secrets: dict[bytes, list[bytes]] = defaultdict(list)
    for start, end, placeholder in replacements:
        secrets[placeholder].append(original[start:end])
    restored = _restore(content, original, secrets)
    values = {value for spellings in secrets.values() for value in spellings}
    if any(value not in restored for value in values) and len(_MASK.findall(restored)) > len(_MASK.findall(original)):
        raise BadInput("this would put a mask over a secret; copy each [REDACTED:...] placeholder exactly")
    next_shown = apply(restored, redactor.replacements(restored))
    if any(next_shown.count(value) > shown.count(value) + content.count(value) for value in values):
        raise BadInput("this would move a secret to where it is not recognised as one; keep it beside its name")
    return restored


def _restore(content: bytes, original: bytes, secrets: dict[bytes, list[bytes]]) -> bytes:
    def key_of(found: re.Match[bytes]) -> bytes:
        return found[0] if found[0] in secrets else found[2]

    wanted = Counter(map(key_of, _PLACEHOLDER.finditer(content)))
    for placeholder, count in wanted.items():
        spellings = secrets.get(placeholder, [])
        if not spellings and placeholder not in original:
            raise BadInput(f"{placeholder.decode()} stands for a secret that this file does not hold")
        if len(set(spellings)) > 1 and count != len(spellings):
            raise BadInput(f"{placeholder.decode()} is escaped in several ways here; keep each of its uses")
    uses = {placeholder: iter(spellings) for placeholder, spellings in secrets.items()}

    def secret(found: re.Match[bytes]) -> bytes:
        key = key_of(found)
        return found[0].replace(key, next(uses[key], secrets[key][0])) if key in secrets else found[0]

    return _PLACEHOLDER.sub(secret, content)
