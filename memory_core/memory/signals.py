"""The odds that an edit will soon need the lines that an entry shows, from what has happened so far."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from math import exp, log, log1p
from typing import NamedTuple

from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.references import References
from memory_core.window.blocks import Mark

_RECENT_REQUESTS = 3
# An identifier that the agent used counts half after this many steps.
_HALF_AGE = 15


class Signals(NamedTuple):
    base: float
    # Logarithms: of its tokens in thousands, of its age in steps, and of the steps since its file was last touched.
    size: float
    age: float
    idle: float
    # The logarithm of the share of its lines that no later entry shows or has replaced.
    own_lines: float
    # 1 or 0: it came since the user last spoke; the user named its file.
    this_request: float
    named: float
    # Logarithms of counts: the identifiers that it shares with the user's words, and with the agent's own words,
    # searches and edits, the rare ones counting most; and the times that its file was edited.
    asked_about: float
    worked_on: float
    edits: float


# Log odds: a regression on real sessions, rounded and then checked by replaying them.
WEIGHTS = Signals(
    base=-1.0,
    size=0.4,
    age=-0.3,
    idle=-0.3,
    own_lines=0.5,
    this_request=0.7,
    named=1.0,
    asked_about=0.6,
    worked_on=0.4,
    edits=0.5,
)


class Forecast:
    def __init__(self, history: History) -> None:
        self._history, self._references = history, References(history)
        self._own_lines = dict(own_lines(history))
        said = [e for e in history if e.role is Role.USER and e.block.mark is Mark.NONE][-_RECENT_REQUESTS:]
        self._request_step = said[-1].step if said else 0
        self._said = "\n".join(entry.block.text for entry in said)
        rarity = _rarity(history)
        self._asked_about = {name: rarity[name] for entry in said for name in entry.names_used if name in rarity}
        self._worked_on = {
            name: rarity[name] / (1 + (history.step - history.last_used[name]) / _HALF_AGE)
            for name in rarity.keys() & history.last_used.keys()
        }

    def odds(self, entry: Entry) -> float:
        if not self._own_lines.get(entry.number):
            return 0
        return exp(sum(weight * signal for weight, signal in zip(WEIGHTS, self._signals(entry), strict=True)))

    def _signals(self, entry: Entry) -> Signals:
        history, paths = self._history, entry.paths
        touched = max((entry.step, *(history.last_touched.get(path, 0) for path in paths)))
        spoken_of = max(map(self._references.last_step, paths), default=0)
        # An edit is no evidence for itself.
        others = entry.names_shown - entry.names_used if entry.edits else entry.names_shown
        return Signals(
            base=1,
            size=log(entry.tokens / 1000),
            age=log1p(history.age(entry)),
            idle=log1p(history.step - max(touched, spoken_of)),
            own_lines=log(self._own_lines[entry.number]),
            this_request=entry.step >= self._request_step,
            named=any(posixpath.basename(path) in self._said for path in paths),
            asked_about=_overlap(entry.names_shown, self._asked_about),
            worked_on=_overlap(others, self._worked_on),
            edits=log1p(max((history.times_edited[path] for path in paths), default=0)),
        )


def own_lines(history: History) -> Iterator[tuple[int, float]]:
    """For each entry that shows lines, the share of them that no later entry shows or has replaced."""
    later: set[str] = set()
    for entry in reversed(history):
        if lines := entry.lines_shown:
            yield entry.number, len(lines - later) / len(lines)
        later.update(lines, entry.lines_replaced)


def _rarity(history: History) -> dict[str, float]:
    """1 for an identifier that one entry shows, down to nearly 0 for one that all do."""
    shown = [entry.names_shown for entry in history if entry.names_shown]
    counts = Counter(name for names in shown for name in names)
    return {name: 1 - log(count, len(shown) + 1) for name, count in counts.items()}


def _overlap(names: Set[str], weights: Mapping[str, float]) -> float:
    # Sorted, so that the sum does not depend on the order of a set.
    return log1p(sum(weights[name] for name in sorted(weights.keys() & names)))
