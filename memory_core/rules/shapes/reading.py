"""A frame's match, from which a shape builds rules."""

from dataclasses import dataclass, replace

from memory_core.rules.cues import cue
from memory_core.rules.deeds import read_deeds
from memory_core.rules.language.grammar import Frame
from memory_core.rules.lexicon import Token, lex
from memory_core.rules.model import Act, Deed, Mode, Rule, Thing
from memory_core.rules.phrases import Referents, things_in


@dataclass(frozen=True)
class Reading:
    """`draft` has the rule's words and term, and the shape gives it a structure."""

    frame: Frame
    groups: dict[str, str]
    draft: Rule
    earlier: Referents
    # The clause has a word such as "always", or stands in a list of rules.
    is_standing: bool

    def tokens(self, name: str) -> list[Token]:
        return lex(self.groups.get(name, ""))

    def deeds(self, name: str, act: Act = Act.ANY) -> list[Deed]:
        return read_deeds(cue("condition").sub("", self.groups.get(name, "")), act or self.frame.act, self.earlier)

    def things(self, name: str) -> tuple[Thing, ...]:
        return tuple(things_in(self.tokens(name), self.earlier))

    def rule(self, mode: Mode, deed: Deed | None = None, *wanted: Thing) -> Rule:
        return replace(self.draft, mode=mode, deed=deed, wanted=wanted, must_pass=self.frame.must_pass)
