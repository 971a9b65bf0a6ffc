"""The chance that an edit will soon need the lines that an entry shows, from what has happened so far."""

import posixpath
from collections.abc import Iterator
from math import exp, log, log1p
from typing import NamedTuple

from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.references import References
from memory_core.window.blocks import Mark

_RECENT_STEPS = 10
_RECENT_REQUESTS = 3


class Signals(NamedTuple):
    base: float
    # Logarithms: of its tokens in thousands, of its age in steps, and of the steps since its file was last touched.
    size: float
    age: float
    idle: float
    # The logarithm of the share of its lines that no later entry shows or has replaced.
    own_lines: float
    # 1 or 0: it came since the user last spoke; the user named its file; a later message or error did.
    this_request: float
    named: float
    spoken_of: float
    # Logarithms of counts: the identifiers that it shares with the user's words and with the lines that recent edits
    # changed, and the times that its file was edited.
    asked_about: float
    being_changed: float
    edits: float
    # 1 or 0: it is an edit; its file has been edited since.
    is_edit: float
    edited_since: float


# Log odds. A logistic regression on real sessions gave the first values, and replays of them the rest.
WEIGHTS = Signals(
    base=-1.8,
    size=0.55,
    age=-0.4,
    idle=-0.15,
    own_lines=0.5,
    this_request=0.8,
    named=1.0,
    spoken_of=0.45,
    asked_about=0.5,
    being_changed=0.4,
    edits=0.5,
    is_edit=-0.8,
    edited_since=-0.4,
)


class Forecast:
    def __init__(self, history: History, weights: Signals = WEIGHTS) -> None:
        self._history, self._weights, self._references = history, weights, References(history)
        self._own_lines = dict(own_lines(history))
        said = [e for e in history if e.role is Role.USER and e.block.mark is Mark.NONE][-_RECENT_REQUESTS:]
        self._request_step = said[-1].step if said else 0
        self._said = "\n".join(entry.block.text for entry in said)
        self._asked_about = {name for entry in said for name in entry.identifiers}
        recent = (entry for entry in history if history.age(entry) <= _RECENT_STEPS)
        self._being_changed = {name for entry in recent for name in entry.identifiers_changed}

    def odds(self, entry: Entry) -> float:
        if not entry.lines_shown:
            return 0
        return exp(sum(weight * signal for weight, signal in zip(self._weights, self.signals(entry), strict=True)))

    def signals(self, entry: Entry) -> Signals:
        history, paths = self._history, entry.paths
        touched = max((entry.step, *(history.last_touched.get(path, 0) for path in paths)))
        spoken_of = max(map(self._references.last_step, paths), default=0)
        return Signals(
            base=1,
            size=log(entry.tokens / 1000),
            age=log1p(history.age(entry)),
            idle=log1p(history.step - max(touched, spoken_of)),
            own_lines=log(self._own_lines[entry.number] + 0.02),
            this_request=entry.step >= self._request_step,
            named=any(posixpath.basename(path) in self._said for path in paths),
            spoken_of=spoken_of > touched,
            asked_about=log1p(len(entry.identifiers & self._asked_about)),
            being_changed=0 if entry.edits else log1p(len(entry.identifiers & self._being_changed)),
            is_edit=bool(entry.edits),
            edited_since=any(history.last_edited.get(path, 0) > entry.step for path in paths),
            edits=log1p(max((history.times_edited[path] for path in paths), default=0)),
        )


def own_lines(history: History) -> Iterator[tuple[int, float]]:
    """For each entry that shows lines, the share of them that no later entry shows or has replaced."""
    later: set[str] = set()
    for entry in reversed(history):
        if entry.folded:
            yield entry.number, 0
            continue
        if lines := entry.lines_shown:
            yield entry.number, len(lines - later) / len(lines)
        later |= lines
        later |= entry.lines_replaced
