"""A rule in force is no longer in the window in any faithful form."""

from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.findings import Severity
from memory_core.detectors.rule_entries import Entry, Row
from memory_core.detectors.rule_ledger import RuleLedger
from memory_core.detectors.story import cut_the_trigger, how_it_left
from memory_core.window.blocks import Source
from memory_core.window.timeline import Change, Eviction, Stay

# More rules than this, lost with one block, are one finding.
_MAX_FOR_A_BLOCK = 3
_MAX_QUOTED = 8


class DroppedConstraint(Detector):
    kind = "dropped_constraint"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._ledger = book.shared(RuleLedger)

    def on_window(self, change: Change) -> None:
        by_block: dict[Stay, dict[Row, Entry]] = {}
        for entry in self._ledger.just_lost:
            carrier = entry.last_carrier
            # `system_prompt_lost` stands for the rules in the prompt.
            if carrier and (carrier.source is not Source.SYSTEM or change.by_source.get(Source.SYSTEM)):
                by_block.setdefault(carrier, {}).setdefault(entry.row, entry)
        for carrier, by_row in by_block.items():
            entries = list(by_row.values())
            for group in [entries] if len(entries) > _MAX_FOR_A_BLOCK else [[entry] for entry in entries]:
                if carrier.eviction:
                    self._raise(group, carrier.eviction)

    def _raise(self, entries: list[Entry], eviction: Eviction) -> None:
        first, count = entries[0], len(entries)
        subject = "A rule" if count == 1 else f"{count} rules"
        tokens = sum(entry.fact.tokens for entry in entries)
        note = f"The summary does not state {'it' if count == 1 else 'them'}." if eviction.summary else ""
        self.report(
            eviction.turn,
            first.fact.id,
            Severity.WARNING,
            f"{subject} did not survive a compaction" if eviction.summary else f"{subject} left the window",
            [*map(Entry.as_stated, entries[:_MAX_QUOTED]), how_it_left(eviction, note)],
            f"{first.how_to_pin}. It costs {tokens} tokens a turn.{cut_the_trigger(eviction)}",
            eviction,
            fact=first.fact.id,
        )
