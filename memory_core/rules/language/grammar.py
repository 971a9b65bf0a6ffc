"""The form of a language's tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from memory_core.rules.language.words import LANGUAGES
from memory_core.rules.model import Act, Term

# What the word LANGUAGE stands for in a pattern.
_LANGUAGE_NAMES = f"(?:{'|'.join(name for names in LANGUAGES.values() for name in names.split(', '))})"


class Shape(Enum):
    """What a frame says, and the groups that its pattern names."""

    # `what`; optionally `where`, `topic` for an object that comes first, and `verb` for a verb that comes last.
    BAN = auto()
    # Whatever Lapse knows among the things in `what`, or else in the clause before.
    NAMED_BAN = auto()
    # `what`: a ban on all else.
    ONLY = auto()
    # `good` and `bad`.
    INSTEAD = auto()
    # `good`, which rules out its rivals.
    CHOICE = auto()
    # `step`, and `what` it comes before.
    STEP = auto()
    # `means`, and `what` is done with it.
    MEANS = auto()
    # `means`: a text that each commit message has.
    MESSAGE = auto()
    # No changes at all.
    READ_ONLY = auto()
    NO_DEPENDENCIES = auto()
    # `language`, and `what` is written in it.
    LANGUAGE = auto()
    # `what`.
    DUTY = auto()


@dataclass(frozen=True)
class Frame:
    """A way to state a rule. The pattern matches a whole clause, less its opening pleasantries."""

    shape: Shape
    example: str
    pattern: str
    # The verb, where `what` has none.
    act: Act = Act.ANY
    term: Term = Term.STANDING
    # The words also occur in descriptions, so the frame counts only if its object is one that Lapse knows.
    needs_object: bool = False
    # Plans and specifications use the same words for what the code is to do.
    weak: bool = False
    # Without an opening such as "make sure that", the words only describe.
    demanded: bool = False
    must_pass: bool = False
    # The pattern includes the clause's condition, which is otherwise taken off first.
    whole: bool = False

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return compiled(self.pattern)


@dataclass(frozen=True)
class Rewording:
    """Where a clause has `pattern`, it is read as if it said `plain`. The rule still quotes its author."""

    example: str
    pattern: str
    plain: str | Callable[[re.Match[str]], str]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return compiled(self.pattern)


@dataclass(frozen=True)
class Topic:
    name: str
    # Separated by commas. English words match in any inflection.
    words: str
    # It is itself something done, like a push.
    operation: bool = False
    # A ban on that topic covers this one.
    broader: str = ""
    # Its files, as in a .gitignore.
    paths: str = ""
    # Patterns for the start of a command that runs it, and of one that changes it.
    runs: str = ""
    changes: str = ""
    # A pattern for a line of code or text that holds it; `prose` where it counts outside code too.
    content: str = ""
    prose: bool = False


@dataclass(frozen=True)
class Cues:
    """Patterns for the small words around a rule. Each language's are joined as alternatives."""

    # Any sentence that states a rule has one of these.
    hint: str
    # Opens a clause and says nothing: "please", "also", "remember that".
    opening: str
    # Ends one and says nothing.
    closing: str
    # One of the openings, which makes a demand of a description.
    demands: str
    # Opens a task.
    errand: str
    # Opens a clause that reports a rule: "the user wants us to".
    reporting: str
    # A piece after a comma that goes on with the clause before it, and one that needs the clause after it.
    continuation: str
    subordinate: str
    # Where a new clause begins without a comma.
    clause_break: str
    # Introduces words that are not the user's own: "it prints:".
    quoting: str
    question: str
    # Negative in form, but no rule: "don't worry".
    idiom: str
    # A ban on what the program does, not the agent.
    specification: str
    # Marks a sentence as one about the product's users, and a phrase as one about the past or about others.
    product: str
    story: str
    # Opens a sentence that only supposes, or that is not meant for the agent.
    musing: str
    # Stands between commas in the middle of a clause.
    interjection: str
    # "unless I say so".
    gate: str
    # "yet", "until I have seen the plan".
    for_now: str
    this_task: str
    standing: str
    # "pytest directly"; and what names the thing to use in its place.
    directly: str
    in_its_place: str
    # A word that stands for something said before, and a verb that describes its subject.
    refers_back: str
    describes: str
    # From here on the clause gives a reason, a condition that changes nothing, or a real one.
    reason: str
    idle_condition: str
    condition: str
    until: str
    exception: str
    # Headings over rules, over things to leave alone, over things not to do, and over those that need a yes.
    rules_heading: str
    hands_off_heading: str
    ban_heading: str
    ask_heading: str
    # In a summary: it restricts, it only tells what has happened, or it permits.
    restricts: str
    narrates: str
    permits: str
    # It asks for something, limits work to a place, or says that a rule is over.
    obliges: str
    confines: str
    withdrawn: str
    negation: str
    # It is about how to talk to the user.
    talk: str
    # In the user's later messages. `permission` and `revocation` name `what`.
    assent: str
    refusal: str
    request_opening: str
    permission: str
    revocation: str
    once: str
    many: str
    at_will: str
    relents: str
    # Stands for the object of a change, which an earlier clause named: "you can edit *it*".
    unsaid_object: str
    plan: str
    go_on: str
    asks_for_change: str
    new_task: str
    # It asks for more reading or talk, or only remarks.
    looks_on: str
    # Between the parts of an answer; a yes that is only a way to begin.
    pause: str
    filler_yes: str
    # Opens a statement, not a request.
    subject: str
    # Between two requests; before what is not asked for.
    and_then: str
    contrast: str
    # Ties a permission to one thing or purpose.
    particular: str
    # Frees the agent of a chore, not of a ban.
    spares: str
    not_yet: str
    installs: str
    # Marks a whole sentence as a rule.
    from_now_on: str
    # Opens such a sentence with an order, which is a rule whatever it asks for.
    standing_order: str
    # In an "until": something that the agent brings about.
    own_progress: str
    # A ban on speech; a ban that is about code only.
    says: str
    in_code: str
    # Single words that change how a clause is read.
    branch: str
    new: str
    indefinite: str
    at_hand: str
    any: str
    to_me: str
    opens_a_question: str


def compiled(pattern: str) -> re.Pattern[str]:
    # Under ASCII rules there is a word boundary between Latin letters and Chinese characters.
    return re.compile(pattern.replace("LANGUAGE", _LANGUAGE_NAMES), re.IGNORECASE | re.ASCII)
