"""A provider that read far less than it was sent."""

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import Account, Condition
from memory_core.detectors.findings import Evidence, Part, Severity
from memory_core.text import short_count
from memory_core.window.blocks import Kind
from memory_core.window.timeline import Change, Stay, Turn

# Providers drop earlier thinking by design, and the size of an image is only an estimate.
_UNSURE = (Kind.THINKING, Kind.MEDIA)


class SilentTruncation(Condition):
    kind = "silent_truncation"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._unsure = 0

    def on_window(self, change: Change) -> None:
        self._unsure += _unsure_tokens(change.entered) - _unsure_tokens(change.left)
        turn, limits = change.turn, self.thresholds
        sent, read = turn.counted - self._unsure, turn.reported
        if not read:
            return
        if read < limits.truncation_share * sent and sent - read >= limits.truncation_min_tokens:
            self.holds(turn, Severity.WARNING, lambda: _account(turn, sent, read))
        else:
            self.is_clear()


def _unsure_tokens(stays: list[Stay]) -> int:
    return sum(stay.block.tokens for stay in stays if stay.block.kind in _UNSURE)


def _account(turn: Turn, sent: int, read: int) -> Account:
    return Account(
        f"The provider read {short_count(read)} of the {short_count(sent)} tokens that were sent",
        [Evidence(Part.NOTE, turn.number, f"The text sent counts {sent:,} tokens, and the provider reports {read:,}.")],
        f"Raise the server's context length above {short_count(sent)} tokens (`num_ctx` in Ollama), or trim "
        f"{short_count(sent - read)} tokens yourself, so that you choose what leaves.",
        sent - read,
    )
