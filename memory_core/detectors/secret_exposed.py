"""A credential in the window. Redaction has already replaced it, so only its placeholder is ever seen here."""

import re
from collections import Counter

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.story import name_of
from memory_core.window.redaction import PLACEHOLDER
from memory_core.window.timeline import Change, Stay, Turn

_SHOWN = 5
_LEAD_CHARS = 60


class SecretExposed(LastingDetector):
    """The secrets that first show at one turn are one finding, which lasts while any of them is in view."""

    kind = "secret_exposed"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._finding_of: dict[str, str] = {}
        self._findings_in: dict[Stay, set[str]] = {}
        self._in_view: Counter[str] = Counter()

    def on_window(self, change: Change) -> None:
        if holders := {stay: _secrets(stay) for stay in change.entered if PLACEHOLDER.search(stay.block.text)}:
            self._admit(holders, change.turn)
        if self._in_view:
            self._in_view -= Counter(id for stay in change.left for id in self._findings_in.pop(stay, ()))
        for finding_id in self._in_view:
            self.prolong(self.book.findings[finding_id], change.turn)

    def _admit(self, holders: dict[Stay, dict[str, re.Match[str]]], turn: Turn) -> None:
        new: dict[str, tuple[Stay, re.Match[str]]] = {}
        for stay, secrets in holders.items():
            for placeholder, secret in secrets.items():
                if placeholder not in self._finding_of:
                    new.setdefault(placeholder, (stay, secret))
        if new:
            self._finding_of.update(dict.fromkeys(new, self._raise(turn, list(new.values())).id))
        for stay, secrets in holders.items():
            self._findings_in[stay] = {self._finding_of[placeholder] for placeholder in secrets}
            self._in_view.update(self._findings_in[stay])

    def _raise(self, turn: Turn, secrets: list[tuple[Stay, re.Match[str]]]) -> Finding:
        kinds = ", ".join(list(dict.fromkeys(secret[1] for _, secret in secrets))[:_SHOWN])
        what = "A credential was" if len(secrets) == 1 else f"{len(secrets):,} credentials were"
        evidence = [
            Evidence(Part.NOTE, turn.number, f"In {name_of(stay)}", _with_its_lead(secret), stay.block.id)
            for stay, secret in secrets[:_SHOWN]
        ]
        call = secrets[0][0].call
        remedy = (
            f"Rotate {'it' if len(secrets) == 1 else 'them'}: the window went to the model's provider. "
            "Then pass credentials through environment variables, and keep their files out of the agent's reach."
        )
        path, tool = (call.actions[0].path, call.name) if call else ("", "")
        title = f"{what} in the window ({kinds})"
        return self.report(turn, "", Severity.WARNING, title, evidence, remedy, path=path, tool=tool)


def _secrets(stay: Stay) -> dict[str, re.Match[str]]:
    return {secret[0]: secret for secret in PLACEHOLDER.finditer(stay.block.text)}


def _with_its_lead(secret: re.Match[str]) -> str:
    return secret.string[max(0, secret.start() - _LEAD_CHARS) : secret.end()].rpartition("\n")[2].strip()
