"""A notification as text for people."""

import re
import unicodedata
from collections.abc import Callable

from memory_core.detectors.findings import Severity
from memory_core.jsonio import Json
from memory_core.text import clip, one_line

# The shortest limit among the services is Discord's 2,000 characters.
MAX_BODY_CHARS = 1_700
STORIES, TITLES = 1, 6

# Chats have no escape in common, so what could mention, link or format becomes its full-width twin.
_ACTIVE = "@<>&*_~`|[]#\\"
_INERT = {ord(sign): ord(sign) + 0xFEE0 for sign in _ACTIVE}
_LINK_OR_EMOJI = re.compile(r":(?=\S)|(?<=\bwww)\.", re.IGNORECASE)


def inert(text: str) -> str:
    """One line that no chat reads as anything but text."""
    visible = "".join(sign for sign in one_line(text, 300) if unicodedata.category(sign) not in ("Cc", "Cf"))
    return _LINK_OR_EMOJI.sub(lambda match: chr(ord(match[0]) + 0xFEE0), visible.translate(_INERT))


def headline(payload: Json, safe: Callable[[str], str] = one_line) -> str:
    first, *others = _gravest_first(payload)
    more = f" and {len(others)} more" if others else ""
    return f"{clip(safe(first['title']), 120)}{more}"


def subject(payload: Json, safe: Callable[[str], str] = inert) -> str:
    return f"Lapse: {headline(payload, safe)}"


def body(payload: Json, safe: Callable[[str], str] = inert) -> str:
    """The gravest finding's story, the next few by title, and a link."""
    items = _gravest_first(payload)
    lines = [f"Session {safe(payload['session'])} fired the alert {safe(payload['alert'])}.", ""]
    for item in items[:STORIES]:
        lines += [_title(item, safe), *(_step(step, safe) for step in item.get("story", ()))]
        lines += [f"Remedy: {safe(item['remedy'])}"] if item.get("remedy") else []
    if rest := items[STORIES:]:
        lines += ["", *(_title(item, safe) for item in rest[:TITLES])]
        lines += [f"And {len(rest) - TITLES} more."] if len(rest) > TITLES else []
    if len(items) > 1 and (tokens := sum(item.get("tokens", 0) for item in items)):
        lines.append(f"Together they cost {tokens:,} tokens.")
    return clip("\n".join(lines), MAX_BODY_CHARS) + f"\n\n{items[0]['url']}"


def gravest(payload: Json) -> Severity:
    return Severity(_gravest_first(payload)[0]["severity"])


def _gravest_first(payload: Json) -> list[Json]:
    return sorted(payload["findings"], key=lambda item: -Severity(item["severity"]).rank)


def _title(item: Json, safe: Callable[[str], str]) -> str:
    return f"{item['severity'].capitalize()} at turn {item['turn']}: {safe(item['title'])}"


def _step(step: Json, safe: Callable[[str], str]) -> str:
    quoted = f" “{safe(step['excerpt'])}”" if step.get("excerpt") else ""
    return f"Turn {step['turn']}: {safe(step['caption'])}{quoted}"
