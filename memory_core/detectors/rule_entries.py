"""A rule as the ledger follows it, and the words that findings about rules share."""

from dataclasses import dataclass, field

from memory_core.detectors.findings import Evidence, Fact, Part, Status
from memory_core.detectors.story import excerpt
from memory_core.events import Constraint
from memory_core.rules import voices
from memory_core.rules.model import Rule
from memory_core.rules.reader import find_rules
from memory_core.rules.survival import Digest
from memory_core.window.blocks import Kind, Source
from memory_core.window.timeline import Eviction, Stay

_SPEAKERS = {
    voices.USER: "The user said",
    voices.SYSTEM: "The system prompt said",
    voices.DECLARED: "It was declared",
    voices.INSTRUCTIONS: "The project's instructions said",
}
_WORST_FIRST = (Status.LOST, Status.UNKNOWN, Status.KEPT, Status.IN_VIEW, Status.LIFTED)


@dataclass(eq=False)
class Row:
    """One sentence, which may make several demands. Its fact has the status of the one that fares worst."""

    fact: Fact
    entries: list["Entry"] = field(default_factory=list)

    @property
    def status(self) -> Status:
        return min((entry.status for entry in self.entries), key=_WORST_FIRST.index, default=Status.LIFTED)


@dataclass(eq=False)
class Entry:
    rule: Rule
    row: Row
    # The first turn whose window had it.
    turn: int
    status: Status = Status.IN_VIEW
    origins: set[str] = field(default_factory=set)
    # The block that last set it, those in view that state it, and the one that was the last to leave.
    source: Stay | None = None
    carriers: list[Stay] = field(default_factory=list)
    last_carrier: Stay | None = None
    # It stands in a file that the agent is given at every turn.
    is_pinned: bool = False
    # An instruction file in a subfolder speaks for that folder alone.
    folder: str = ""
    declared: Constraint | None = None

    @property
    def fact(self) -> Fact:
        return self.row.fact

    @property
    def cause(self) -> Eviction | None:
        is_out = self.status in (Status.LOST, Status.UNKNOWN)
        return self.last_carrier.eviction if is_out and self.last_carrier else None

    @property
    def status_in_view(self) -> Status:
        is_summarised = not self.is_pinned and all(stay.source is Source.SUMMARY for stay in self.carriers)
        return Status.KEPT if is_summarised else Status.IN_VIEW

    def is_kept_by(self, digest: Digest) -> bool:
        if digest.keeps(self.rule):
            return True
        stated = find_rules(self.declared.text) if self.declared else []
        return bool(stated) and all(map(digest.keeps, stated))

    def is_carried_by(self, stay: Stay, digests: dict[Stay, Digest]) -> bool:
        """Conversation keeps a rule in any faithful form; all else only word for word."""
        if stay.block.kind is Kind.TEXT and (stay.source is not Source.SYSTEM or self.declared):
            digest = digests.setdefault(stay, Digest(stay.block.text))
            is_worth_reading = stay.source is Source.SUMMARY or self.declared or digest.shares_a_word(self.rule)
            return bool(is_worth_reading) and self.is_kept_by(digest)
        return self.rule.text in stay.block.text

    def as_stated(self) -> Evidence:
        caption = _SPEAKERS.get(self.fact.origin, f"{self.fact.origin} said")
        turn, block = (self.source.since.number, self.source.block.id) if self.source else (self.turn, None)
        return Evidence(Part.KNEW, turn, caption, excerpt(self.rule.text), block)

    @property
    def how_to_pin(self) -> str:
        if self.fact.origin == voices.SYSTEM:
            return "Keep the system prompt out of trimming"
        if self.fact.origin in _SPEAKERS:
            return "Pin the rule in the system prompt or an instruction file such as AGENTS.md"
        return f"Load {self.fact.origin} at every turn, or again after each compaction"
