"""What analysis produces: findings, and the facts that the agent knew."""

from enum import StrEnum

import msgspec


class Severity(StrEnum):
    INFO = "info"
    WARNING = "warning"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Part(StrEnum):
    """Where a piece of evidence stands in a finding's story."""

    KNEW = "knew"
    LEFT = "left"
    DID = "did"
    NOTE = "note"


class Evidence(msgspec.Struct, frozen=True):
    part: Part
    turn: int
    # Our words, such as "The user said".
    caption: str
    # The window's words.
    excerpt: str = ""
    # The id of the block that holds them.
    block: str | None = None


class Cause(msgspec.Struct, frozen=True):
    turn: int
    reason: str


class Finding(msgspec.Struct, kw_only=True):
    id: str
    kind: str
    turn: int
    # Later than `turn` for a condition that lasts.
    last_turn: int
    severity: Severity
    # It may name a file or a command, and quotes nothing else from the window.
    title: str
    evidence: list[Evidence]
    remedy: str
    cause: Cause | None = None
    # What the symptom cost, such as the tokens fetched again.
    tokens: int = 0
    # The file and the tool at its centre, and the id of the fact that it is about.
    path: str = ""
    tool: str = ""
    fact: str = ""


class FactKind(StrEnum):
    RULE = "rule"
    EDIT = "edit"
    READ = "read"


class Status(StrEnum):
    IN_VIEW = "in_view"
    KEPT = "kept"
    LOST = "lost"
    UNKNOWN = "unknown"
    # No longer needed: a rule that was lifted or has expired, an edit that was undone, a read of a changed file.
    LIFTED = "lifted"


class Span(msgspec.Struct, array_like=True):
    """Turns from `start` up to, but not including, `end`, which is None while the span lasts."""

    start: int
    end: int | None = None
    status: Status = Status.IN_VIEW


class Fact(msgspec.Struct, kw_only=True):
    """Something that the agent knew: a row of the rule ledger and the memory map, and a possible reminder."""

    id: str
    kind: FactKind
    # A few words for a row's heading.
    label: str
    # The line that reminds the agent: a rule in the user's own words, an edit's record, a read's fingerprint.
    text: str
    turn: int
    # Who set a rule: user, system, declared, or an instruction file's name.
    origin: str = ""
    block: str | None = None
    # The size of what carried it.
    tokens: int = 0
    status: Status = Status.IN_VIEW
    # When it was in view, kept by a summary, or unknown. Between spans it was lost.
    spans: list[Span] = []
    broken: bool = False

    def move(self, status: Status, turn: int) -> None:
        """From `turn` on, the fact has this status."""
        is_open = bool(self.spans) and self.spans[-1].end is None
        if is_open and self.spans[-1].status is status:
            return
        if is_open:
            self.spans[-1].end = turn
        if status not in (Status.LOST, Status.LIFTED):
            self.spans.append(Span(turn, None, status))
        self.status = status


class Failure(msgspec.Struct, frozen=True):
    """A detector raised an error at one turn, and analysis went on without its verdict."""

    detector: str
    turn: int
    error: str
