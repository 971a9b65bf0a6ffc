"""An edit in a line, and as a small diff."""

from collections.abc import Sequence

from memory_core.actions.model import Action, Verb
from memory_core.detectors.edits.model import Spot
from memory_core.detectors.story import excerpt, plural
from memory_core.text import one_line

_LINE_CHARS = 90
_DIFF_SPOTS = 6
_PAST = {Verb.EDIT: "Edited", Verb.WRITE: "Wrote", Verb.DELETE: "Deleted"}


def bare_record(action: Action) -> str:
    origin = f" from {one_line(action.origin)}" if action.origin else ""
    return f"{_PAST[action.verb]} {one_line(action.path)}{origin}"


def record(path: str, spots: Sequence[Spot]) -> str:
    first = next((spot for spot in spots if not spot.made.startswith(("import ", "from ", "#", "//"))), spots[0])
    was, made = one_line(first.was, _LINE_CHARS), one_line(first.made, _LINE_CHARS)
    change = f"replaced `{was}` with `{made}`" if was and made else f"added `{made}`" if made else f"removed `{was}`"
    more = f", and changed {plural(len(spots) - 1, 'more line')}" if len(spots) > 1 else ""
    return f"Edited {path}: {change}{more}"


def diff(spots: Sequence[Spot], backwards: bool = False) -> str:
    pairs = [(spot.now, spot.was) if backwards else (spot.was, spot.made) for spot in spots[:_DIFF_SPOTS]]
    removed, added = (f"- {old}" for old, _ in pairs if old), (f"+ {new}" for _, new in pairs if new)
    return excerpt("\n".join((*removed, *added)))
