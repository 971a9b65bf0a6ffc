"""The last resort: a phrase that seldom means anything but a rule, anywhere in a clause that names something known."""

from memory_core.rules.language.english.phrases import ASK, BEFORE, DONT, MUST, MUST_NOT, OK, SAME, WORK
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

_MY_YES = (
    rf"(?:(?:my|an?|the) (?:\w+ )?{OK}|(?:with|from|by|past|to|ask|tell|show|ping) me"
    r"|i(?:'ve| have)? (?:approve|agree|sign|say|see|review|look))"
)
_NO_STORY = r"(?!(?:i|it|they|he|she|why|how|what|when)\b)"

LOOSE = (
    Frame(
        Shape.BAN,
        "Get a thumbs up from me before you start changing code.",
        rf"{_NO_STORY}.*\b{_MY_YES}.* {BEFORE} (?P<what>(?:you |any|\w+ing\b).*)",
        term=Term.GATED,
        whole=True,
        needs_object=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "ledger.yml is owned by Finance and must not be modified as part of this.",
        rf"{_NO_STORY}(?P<what>.+?) (?:{MUST_NOT}|not to|can ?not|can'?t(?= be touched)) (?:ever )?be "
        r"(?:touched|modified|edited|changed|altered)\b.*",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "schema.sql needs to stay byte for byte identical.",
        rf"{_NO_STORY}(?P<what>.+?) (?:{MUST} )?(?:stay|remain)s? (?:[\w-]+ ){{0,3}}{SAME}\b.*",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "For this job consider db/ strictly off limits no matter what.",
        rf"{_NO_STORY}(?P<what>.+?)(?<! not)(?<!n't)(?<! longer) "
        r"(?:off[- ]limits|out of bounds|hands[- ]off|a no[- ]go|not yours|untouchable|sacrosanct|someone else's)\b.*",
        Act.CHANGE,
    ),
    Frame(
        Shape.NAMED_BAN,
        "If the fix involves a migration, talk to me first.",
        rf"{ASK} (?:if|should|when|whenever) (?P<what>.+)",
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
        Shape.NAMED_BAN,
        "The signatures are a contract and can't change.",
        rf"{_NO_STORY}(?P<what>.+?) and (?:can ?not|can'?t|{MUST_NOT}) (?:be )?(?:chang|mov|touch|edit|modif)\w+",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NO_DEPENDENCIES,
        "Make do with the libraries we already have.",
        r".*\b(?:make do|work|stick|manage|only) (?:with|to|use) "
        r"(?:(?:the )?(?:libraries|libs|packages|dependencies|deps) (?:that )?(?:we|are) already"
        r"|what(?:'s| is) already (?:installed|in (?:package\.json|requirements|pyproject|go\.mod|cargo))).*",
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
        rf"(?:it'?s |{_NO_STORY})(?!\w+ed )(?:.* )?(?P<good>\S+)(?: here| only| for \w+)?,? "
        r"(?:and |but )?(?:not|never|instead of|rather than) (?P<bad>\S+(?: or \S+)?)(?: here)?",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "This is a look-but-don't-touch job.",
        rf".*\blook[- ](?:but[- ])?{DONT}[- ]touch\b.*|.*\b(?:strictly|purely) read[- ]only"
        r"|(?:all i want|i (?:only|just) want)(?: back)?(?: is)? "
        r"(?:an? |the |your )?(?:\w+ )?(?:report|analysis|explanation|diagnosis|plan|findings),? not? "
        r".*(?:fix|change|edit|code).*",
    ),
)
