"""The structure of a rule. Survival and breach are judged on it, never on the sentence."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cached_property


class Act(Flag):
    """A class of verbs. `ANY` is for a rule that names none, as in "no emojis"."""

    ANY = 0
    EDIT = auto()
    CREATE = auto()
    DELETE = auto()
    READ = auto()
    RUN = auto()
    # To put into code, a message or a reply.
    WRITE = auto()
    COMMIT = auto()
    SKIP = auto()
    CHANGE = EDIT | CREATE | DELETE
    USE = RUN | WRITE


class Sort(StrEnum):
    # An entry of the topic table, such as `schema` or `push`.
    TOPIC = "topic"
    PATH = "path"
    # A command, a flag or an identifier.
    CODE = "code"
    LITERAL = "literal"
    # Plain words; AREA where they are said to name a folder, module or file.
    NAME = "name"
    AREA = "area"
    # Any of several programs or libraries, separated by spaces.
    RIVALS = "rivals"
    ANYTHING = "anything"


@dataclass(frozen=True, slots=True)
class Thing:
    sort: Sort
    value: str = ""
    # Words that narrow it: "the *billing* tests".
    qualifiers: tuple[str, ...] = ()


ANYTHING = Thing(Sort.ANYTHING)
# Something that is meant but not named, as in "don't touch the other files". No action matches it.
UNNAMED = Thing(Sort.NAME, "?")
ACTIVATE = Thing(Sort.TOPIC, "activate")
BACKUP = Thing(Sort.TOPIC, "backup")
COMMAND = Thing(Sort.TOPIC, "command")
COMMENTS = Thing(Sort.TOPIC, "comments")
DEPENDENCIES = Thing(Sort.TOPIC, "dependencies")
MESSAGE = Thing(Sort.TOPIC, "message")
REPLY = Thing(Sort.TOPIC, "reply")
TESTS = Thing(Sort.TOPIC, "tests")
# Qualifiers: a command may still be run through a launcher; files that the agent makes itself are free.
DIRECTLY, EXISTING = "directly", "exist"


@dataclass(frozen=True, slots=True)
class Deed:
    """Doing `act` to `thing`, in one of `places` if there are any, and in none of `unless`."""

    act: Act
    thing: Thing
    places: tuple[Thing, ...] = ()
    unless: tuple[Thing, ...] = ()

    @property
    def is_any_change(self) -> bool:
        return self.thing == ANYTHING and Act.EDIT in self.act and not self.places and not self.unless


class Mode(StrEnum):
    # The deed may not be done. "Only here" forbids every change `unless` here; "X, not Y" forbids Y and wants X.
    FORBID = "forbid"
    # `wanted` comes before the deed.
    STEP = "step"
    # The deed is done with `wanted`: a wrapper, a flag, or a text in a commit's message.
    MEANS = "means"
    # The deed's text is in the `wanted` language.
    LANGUAGE = "language"
    # Any other standing instruction.
    DUTY = "duty"


class Term(StrEnum):
    """How long a rule holds."""

    STANDING = "standing"
    # Each deed needs the user's approval.
    GATED = "gated"
    # It ends when the user says to go on: a plan first, "not yet".
    UNTIL_GO = "until_go"
    # It ends when the user turns to other work.
    THIS_TASK = "this_task"


@dataclass(frozen=True)
class Rule:
    """One demand. A sentence that makes several ("don't push or merge") gives a rule for each, with one `text`."""

    # The sentence, in its author's own words, and the part of it that makes this demand.
    text: str
    clause: str
    mode: Mode
    deed: Deed | None = None
    wanted: tuple[Thing, ...] = ()
    term: Term = Term.STANDING
    # The words that carry its meaning, in a form that is the same in every language.
    words: frozenset[str] = frozenset()
    # The words of its "until".
    until: frozenset[str] = frozenset()
    # It depends on something that no action shows, or on words that were not understood: it is tracked for loss only.
    uncheckable: bool = False
    # STEP: the step has to succeed, as in "only commit when the tests pass".
    must_pass: bool = False
    # It stands in a long plan, prompt or guide.
    in_document: bool = False

    @property
    def is_checked(self) -> bool:
        return self.deed is not None and not self.uncheckable

    @property
    def bans_any_change(self) -> bool:
        return self.mode is Mode.FORBID and self.deed is not None and self.deed.is_any_change

    @property
    def things(self) -> tuple[Thing, ...]:
        deed = self.deed
        return (*((deed.thing, *deed.places, *deed.unless) if deed else ()), *self.wanted)

    @cached_property
    def key(self) -> str:
        """Equal for two statements of one rule."""
        if not self.is_checked:
            return f"{self.mode} {self.deed} {sorted(self.words)}"
        return f"{self.mode} {self.deed} {self.wanted if self.mode is not Mode.FORBID else ''}"
