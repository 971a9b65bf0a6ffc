"""What a detector is given, and how it reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import xxhash

from memory_core.actions import Interpreter
from memory_core.detectors.findings import Cause, Evidence, Fact, Finding, Severity
from memory_core.detectors.thresholds import Thresholds
from memory_core.events import RuleFile
from memory_core.window.blocks import Block
from memory_core.window.timeline import Call, Change, Eviction, Stay, Turn

D = TypeVar("D", bound="Detector")


@dataclass
class Casebook:
    """One session's shared state. `changed_*` hold what a store has yet to write."""

    session: str
    thresholds: Thresholds
    rule_files: Sequence[RuleFile]
    interpreter: Interpreter
    # The blocks in view, in order. Walking it costs time in proportion to the window.
    window: Iterable[Stay]
    detectors: list["Detector"] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    facts: dict[str, Fact] = field(default_factory=dict)
    changed_findings: dict[str, Finding] = field(default_factory=dict)
    changed_facts: dict[str, Fact] = field(default_factory=dict)

    def make_id(self, *parts: str) -> str:
        """Build ids from turn keys, call keys and content, never from turn numbers, which can shift."""
        return xxhash.xxh3_64_hexdigest("\0".join((self.session, *parts)).encode())

    def put_finding(self, finding: Finding) -> None:
        """Add a finding, or say that it has changed."""
        self.findings[finding.id] = self.changed_findings[finding.id] = finding

    def put_fact(self, fact: Fact) -> None:
        """Add a fact, or say that it has changed."""
        self.facts[fact.id] = self.changed_facts[fact.id] = fact

    def shared(self, kind: type[D]) -> D:
        """A detector that stands earlier in the registry, and whose state this one reads."""
        return next(detector for detector in self.detectors if isinstance(detector, kind))


class Detector:
    """Hears one session in the order in which things happened. For each turn N:

    1. `on_text`, `on_call` and `on_result` for what turn N-1's model call led to, in window order. These are
       judged against window N-1, so use `stay.gone_by(call.turn)`: `stay.left` may already be turn N.
    2. `on_text` for all other text that entered: the system prompt, a summary, the user's new message.
    3. `on_window`, with everything that entered and left.
    4. `on_reply` and `on_call` for turn N's response, where the sender gave one.

    Each call, result and assistant text is heard once, whether it shows first in a response or in a window.
    """

    kind: ClassVar[str] = ""

    def __init__(self, book: Casebook) -> None:
        self.book, self.thresholds = book, book.thresholds

    def on_text(self, stay: Stay) -> None:
        """A system, user or summary text entered the window."""

    def on_reply(self, block: Block, turn: Turn) -> None:
        """The model wrote a text at `turn`."""

    def on_call(self, call: Call) -> None:
        """The model made a call, whose result is not known yet."""

    def on_result(self, call: Call) -> None:
        """A call's result arrived."""

    def on_window(self, change: Change) -> None:
        """The window is now that of `change.turn`."""

    def report(
        self,
        turn: Turn,
        subject: str,
        severity: Severity,
        title: str,
        evidence: Sequence[Evidence],
        remedy: str,
        cause: Eviction | None = None,
        **details: Any,
    ) -> Finding:
        """`subject` tells this finding from others of its kind at the same turn."""
        finding = Finding(
            id=self.book.make_id(self.kind, turn.key, subject),
            kind=self.kind,
            turn=turn.number,
            last_turn=turn.number,
            severity=severity,
            title=title,
            evidence=list(evidence),
            remedy=remedy,
            cause=Cause(cause.turn.number, cause.reason) if cause else None,
            **details,
        )
        self.book.put_finding(finding)
        return finding
