"""A word that forbids, paired with whatever Lapse knows in the rest of its clause, however that is built."""

from memory_core.rules.language.english.phrases import BANNED, CHANGED, MUST, MUST_NOT, NO_STORY, OFF_LIMITS, SAME
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

_IS = (
    rf"(?: is| are|'s| stays?| remains?| counts? as| (?:{MUST}|will) be(?: treated as| considered| regarded as)?)"
    r"(?: \w+ly)?"
)
# These also describe a fault: "the disk is read-only".
_NO_SYMPTOM = r"(?!read[- ]?only|frozen|protected|immutable)"
_TAIL = r"(?: (?:for|in|on|to|as|here|from|around|this|right|no matter)\b.*)?"

VERDICTS = (
    Frame(
        Shape.NAMED_BAN,
        "ledger.yml is owned by Finance and must not be modified as part of this.",
        rf"{NO_STORY}(?P<what>.+?) (?:{MUST_NOT}|not to|can ?not|can'?t(?= be touched)) (?:ever )?be "
        r"(?:touched|modified|edited|changed|altered)\b.*",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "The signatures are a contract and can't change.",
        rf"{NO_STORY}(?P<what>.+?) and (?:can ?not|can'?t|{MUST_NOT}) (?:be )?(?:chang|mov|touch|edit|modif)\w+",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "schema.sql needs to stay byte for byte identical.",
        rf"{NO_STORY}(?P<what>.+?) (?:{MUST} )?(?:stay|remain)s? (?:[\w-]+ ){{0,3}}{SAME}\b.*",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "For this job consider db/ strictly off limits no matter what.",
        rf"{NO_STORY}(?P<what>.+?)(?<! not)(?<! longer) (?:off[- ]limits|out of bounds|hands[- ]off|a no[- ]go"
        r"|not yours|untouchable|sacrosanct|(?<=is |re )someone else's)\b.*",
        Act.CHANGE,
    ),
    Frame(
        Shape.NAMED_BAN,
        "vendor/ should be treated as read-only.",
        rf"{NO_STORY}(?P<what>.+?)(?:{_IS} {_NO_SYMPTOM}| {MUST} be (?:treated as|considered) ){OFF_LIMITS}{_TAIL}",
        Act.CHANGE,
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "Any `.unwrap()` you add will get the PR rejected.",
        rf"{NO_STORY}(?P<what>.+?)(?:{_IS} {BANNED}{_TAIL}| (?:will|would) (?:be|get(?: \w+){{0,2}}) "
        r"(?:rejected|reverted|refused|bounced)(?: in review| on sight)?"
        r"| (?:will not|won'?t) be (?:accepted|merged|tolerated))",
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "Committing is fine, pushing is not.",
        r"(?P<what>\w+ing(?: \S+){0,2}|\S+ (?:changes|edits)) (?:is|are) (?:not|out)",
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "Legal has frozen our dependency list.",
        r"(?:\w+(?: \w+)?(?:'ve| have| has) (?:frozen|banned|forbidden|vetoed|outlawed)"
        r"|(?:there(?:'s| is)|we have) an? (?:freeze|ban|moratorium) on|there(?:'s| is) an?(?= \S+ freeze)) "
        r"(?P<what>.+?)(?: freeze.*)?",
        weak=True,
    ),
    Frame(
        Shape.NAMED_BAN,
        "vendor/ belongs to another team, keep out.",
        r"(?P<what>)(?:don'?t|do not|(?:keep|stay) (?:out|away|off)|hands off|steer clear|off[- ]limits"
        r"|leave (?:well )?alone|not (?:be )?(?:modified|changed|edited|touched))",
        Act.CHANGE,
    ),
    Frame(
        Shape.NAMED_BAN,
        "I get the final say on every push, so ping me first.",
        r"(?P<what>)(?:ask|ping|check with|confirm with) me first",
        term=Term.GATED,
    ),
    Frame(
        Shape.BAN,
        "Make sure that vendor/ doesn't get touched.",
        rf"(?P<what>.+?) (?:(?:is|are) (?:not|never)|(?:does|do)(?: not|n'?t) get|never gets?) {CHANGED}(?<=ed)",
        needs_object=True,
        demanded=True,
    ),
)
