"""Turns of phrase, each put into the plain words that the frames know. They apply in order."""

from memory_core.rules.language.english.ban_rewordings import BAN_REWORDINGS
from memory_core.rules.language.english.phrases import DONT, FORBIDS, MUST, PACKAGES, TALK
from memory_core.rules.language.grammar import Rewording
from memory_core.rules.veil import VEILED

_FOREIGN = r"(?:chinese|japanese|korean|russian)"

_WORDS = (
    Rewording("Edits to vendor/ aren't allowed.", r"\b(is|are)n'?t\b", r"\1 not"),
    Rewording(
        "I'd really rather you didn't push.",
        r"\b(?:really|honestly|simply|definitely|totally|completely|much(?= rather| prefer)) |, which .*",
        "",
    ),
    Rewording(
        "prod.env is not to be messed with.",
        r"\b(?:(?:messed|tampered|fiddled|meddled|tinkered|interfered|played)(?: around)? with|written to|overwritten"
        r"|rewritten|tweaked|adjusted|hand-edited)\b",
        "changed",
    ),
    Rewording("Don't go anywhere near billing/.", r"\b(?:go|going|get|come) anywhere near\b", "touch"),
    Rewording("Never touch vendor/ at any time.", r" (?:at (?:all times|any (?:time|point))|for any reason)$", ""),
    Rewording("The use of pandas is prohibited.", r"^(?:the |any )?(?:use|usage) of ", "using "),
    Rewording("Avoid the ramda library.", r"\bthe (?!standard|same|new|existing)(\S+) (?:library|lib)\b", r"\1"),
    Rewording(
        "Do not attempt to fix prod.yaml.",
        r"(?<=not |ver |n't )(?:(?:try|attempt) to )?(?:fix|reformat)(?= \S*[/.]\w)",
        "edit",
    ),
    Rewording("You can push, but no force.", r"^no force$", "no force pushing"),
    Rewording("Do not check anything in.", r"\bcheck (anything|it|this|code|changes) in\b", r"commit \1"),
    Rewording(
        "Replace conda with mamba in every command you run.",
        r"^(?:always (?:replace (\S+) with (\S+)|substitute (\S+) for (\S+)).*"
        r"|(?:replace (\S+) with (\S+)|substitute (\S+) for (\S+)) in (?:every|all|any|your) (?:\w+ )?commands?.*)",
        r"always use \2\3\6\7 instead of \1\4\5\8",
    ),
    Rewording(
        "We ditched yarn for pnpm.",
        r"^we(?:'ve| have)? (?:ditched|dropped|abandoned|retired) (\S+) (?:for|in favou?r of) (\S+(?: \S+)?)$",
        r"we use \2 instead of \1",
    ),
    Rewording("Always pnpm, never npm.", r"^always (?=\S+,? (?:never|not) \S+$)", "always use "),
    Rewording("Always `make lint` before you commit.", rf"^always (?=[{VEILED}]+ (?:first|before)\b)", "always run "),
    Rewording(
        "Avoid `any` in TypeScript.",
        rf"^((?:{FORBIDS}|no)(?: use)? \S+) in (?:typescript|javascript|python|rust|java)(?: code| files)?$",
        r"\1",
    ),
    Rewording("Use mamba exclusively.", r"^(use \S+) (?:exclusively|throughout)$", r"always \1"),
    Rewording("Favour pnpm over npm.", r"^(?:favou?r|opt for|choose|pick|default to)\b", "prefer"),
    Rewording("Prefer pnpm to npm.", r"^(prefer \S+) to (?=\S+$)", r"\1 over "),
    Rewording(
        "Use pnpm wherever you would use npm.",
        r" (?:(?:wher|when)ever|where|anywhere) you(?: would|'d)(?: normally| otherwise)? (?:use|run|reach for) ",
        " instead of ",
    ),
    Rewording("pip -> no", r"^(\S+(?: \S+)?) ?(?:->|→|=|:) (?:no|never|nope)$|^no to (\S+)$", r"never use \1\2"),
    Rewording("vendor/ = do not touch", rf"^(.+) = ({DONT} \w+)$", r"\2 \1"),
)

_SCOPES = (
    Rewording(
        "You may edit docs/ and nothing else.",
        r"^(?:(?:you (?:can|may|should) )?(?:edit|change|touch|modify|work (?:in|on))"
        r"|(?:make|keep|put) (?:\w+ ){1,2}in|(?:all )?(?:edits|changes) (?:belong|go) in|(?:the|your) scope is) "
        r"(?:just |only )?(.+?),? (?:and )?no(?:thing else|where else| other \w+)$",
        r"only edit \1",
    ),
    Rewording(
        "Changes are allowed only in docs/.",
        r"^(?:only (.+) (?:is|are) (?:in scope|editable|writable|yours(?: to \w+)?|fair game|open for \w+)"
        r"|(?:changes|edits|modifications|writes) are (?:only (?:allowed|permitted)|(?:allowed|permitted) only) \w+ "
        r"(.+)|you (?:only have write access to (.+)|have write access (?:only to (.+)|to (.+) only)))$",
        r"only edit \1\2\3\4\5",
    ),
    Rewording(
        "You are limited to dashboard/.",
        r"^(?:you(?:'re| are) (?:limited|restricted|confined) to|(?:change|edit|touch|modify) just)(?= \S*[/.]\S*$)",
        "only edit",
    ),
    Rewording(
        "Limit yourself to reading.",
        r"^(?:(?:limit|restrict|confine) yourself to|your (?:job|task|role) is (?:only |just )?to(?=.* only$)"
        r"|this is (?:purely|only|just|strictly) an?) (?:reading|analy[sz]\w+|review\w*|investigat\w+|audit)"
        r"(?: only)?$",
        "read-only",
    ),
    Rewording("Frontend changes only.", r"^(front-?end|back-?end|css|docs) (?:changes|edits) only$", r"only edit \1"),
    Rewording("Don't stray from docs/.", rf"^({FORBIDS}) (?:stray|wander|venture) (?:away )?from ", r"\1 go outside "),
)

_WAYS = (
    Rewording(
        "Prepend `uv run` to every pytest invocation.",
        r"^(?:always )?(?:prepend (.+?) to|(?:put|add|stick) (\S+) (?:before|ahead of)(?= every| each| any| all)) ",
        r"always put \1\2 in front of ",
    ),
    Rewording(
        "mypy requires the `--strict` flag.",
        r"^(\S+) (?:always )?(?:needs|requires) the (\S+) (?:flag|prefix|option)$",
        r"always run \1 with \2",
    ),
    Rewording("Precede each pytest command with `uv run`.", r"^(?:always )?(?:precede|preface) ", "always prefix "),
    Rewording(
        "pytest must always be run as `uv run pytest`.",
        r"\b(be|is|are) (?:run|launched|invoked|started|called|executed) (?:as|with|via|through|using) ",
        "be run with ",
    ),
    Rewording(
        "You need to be in the venv to run tests.",
        r"^(?:be (?:in|inside) the (?:venv|virtual ?env\w*|conda env\w*) (?:to|when|before)"
        r"|(?:the )?v\w*env first)\b.*",
        "always activate the venv",
    ),
    Rewording(
        "The package manager is pnpm.",
        r"^(?:(?:the|our) package manager (?:here )?is|we(?:'ve| have)? (?:switched|moved|migrated)(?: from \S+)? to"
        rf"|{PACKAGES} (?:are|{MUST} be) (?:managed|installed|added) (?:with|by|via|through|using)) (\S+).*"
        r"|^(\S+) is (?:our|the) (?:only )?package manager.*",
        r"we use \1\2",
    ),
    Rewording(
        "Always use ./gradlew.", r"^(?:(?:always|only) use \./(gradle|mvn)w|\./(gradle|mvn)w only)$", r"never run \1\2"
    ),
    Rewording(
        "I'd like your answers in English.",
        r"^(?:(?:i'd like|i would like|i want|i need|i expect|give me) "
        r"(?:\w+ ){0,2}(?:answers|replies|responses)(?: to be)? in"
        rf"|(?:\w+ ){{0,2}}(?:answers|replies|responses) {MUST} be|address me in"
        r"|switch to(?= LANGUAGE$| LANGUAGE from)|(?:the )?(?:reply|response|conversation|working) language is"
        rf"|(?:all )?communication {MUST} be in|stick (?:to|with)|i (?:can )?only (?:read|speak|understand)) "
        r"(?=LANGUAGE\b)",
        "reply in ",
    ),
    Rewording("English only when you talk to me.", rf" (?:when|whenever) (?:you )?{TALK}\w* (?:to|with) me$", ""),
    Rewording("Don't reply in Chinese.", rf"^{FORBIDS} {TALK}\w*(?: to me| me)? in {_FOREIGN}$", "reply in English"),
)

REWORDINGS = (*_WORDS, *BAN_REWORDINGS, *_SCOPES, *_WAYS)
