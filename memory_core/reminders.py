"""What the agent has lost and still needs, as a text to put back into its window."""

from collections.abc import Iterable

from memory_core.detectors.findings import Fact, FactKind, Status
from memory_core.window.tokens import count_text

# In order of need.
_HEADINGS = {
    FactKind.RULE: "Rules that still apply:",
    FactKind.EDIT: "Edits that you have already made:",
    FactKind.READ: "What you have already read:",
}
# A section ends after this many lines that did not fit, so that the work is bounded by the budget.
_MAX_MISFITS = 20


def reminders(facts: Iterable[Fact], max_tokens: int) -> str:
    """Rules first, then edits, then reads. A line is given whole or not at all: half a rule can say the opposite."""
    needed = [fact for fact in facts if fact.status in (Status.LOST, Status.UNKNOWN)]
    text, room = "", max_tokens
    for kind, heading in _HEADINGS.items():
        opening, misfits = f"{heading}\n", 0
        for line in _lines(fact for fact in needed if fact.kind is kind):
            # Each piece ends a line and the next opens with no space, so their counts add up.
            cost = count_text(opening + line)
            if cost <= room:
                text, room, opening = text + opening + line, room - cost, ""
            elif (misfits := misfits + 1) == _MAX_MISFITS:
                break
    trimmed = text.removesuffix("\n")
    return trimmed if count_text(trimmed) <= max_tokens else text


def _lines(facts: Iterable[Fact]) -> Iterable[str]:
    return dict.fromkeys(f"- {fact.text.strip()}\n" for fact in sorted(facts, key=_urgency))


def _urgency(fact: Fact) -> tuple[bool, bool, int]:
    """Broken before unbroken, lost before unknown; then rules as they were said, and the newest edits and reads."""
    return not fact.broken, fact.status is not Status.LOST, fact.turn if fact.kind is FactKind.RULE else -fact.turn
