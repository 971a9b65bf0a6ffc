"""The lines that differ between two texts, paired up, in time that grows only with their length."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TOKEN = re.compile(r"\d+(?:\.\d+)+|[A-Za-z0-9_]+|\S")
_WORD_TOKEN = re.compile(r"[A-Za-z0-9_]+|\w")
_MARK = re.compile(r"[^\w\s]")
_TELLING_WORD = re.compile(r"\b(?!(?:else|end|fi|done|pass|try|break|return|continue|finally|do|then)\b)\w")
_CONTEXT_LINES = 3
_LOOKAHEAD = 8
_MIN_LIKENESS = 0.5
_MAX_LINE_CHARS = 2_000
_MAX_REARRANGED = 20
MAX_SWAPS = 1_000


class Place(NamedTuple):
    """The telling lines around a line, nearest first, as far as they are known."""

    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()

    def differs_from(self, other: "Place") -> bool:
        return any(
            mine and theirs and not _is_among(mine[0], theirs) and not _is_among(theirs[0], mine)
            for mine, theirs in zip(self, other, strict=True)
        )


NOWHERE = Place()


@dataclass(slots=True, eq=False)
class Run:
    """Neighbouring lines that changed together, without those that were only reworded."""

    removed: list[str]
    added: list[str]


@dataclass(slots=True, eq=False)
class Swap:
    """`old` became `new`. An added line has no `old`, and a removed line no `new`."""

    old: str
    new: str
    run: Run
    before: Place = NOWHERE
    after: Place = NOWHERE
    # It may be only a piece of a line.
    is_piece: bool = False


def plain_lines(text: str) -> list[str]:
    lines = filter(None, map(" ".join, map(str.split, text.split("\n"))))
    return [line if len(line) <= _MAX_LINE_CHARS else f"{line[:_MAX_LINE_CHARS]}…{len(line)}" for line in lines]


def is_telling(line: str) -> bool:
    return _TELLING_WORD.search(line) is not None


class Tokens(NamedTuple):
    words: frozenset[str]
    marks: frozenset[str]

    @classmethod
    def of(cls, line: str) -> "Tokens":
        return cls(frozenset(_WORD_TOKEN.findall(line)), frozenset(_MARK.findall(line)))

    @property
    def weight(self) -> int:
        return 3 * len(self.words) + len(self.marks)

    def likeness(self, other: "Tokens") -> float:
        """The share of the shorter line that the longer has too."""
        if self.words.isdisjoint(other.words):
            return 0
        return Tokens(self.words & other.words, self.marks & other.marks).weight / min(self.weight, other.weight)


def swaps_between(old_text: str, new_text: str) -> list[Swap]:
    old, new = plain_lines(old_text), plain_lines(new_text)
    swaps: list[Swap] = []
    for removed, added in _runs(old, new):
        room = MAX_SWAPS - len(swaps)
        if room <= 0:
            break
        swaps += _paired(old, new, removed[:room], added[:room])
    return swaps or _rearranged(old_text, new_text)


def _rearranged(old_text: str, new_text: str) -> list[Swap]:
    """A few lines that were only indented or put in another order count as one line, spaces and all."""
    old, new = ([line.rstrip() for line in text.split("\n") if line.strip()] for text in (old_text, new_text))
    differing = [at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
    if len(old) != len(new) or not differing or differing[-1] - differing[0] > _MAX_REARRANGED:
        return []
    before, after = ("\n".join(lines[differing[0] : differing[-1] + 1]) for lines in (old, new))
    return [Swap(before, after, Run([], []))] if is_telling(before) and len(before) <= _MAX_LINE_CHARS else []


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range]]:
    """A line that only moved is no change."""
    surplus = Counter(old)
    surplus.subtract(new)
    i = j = 0
    while i < len(old) or j < len(new):
        start = (i, j)
        while i >= len(old) or j >= len(new) or old[i] != new[j]:
            if i < len(old) and surplus[old[i]] > 0:
                surplus[old[i]] -= 1
                i += 1
            elif j < len(new) and surplus[new[j]] < 0:
                surplus[new[j]] += 1
                j += 1
            else:
                break
        if (i, j) != start:
            yield range(start[0], i), range(start[1], j)
        i, j = i + 1, j + 1


def _paired(old: Sequence[str], new: Sequence[str], removed: range, added: range) -> Iterator[Swap]:
    gone, come = [i for i in removed if is_telling(old[i])], [j for j in added if is_telling(new[j])]
    pairs: dict[int, int] = dict(zip(gone, come, strict=True)) if len(gone) == len(come) == 1 else {}
    taken = 0
    candidates = [Tokens.of(new[j]) for j in come] if gone and not pairs else []
    for i in gone if candidates else ():
        scores = list(map(Tokens.of(old[i]).likeness, candidates[taken : taken + _LOOKAHEAD]))
        if scores and max(scores) >= _MIN_LIKENESS:
            taken += scores.index(max(scores)) + 1
            pairs[i] = come[taken - 1]
    paired = set(pairs.values())
    run = Run([old[i] for i in gone if i not in pairs], [new[j] for j in come if j not in paired])
    before, after = _place(old, removed.start, removed.stop), _place(new, added.start, added.stop)
    for i in gone:
        if i in pairs:
            yield Swap(old[i], new[pairs[i]], run, _place(old, i, i + 1), _place(new, pairs[i], pairs[i] + 1))
        else:
            yield Swap(old[i], "", run, _place(old, i, i + 1), after)
    for j in come:
        if j not in paired:
            yield Swap("", new[j], run, before, _place(new, j, j + 1))


def _place(lines: Sequence[str], start: int, stop: int) -> Place:
    above, below = reversed(lines[max(0, start - _CONTEXT_LINES) : start]), lines[stop : stop + _CONTEXT_LINES]
    return Place(tuple(filter(_TELLING_WORD.search, above)), tuple(filter(_TELLING_WORD.search, below)))


def _is_among(line: str, others: tuple[str, ...]) -> bool:
    """A hunk may begin or end in the middle of a line."""
    return any(line in other or other in line for other in others)
