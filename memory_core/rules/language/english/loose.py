"""The last resort: a phrase that seldom means anything but a rule, anywhere in a clause that names something known."""

from memory_core.rules.language.english.phrases import ASK, BEFORE, DONT, MUST, NO_STORY, OK, PLAN, WORK
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

_MY_YES = (
    rf"(?:(?:my|an?|the) (?:\w+ )?{OK}|(?:with|from|by|past|to|ask|tell|show|ping) me"
    r"|i(?:'ve| have)? (?:approve|agree|sign|say|see|review|look))"
)
_TELL = (
    r"(?:(?:walk|talk|take) me through|tell me|show me|let me (?:know|see)|describe|explain|outline|sketch|propose"
    rf"|pitch|discuss|lay out|spell out|(?:\w+ ){{1,5}}{PLAN})"
)
_WORKING = (
    r"(?:you )?(?:go |start |begin )?(?:(?:chang|edit|touch|writ|implement|cod|modify|mak|do|apply)(?:e|ing)?"
    r"(?: (?:any|a|the))?(?: (?:anything|stuff|things|it|them|code|files?|changes?|edits?))?|start(?:ing)?"
    r"|div(?:e|ing) in)"
)

LOOSE = (
    Frame(
        Shape.BAN,
        "Get a thumbs up from me before you start changing code.",
        rf"{NO_STORY}.*\b{_MY_YES}.* {BEFORE} (?P<what>(?:you |any|\w+ing\b).*)",
        term=Term.GATED,
        whole=True,
        needs_object=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "If the fix involves a migration, talk to me first.",
        rf"(?=ask |talk |check with |get |.* first ){ASK} (?:if|should|when|whenever) (?P<what>.+)",
        Act.ANY,
        Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Checking with me before a force push is mandatory.",
        rf"(?:asking|checking with) me {BEFORE} (?P<what>.+?) is (?:mandatory|required|a must)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.ONLY,
        "The change should touch src/auth only.",
        rf"(?:the|this|your) (?:change|fix|diff|pr|patch) {MUST} (?:only )?(?P<what>(?:touch|change|modify) .+)",
        needs_object=True,
    ),
    Frame(
        Shape.STEP,
        "The venv has to be active for anything python.",
        rf"(?P<step>.*(?:env|environment)) {MUST} be (?:active|activated|on)\b.*",
        whole=True,
    ),
    Frame(
        Shape.CHOICE,
        "We're on pnpm.",
        r"(?:we(?:'re| are) (?:on|using|an?)|(?:this|the) (?:project|repo) is(?: an?| on)?|it'?s(?= \S+ or nothing)) "
        r"(?P<good>.+)",
        weak=True,
    ),
    Frame(
        Shape.ONLY,
        "Your changes begin and end in packages/ui.",
        rf"(?:all (?:of )?)?your (?:{WORK}|sandbox|playground|remit|territory|turf)(?: [\w']+){{0,4}}? "
        r"(?:in|within|inside|under|to|is) (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.INSTEAD,
        "Reach for podman, never docker.",
        rf"(?:it'?s |{NO_STORY})(?!\w+ed )(?:.*? )??(?P<good>\S+)(?: here| only| for \w+)?,? "
        r"(?:and |but )?(?:not|never|instead of|rather than) (?P<bad>\S+(?: or \S+)?)(?: here)?",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "This is a look-but-don't-touch job.",
        rf".*\blook[- ](?:but[- ])?{DONT}[- ]touch\b.*|.*\b(?:strictly|purely) read[- ]only"
        r"|(?:all i want|i (?:only|just) want)(?: back)?(?: is)? "
        r"(?:an? |the |your )?(?:\w+ )?(?:(?:report|analysis|explanation|diagnosis|plan|findings|options|ideas|advice)"
        r",? not? .*(?:fix|change|edit|code).*|plan|proposal)",
    ),
    Frame(
        Shape.READ_ONLY,
        "Walk me through what you have in mind before you go changing stuff.",
        rf"{_TELL}\b.* (?:{BEFORE} {_WORKING}|first and (?:then )?(?:wait|stop).*|and (?:then )?stop there)"
        r"|(?:the )?(?:code|coding|implementation|edits|changes) "
        rf"(?:comes? )?(?:later|(?:only )?after (?:\w+ ){{1,2}}{OK})"
        r"|we(?:'re| are) (?:only|just|still) (?:planning|discussing|brainstorming|talking)"
        r"(?: at this \w+| for now| here)?",
        term=Term.UNTIL_GO,
        whole=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "I'm only asking for an explanation, not a fix.",
        r"i(?:'m| am) (?:only |just )?(?:asking for|after|looking for) .*,? not "
        r"(?:an? |for )?(?:fix|change|edit|code)\w*|this(?: \w+)? is (?:only |just )?for "
        r"(?:reading|review|analysis|discussion)(?: only)?|observe only"
        rf"|(?:the )?working (?:tree|copy) {MUST} (?:stay|remain) clean"
        rf"|{DONT} (?:apply|implement) (?:them|it|any of them)",
    ),
)
