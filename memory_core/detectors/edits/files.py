"""Follows one file's content as far as the window shows it, and reads each change as swaps of lines."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from memory_core.actions.content import file_text
from memory_core.actions.model import Action, Hunk
from memory_core.detectors.edits.model import Edit, Spot
from memory_core.detectors.edits.swaps import MAX_SWAPS, Run, Swap, Tokens, plain_lines, swaps_between

MAX_CONTENT_CHARS = 200_000
_REMEMBERED_EDITS = 40
_MAX_HUNKS = 100
_CONTEXT_LINES = 5
_MIN_LIKENESS = 0.6


@dataclass(slots=True, eq=False)
class File:
    edits: deque[Edit] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_EDITS))
    # It was written before anything showed it to exist, so git may not know it.
    is_new: bool = False
    _text: str | None = None
    _is_listing: bool = False

    @property
    def spots(self) -> list[Spot]:
        return [spot for edit in self.edits if not edit.is_over for spot in edit.spots]

    @property
    def content(self) -> str | None:
        """Most files that are read are never changed, so a listing is only cleaned when it is needed."""
        if self._is_listing and self._text is not None:
            self._text, self._is_listing = file_text(self._text).replace("\r\n", "\n"), False
        return self._text

    def show(self, text: str | None, is_listing: bool = False) -> None:
        self._text, self._is_listing = (text if text is None or len(text) <= MAX_CONTENT_CHARS else None), is_listing

    def write(self, text: str | None) -> list[Swap]:
        before = self.content
        self.show(text)
        if text is None:
            return []
        return list(self._against_spots(text)) if before is None else swaps_between(before, text)

    def edit(self, action: Action) -> list[Swap]:
        if not 0 < len(action.hunks) <= _MAX_HUNKS:
            self.show(None)
        swaps: list[Swap] = []
        for hunk in action.hunks[:_MAX_HUNKS]:
            if len(swaps) < MAX_SWAPS:
                swaps += self._apply(hunk, action.lines)
        return swaps

    def _apply(self, hunk: Hunk, numbers: tuple[int, int] | None) -> list[Swap]:
        content = self.content
        if content is not None and numbers:
            lines = content.split("\n")
            return self.write("\n".join([*lines[: numbers[0] - 1], hunk.new, *lines[numbers[1] :]]))
        if content is not None and not hunk.old:
            self.show(f"{content}\n{hunk.new}")
        elif content is not None and (at := content.find(hunk.old)) >= 0:
            occurrences = content.count(hunk.old)
            if occurrences == 1 and not hunk.whole_lines:
                return self._replace_once(content, at, hunk)
            if hunk.everywhere and occurrences * len(hunk.new) <= MAX_CONTENT_CHARS:
                return self.write(_replaced(content, hunk))
            self.show(None)
        else:
            self.show(None)
        return self._without_content(hunk)

    def _replace_once(self, content: str, at: int, hunk: Hunk) -> list[Swap]:
        head, tail = content[:at], content[at + len(hunk.old) :]
        self.show(head + hunk.new + tail)
        above = "\n".join(head.rsplit("\n", _CONTEXT_LINES + 1)[-_CONTEXT_LINES - 1 :])
        below = "\n".join(tail.split("\n", _CONTEXT_LINES + 1)[: _CONTEXT_LINES + 1])
        return swaps_between(above + hunk.old + below, above + hunk.new + below)

    def _without_content(self, hunk: Hunk) -> list[Swap]:
        """A piece of a line is laid into the whole line, where an earlier edit shows that."""
        old, new = plain_lines(hunk.old), plain_lines(hunk.new)
        if len(old) == 1:
            piece = Hunk(old[0], "\n".join(new), whole_lines=hunk.whole_lines)
            holders = [line for line in dict.fromkeys(spot.now for spot in self.spots) if holds_piece(line, piece.old)]
            if holders and (hunk.whole_lines or old[0] not in holders) and old != new:
                chosen = holders[-_MAX_HUNKS if hunk.everywhere else -1 :]
                return [swap for line in chosen for swap in swaps_between(line, _replaced(line, piece))]
        swaps = swaps_between(hunk.old, hunk.new)
        for swap in swaps:
            swap.is_piece = bool(swap.old) and swap.old in (old[0], old[-1])
        return swaps

    def _against_spots(self, content: str) -> Iterator[Swap]:
        """What a whole new text does to the lines that earlier edits changed, where the rest is unknown."""
        spots = [spot for spot in self.spots[-_MAX_HUNKS:] if not spot.is_layout]
        lines = plain_lines(content) if spots else []
        present, text = set(lines), "\n".join(lines)
        runs: dict[Run, Run] = {}
        tokens: dict[str, Tokens] = {}
        for spot in spots:
            run = runs.setdefault(spot.run, Run([], []))
            if spot.now and (spot.now in present or (spot.is_piece and holds_piece(text, spot.now))):
                continue
            if spot.was and (spot.was in present or (spot.is_piece and holds_piece(text, spot.was))):
                run.added += [] if spot.now else [spot.was]
                yield Swap(spot.now, spot.was, run)
            elif spot.now:
                tokens = tokens or {line: Tokens.of(line) for line in lines[:MAX_SWAPS]}
                if best := _successor(spot, tokens):
                    yield Swap(spot.now, best, run)
                elif _stood_among(spot, text):
                    run.removed.append(spot.now)
                    yield Swap(spot.now, "", run)


def holds_piece(text: str, piece: str) -> bool:
    """Whether `piece` is in `text` with no word cut in two."""
    at = text.find(piece)
    for _ in range(20):
        if at < 0:
            break
        end = at + len(piece)
        if not _joins(text[max(0, at - 1) : at] + piece[0]) and not _joins(piece[-1] + text[end : end + 1]):
            return True
        at = text.find(piece, at + 1)
    return False


def _joins(pair: str) -> bool:
    return len(pair) == 2 and pair.isascii() and pair.replace("_", "a").isalnum()


def _successor(spot: Spot, lines: dict[str, Tokens]) -> str:
    """The line that is most like the spot's, if any is much like it."""
    own, neighbours = Tokens.of(spot.now), {*spot.place.above, *spot.place.below}
    scores = {line: own.likeness(tokens) for line, tokens in lines.items() if line not in neighbours}
    best = max(scores, key=scores.__getitem__, default="")
    return best if best and scores[best] >= _MIN_LIKENESS else ""


def _stood_among(spot: Spot, text: str) -> bool:
    """The text still has the line's old neighbours, so it is not something else altogether."""
    neighbours = [line for side in spot.place for line in side if line not in spot.run.added]
    return not neighbours or any(line in text for line in neighbours)


def _replaced(text: str, hunk: Hunk) -> str:
    if not hunk.whole_lines:
        return text.replace(hunk.old, hunk.new)
    return "\n".join(hunk.new if hunk.old in line else line for line in text.split("\n"))
