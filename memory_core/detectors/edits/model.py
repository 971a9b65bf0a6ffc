"""An edit, and each line that it changed."""

from dataclasses import dataclass, field

from memory_core.detectors.edits.swaps import Place, Run
from memory_core.detectors.findings import Evidence, Fact, Status
from memory_core.detectors.story import Loss


@dataclass(slots=True, eq=False)
class Spot:
    """A line that `was` one thing until the edit `made` it another. Later edits bring it to what it is `now`."""

    edit: "Edit"
    was: str
    made: str
    now: str
    run: Run
    place: Place
    is_piece: bool

    @property
    def is_layout(self) -> bool:
        """It stands for lines that were only indented or reordered."""
        return "\n" in self.made or self.was[:1].isspace() or self.made[:1].isspace()


@dataclass(slots=True, eq=False)
class Edit:
    """What one call did to one file."""

    path: str
    fact: Fact
    evidence: Evidence
    # Its place among the session's results, and how many requests the user had made by then.
    order: int
    requests: int
    # The request that it served.
    purpose: str
    # The changed lines that still stand.
    spots: list[Spot] = field(default_factory=list)
    is_temporary: bool = False
    # Its call shows the whole new file.
    is_rewrite: bool = False
    # What carries its record: the call, and the summaries in view by the numbers of their stays.
    in_view: bool = True
    summaries: dict[int, Status] = field(default_factory=dict)
    # When the last of those left.
    loss: Loss | None = None
    # It has been taken back, or left in a rewind.
    is_over: bool = False

    @property
    def status(self) -> Status:
        if self.is_over:
            return Status.LIFTED
        if self.in_view:
            return Status.IN_VIEW
        if self.summaries:
            return Status.KEPT if Status.KEPT in self.summaries.values() else Status.UNKNOWN
        return Status.LOST


@dataclass(slots=True)
class Undo:
    """A call took back these lines of an edit; all of it where git did."""

    edit: Edit
    spots: list[Spot]
    is_whole: bool
    by_git: bool = False
    # Where the edit's record stood at the time.
    status: Status = field(init=False)

    def __post_init__(self) -> None:
        self.status = self.edit.status
