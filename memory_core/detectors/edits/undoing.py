"""Which lines of earlier edits a change takes back, and which it only changes further."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from memory_core.detectors.edits.files import holds_piece
from memory_core.detectors.edits.language import words
from memory_core.detectors.edits.model import Edit, Spot, Undo
from memory_core.detectors.edits.swaps import NOWHERE, TOKEN, Swap, Tokens

# Of a longer run of added or removed lines, a third must go or come back: less is ordinary work on it.
_SHORT_RUN = 6
_MAX_TOKENS = 120
_MAX_PIECES = 50
_SEPARATOR = re.compile(r"[,&|]|\b(?:and|or)\b")


def undo_by(swaps: list[Swap], spots: list[Spot], is_rewrite: bool) -> list[Undo]:
    """Also brings the spots up to date. `is_rewrite` says that the swaps come from writing the whole file."""
    taken_back = [*_reworded_back(swaps, spots), *_removed_again(swaps, spots, is_rewrite), *_put_back(swaps, spots)]
    by_edit: dict[Edit, list[Spot]] = defaultdict(list)
    for spot in dict.fromkeys(taken_back):
        by_edit[spot.edit].append(spot)
    undos = [Undo(edit, its_spots, len(its_spots) == len(edit.spots)) for edit, its_spots in by_edit.items()]
    _follow(swaps, spots, set(taken_back))
    return undos


def _matches(swaps: list[Swap], spots: list[Spot]) -> Iterator[tuple[Spot, Swap]]:
    """Each spot with the swap that replaced its line."""
    by_old: dict[str, list[Swap]] = defaultdict(list)
    for swap in swaps:
        by_old[swap.old].append(swap)
    by_old.pop("", None)
    lines = list(by_old)[:_MAX_PIECES]
    pieces = [swap.old for swap in swaps if swap.is_piece][:_MAX_PIECES]
    for spot in (spot for spot in spots if spot.now):
        alike = [spot.now, *(line for line in lines if spot.is_piece and holds_piece(line, spot.now))]
        alike += [piece for piece in pieces if holds_piece(spot.now, piece)]
        candidates = (swap for line in alike for swap in by_old.get(line, ())[:_MAX_PIECES])
        if found := next((swap for swap in candidates if not spot.place.differs_from(swap.before)), None):
            yield spot, found


def _reworded_back(swaps: list[Swap], spots: list[Spot]) -> Iterator[Spot]:
    for spot, swap in _matches(swaps, [spot for spot in spots if spot.was]):
        if spot.was == swap.new or spot.was in swap.run.added or (swap.new and _reverses(spot, swap)):
            yield spot


def _reverses(spot: Spot, swap: Swap) -> bool:
    if spot.is_layout:
        return False
    if swap.old.replace(spot.now, spot.was) == swap.new:
        return True
    made, changes = _token_changes(spot.was, spot.made), _token_changes(swap.new, swap.old)
    if any("(" in new and not old for old, new, _, _ in changes) and any("(" in old for old, _, _, _ in changes):
        # One call gave way to another.
        return False
    return any(
        ((old, new) == (was, became) and (left == its_left or right == its_right))
        or (not old and not was and _is_item_of(new, became))
        or (not new and not became and _is_item_of(old, was))
        for old, new, left, right in changes
        for was, became, its_left, its_right in made
    )


def _is_item_of(part: str, whole: str) -> bool:
    """Whether some tokens are a whole argument or condition of a longer run."""
    items = [{item.strip() for item in _SEPARATOR.split(tokens)} - {""} for tokens in (part, whole)]
    return bool(items[0]) and items[0] <= items[1] and _SEPARATOR.search(part) is not None


def _token_changes(old_line: str, new_line: str) -> list[tuple[str, str, str, str]]:
    """Each run of tokens that changed, with the token on either side. Punctuation at the end is layout."""
    old, new = (["", *TOKEN.findall(line.rstrip(",;"))[:_MAX_TOKENS], ""] for line in (old_line, new_line))
    return [
        (" ".join(old[a:b]), " ".join(new[c:d]), old[a - 1], "".join(old[b : b + 1]))
        for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if tag != "equal" and "".join(old[a:b] + new[c:d]).strip("'\"")
    ]


def _removed_again(swaps: list[Swap], spots: list[Spot], is_rewrite: bool) -> list[Spot]:
    """Added lines that are deleted with no successor.

    In an edit, whatever takes their place succeeds them. In a rewrite from a stale copy, new lines can stand there
    by chance, so a successor must share a word with them.
    """
    old_lines = {"", *(spot.was for spot in spots)}
    moved = {swap.new for swap in swaps}
    newcomers = {run: set(run.added) - old_lines for run in {swap.run for swap in swaps}}
    gone = []
    for spot, swap in _matches(swaps, [spot for spot in spots if not spot.was]):
        successors = newcomers[swap.run] | ({swap.new} - old_lines - {*spot.place.above, *spot.place.below})
        if is_rewrite and 0 < len(successors) <= _SHORT_RUN and not words(successors) & words(spot.run.added):
            successors = set()
        if not successors and not _lives_on(swap) and swap.old not in moved and len(swap.old) >= len(spot.now):
            gone.append(spot)
    return _enough_of_their_runs(gone)


def _lives_on(swap: Swap) -> bool:
    """The line was only punctuated anew, or stood there twice."""
    is_twin = swap.old in (*swap.before.above[:1], *swap.before.below[:1])
    return is_twin or Tokens.of(swap.old).words == Tokens.of(swap.new).words


def _put_back(swaps: list[Swap], spots: list[Spot]) -> list[Spot]:
    """Removed lines that return, and are most of what is added there."""
    removed = {spot.was: spot for spot in spots if not spot.now}
    moved = {swap.old for swap in swaps}
    returns = [
        (spot, swap)
        for swap in swaps
        if (spot := removed.get(swap.new)) and swap.new not in moved
        and (swap.old in spot.run.added or not spot.place.differs_from(swap.before))
    ]  # fmt: skip
    counts = Counter(swap.run for _, swap in returns)
    return _enough_of_their_runs([spot for spot, swap in returns if 2 * counts[swap.run] >= len(swap.run.added)])


def _enough_of_their_runs(spots: list[Spot]) -> list[Spot]:
    counts = Counter(spot.run for spot in spots)
    return [
        spot
        for spot in spots
        for size in [len(spot.run.added if spot.made else spot.run.removed)]
        if size <= _SHORT_RUN or 3 * counts[spot.run] >= size
    ]


def _follow(swaps: list[Swap], spots: list[Spot], closed: set[Spot]) -> None:
    """A reworded line is followed through further changes; any other line that is touched again is done with."""
    for spot, swap in _matches(swaps, spots):
        if spot in closed or not spot.was or not swap.new:
            closed.add(spot)
        elif len(swap.old) < len(spot.now):
            spot.now = spot.now.replace(swap.old, swap.new)
        elif not (spot.is_piece and holds_piece(swap.new, spot.now)):
            spot.now = swap.new
    gone = {swap.old for swap in swaps}
    neighbours = {side[0] for swap in swaps for side in swap.before if side}
    for spot in spots:
        if spot.now in neighbours or not gone.isdisjoint(spot.place.above + spot.place.below):
            spot.place = NOWHERE
    for edit in {spot.edit for spot in closed}:
        edit.spots = [spot for spot in edit.spots if spot not in closed]
