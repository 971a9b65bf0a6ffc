"""The words that findings about rules share."""

from memory_core.detectors.findings import Evidence, Part
from memory_core.detectors.rule_ledger import Entry
from memory_core.detectors.story import excerpt
from memory_core.rules import voices

_SPEAKERS = {
    voices.USER: "The user said",
    voices.SYSTEM: "The system prompt said",
    voices.DECLARED: "The agent's sender declared",
    voices.INSTRUCTIONS: "The project's instructions said",
}


def as_stated(entry: Entry) -> Evidence:
    source, fact = entry.source, entry.fact
    caption = _SPEAKERS.get(fact.origin, f"{fact.origin} said")
    return Evidence(Part.KNEW, source.since.number if source else fact.turn, caption, excerpt(entry.rule.text), source.block.id if source else None)


def where_to_pin(entry: Entry) -> str:
    if entry.fact.origin == voices.SYSTEM:
        return "Keep the system prompt out of trimming"
    if entry.fact.origin in _SPEAKERS:
        return "Pin the rule in the system prompt or an instruction file such as AGENTS.md"
    return f"Load {entry.fact.origin} at every turn, or again after each compaction"
