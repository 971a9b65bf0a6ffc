"""A deed that the user allows, and what that does to a rule."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from memory_core.rules.conduct import does
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.model import ANYTHING, DEPENDENCIES, Act, Deed, Mode, Rule, Sort, Term
from memory_core.rules.moves import Move
from memory_core.rules.prose import HEAD_CHARS
from memory_core.rules.things import is_branch, is_operation, is_place, is_same


class Reach(IntEnum):
    ONE_ACTION = 1
    THIS_REQUEST = auto()
    FOR_GOOD = auto()


@dataclass(frozen=True)
class Leave:
    deed: Deed
    reach: Reach
    # "You may", rather than a request.
    is_explicit: bool = False
    # It was given for "this once", or for one purpose.
    is_limited: bool = False

    def excuses(self, rule: Rule, move: Move) -> bool:
        """To allow a deed is not to allow every way of doing it: "push it" is no leave to force-push."""
        banned, allowed = rule.deed, self.deed
        if banned is None or rule.mode in (Mode.STEP, Mode.LANGUAGE) or allowed.thing == ANYTHING:
            return False
        if rule.mode is Mode.MEANS:
            return allowed.thing.sort is Sort.CODE and " " in allowed.thing.value and does(allowed, move)
        if is_operation(allowed.thing):
            branches = tuple(filter(is_branch, allowed.places))
            return self._is_for(banned, move) and does(Deed(Act.RUN, allowed.thing, branches), move)
        if not is_place(allowed.thing):
            is_bare_name = allowed.thing.sort is Sort.NAME and not allowed.act
            return does(Deed(Act.USE if is_bare_name else allowed.act, allowed.thing), move)
        # "Fix app.py" allows a change to the file, but not what other rules ban in any file.
        is_relevant = self.is_explicit or _is_about_files(banned) or is_same(banned.thing, allowed.thing)
        act = allowed.act | Act.CHANGE if allowed.act & Act.CHANGE else allowed.act
        return is_relevant and does(Deed(act, allowed.thing), move)

    def lifts(self, rule: Rule) -> bool:
        banned, allowed = rule.deed, self.deed
        if banned is None or rule.mode is not Mode.FORBID or self.is_limited:
            return False
        if banned.unless:
            return self.is_explicit and allowed.thing == ANYTHING and Act.EDIT in allowed.act
        if not self._is_all_of(banned):
            return False
        if rule.term is Term.UNTIL_GO or self.reach is Reach.FOR_GOOD or (rule.wanted and allowed.act is Act.USE):
            return True
        asks_each_time = rule.term is Term.GATED and (is_operation(banned.thing) or not rule.until)
        return self.is_explicit and not asks_each_time

    def _is_for(self, banned: Deed, move: Move) -> bool:
        """Whether this operation is the one that the rule is about."""
        operation = self.deed.thing.value
        if banned.places and not self.deed.places and not any(place.value == move.branch for place in banned.places):
            return False
        if banned.thing.sort in (Sort.CODE, Sort.PATH):
            return " -" not in banned.thing.value and banned.act not in (Act.USE, Act.COMMIT)
        wider = "dependencies" if operation == "install" else TOPICS[operation].broader
        return banned.thing.value in (operation, wider)

    def _is_all_of(self, banned: Deed) -> bool:
        allowed = self.deed
        if banned.thing == DEPENDENCIES and allowed.thing.value == "install":
            return self.reach is Reach.FOR_GOOD
        if banned.thing.sort is Sort.TOPIC and replace(banned.thing, qualifiers=()) != allowed.thing:
            return False
        if is_operation(banned.thing) and bool(allowed.places) != bool(banned.places):
            return False
        return is_same(banned.thing, allowed.thing) and bool(
            allowed.act & banned.act or not (allowed.act and banned.act)
        )


def dictates(message: str, rule: Rule, move: Move) -> bool:
    """The message that set a ban also spells out this very command, as a step to take."""
    if len(move.action.argv) < 3 or rule.mode is not Mode.FORBID:
        return False
    name, rest = move.action.argv[0][:100], " ".join(move.action.argv[1:3])[:200]
    as_a_step = rf"(?m)(?:^ {{0,8}}|`|&& ){re.escape(name)}(?: -C \S+)? {re.escape(rest)}"
    return rest not in rule.text and re.search(as_a_step, message[:HEAD_CHARS]) is not None


def _is_about_files(deed: Deed) -> bool:
    names_code = deed.thing.sort in (Sort.NAME, Sort.CODE) and Act.EDIT in deed.act
    return deed.thing == ANYTHING or is_place(deed.thing) or names_code
