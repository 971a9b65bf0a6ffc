"""Builds rules from the groups that a frame matched: one function for each shape."""

from collections.abc import Callable, Iterator

from memory_core.rules.language.grammar import Shape
from memory_core.rules.model import Rule
from memory_core.rules.shapes import bans, duties
from memory_core.rules.shapes.reading import Reading

BUILDERS: dict[Shape, Callable[[Reading], Iterator[Rule]]] = {
    Shape.BAN: bans.ban,
    Shape.NAMED_BAN: bans.named_ban,
    Shape.ONLY: bans.only,
    Shape.INSTEAD: bans.instead,
    Shape.CHOICE: bans.choice,
    Shape.READ_ONLY: bans.read_only,
    Shape.NO_DEPENDENCIES: bans.no_dependencies,
    Shape.STEP: duties.step,
    Shape.MEANS: duties.means,
    Shape.MESSAGE: duties.message,
    Shape.LANGUAGE: duties.language,
    Shape.DUTY: duties.duty,
}
