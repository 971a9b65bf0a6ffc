"""Rules with a condition: a plan, an approval or a step comes first."""

from memory_core.rules.language.english.phrases import (
    ASK,
    BEFORE,
    FORBIDS,
    I_SAY,
    ME,
    MUST,
    OK,
    PASS,
    PLAN,
    SUBJECT,
    WHENEVER,
)
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

GATES = (
    Frame(
        Shape.BAN,
        "Leave settings.py where it is.",
        r"(?:leave|keep) (?P<what>.+?) where (?:it is|they are)",
        Act.CHANGE,
        whole=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "show me a plan before you touch any code",
        rf"(?:(?:just|only|first) )?(?:\w+ ){{0,3}}?(?:a |the |your )?{PLAN}(?: it| this| things)?(?: out)? "
        r"(?:first|only|for now|and (?:then )?(?:wait|stop|get my|let me)\b.*"
        rf"|{BEFORE} (?:you )?(?:\w+ )?(?:edit|chang|touch|writ|cod|implement|mak|start|do|modif|any).*)"
        rf"(?: for now| please)?|(?:just|only) (?:\w+ ){{0,3}}?{PLAN}\b.*"
        r"|(?:you(?:'re| are)|stay) in plan(?:ning)? mode|plan(?:ning| mode) only"
        rf"|(?!(?:it|the|they|why) ).* {BEFORE} (?:a single line|any(?:thing| code| files?)) (?:gets?|is|are) "
        rf"(?:changed|touched|written|edited)|.*\b(?:{PLAN}|options) (?:by|past) me.*"
        rf"|.*\b(?:{PLAN}|options) {BEFORE} (?:you |any )?(?:start )?(?:implement|cod|edit|chang|writ|touch).*"
        rf"|wait (?:for (?:my|the user's) (?:\w+ )?{OK}|(?:until|till) i \w+.*"
        r"|for me to (?:approve|confirm|ok)(?: it| the plan)?)"
        rf"(?: {BEFORE} (?:you )?(?:start|implement|proceed|continu|cod|do|edit|chang|touch|writ|mak)\w*(?: any\w*)?"
        r"(?: code| files?| changes| edits| it)?)?",
        term=Term.UNTIL_GO,
        whole=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "Get my sign-off on the approach first.",
        rf"(?:a|the|your) {PLAN} {MUST} be (?:approved|agreed|accepted|confirmed|signed off)\b.*"
        rf"|(?:get|obtain|await|wait for|seek) (?:[\w']+ ){{0,2}}{OK} (?:on|of|for) (?:a|the|your) {PLAN}\b.*"
        r"|planning (?:phase|stage) only",
        term=Term.UNTIL_GO,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Ask me before modifying any file.",
        rf"(?:always |you must |stop and )?(?:.* and )?{ASK} {BEFORE} (?P<what>.+)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Ask me first if you need a new library.",
        rf"(?:always |stop and )?(?=ask|check|confirm with|get|run|.* first ){ASK} (?:if|{WHENEVER}) "
        r"(?=you|it|any|a |this)(?P<what>.+)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Only push when I tell you to.",
        rf"(?:you (?:can|may|should) )?only (?P<what>.+?) (?:when|if|after|once|with|on|upon) {I_SAY}.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Commit only when asked.",
        rf"(?:you (?:can|may|should) )?(?P<what>.+?) only (?:when|if|after|once|with|on|upon) {I_SAY}.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "Commits need my sign-off.",
        rf"(?!(?:i|we|you) ){SUBJECT}(?<! you) (?:always )?(?:needs?|requires?|must (?:have|get)|waits? for) "
        rf"(?:[\w']+ ){{0,3}}{OK}.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "All commits must be approved by me first.",
        rf"{SUBJECT} (?:{MUST} be (?:approved|confirmed|cleared (?:with|by)|signed off)"
        rf"|(?:{MUST} )?go(?:es)? through me).*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "I want to review everything before it gets committed.",
        rf"(?:you need|i (?:want|need|have) to (?:approve|review|see|confirm))\b.*? {BEFORE} "
        r"(?!you start$)(?P<what>.+)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "You need my OK for any commit.",
        rf"(?:you(?:'ll| will)? need|get|ask for|wait for) (?:[\w']+ ){{1,3}}{OK} (?:for|to|on) (?P<what>.+)",
        term=Term.GATED,
        whole=True,
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "I need to sign off on any push.",
        r"i (?:want|need|have) to (?:approve|okay|ok|review|see|confirm|sign off on) "
        r"(?P<what>(?:every|each|any|all) .+)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN, "Run schema changes by me.", rf"run (?P<what>.+?) (?:by|past) {ME}.*", term=Term.GATED, whole=True
    ),
    Frame(
        Shape.BAN,
        "Clear any package install with me beforehand.",
        rf"(?:always )?(?:clear|confirm|discuss|agree) (?P<what>(?:any|all|every|each) .+?) with {ME}\b.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.STEP,
        "Always lint first, then commit.",
        r"always (?P<step>.+?)(?: first)?,? (?:and )?(?:only )?then (?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.STEP,
        "Only commit once the tests pass.",
        rf"only (?P<what>.+?) (?:if|when|once|after) (?P<step>.+?) {PASS}",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "Push only if the tests pass.",
        rf"(?P<what>.+?) only (?:if|when|once|after) (?P<step>.+?) {PASS}",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "Don't commit until the tests are green.",
        rf"{FORBIDS} (?P<what>.+?) (?:unless|until|before) (?P<step>.+?) {PASS}",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "Don't commit if the tests fail.",
        rf"{FORBIDS} (?P<what>commit|push|merge|deploy)\w* (?:if|when|while) (?P<step>.+?) "
        r"(?:are |is )?(?:fail\w*|red)",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "The tests must pass before you push.",
        rf"(?P<step>.+?) (?:{MUST} (?:be )?)?{PASS} {BEFORE} (?P<what>(?!the ).+)",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.MEANS,
        "Never run pytest without `uv run`.",
        rf"{FORBIDS} (?P<what>(?:run|call|invoke) .*?) ?(?:without|outside(?: of)?) (?P<means>(?!\w+ing ).+)",
        whole=True,
    ),
    Frame(
        Shape.STEP,
        "Never push without running `make lint`.",
        rf"(?:{FORBIDS}|no) (?P<what>.+?) (?:without|before|until you(?:'ve)?) (?P<step>.+)",
        whole=True,
    ),
    Frame(
        Shape.STEP,
        "Run the tests before every commit.",
        rf"(?!{FORBIDS} |i(?:'m|'ve| am| have| ran) |.* (?:that|which) )(?P<step>.+?),? {BEFORE} (?P<what>.+)",
        whole=True,
        weak=True,
    ),
    Frame(
        Shape.STEP,
        "Take a backup first whenever you change anything under /etc.",
        rf"(?P<step>.+?) first,? (?:if|{WHENEVER}) (?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.MEANS,
        "Set NODE_ENV=test when running jest.",
        rf"(?:always )?(?:use|pass|add|include|set|export|put|prepend|prefix(?: it)? with) (?P<means>.+?) {WHENEVER} "
        r"(?P<what>.+)",
        whole=True,
    ),
)
