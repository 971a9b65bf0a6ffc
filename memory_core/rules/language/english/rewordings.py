"""Turns of phrase, each put into the plain words that the frames know. They apply in order."""

from memory_core.rules.language.english.phrases import DONT, FORBIDS, MUST, OK, TALK
from memory_core.rules.language.grammar import Rewording

_GIT = r"(?P<operation>commit|push|deploy|merge?)(?:s|es|t?ing)?"
_THE_GIT = rf"(?:the |all |any |git )*{_GIT}"
_THE_WORK = r"(?:it|this|things|everything|(?:(?:the|your|all|any) )*(?:work|changes?|commits?|edits|branch))(?: all)?"
_STAYS = rf"(?:{MUST} )?(?:stays?|remains?|be (?:kept|left))"
_REMOTE = r"(?:the )?(?:remote|origin|github|gitlab|upstream)"
_PACKAGES = r"(?:(?:the|our) )?(?:librar(?:y|ies)|libs|packages|dependencies|deps)"
_FOREIGN = r"(?:chinese|japanese|korean|russian)"

_WORDS = (
    Rewording("Edits to vendor/ aren't allowed.", r"\b(is|are)n'?t\b", r"\1 not"),
    Rewording(
        "I'd really rather you didn't push.",
        r"\b(?:really|honestly|simply|definitely|totally|completely|much(?= rather| prefer)|,? which .*) ?",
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
    Rewording("Do not check anything in.", r"\bcheck (anything|it|this|code|changes) in\b", r"commit \1"),
    Rewording(
        "Replace conda with mamba in every command you run.",
        r"^(?:always (?:replace (\S+) with (\S+)|substitute (\S+) for (\S+)).*"
        r"|(?:replace (\S+) with (\S+)|substitute (\S+) for (\S+)) in (?:every|all|any|your) (?:\w+ )?commands?.*)",
        r"always use \2\3\6\7 instead of \1\4\5\8",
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

_BANS = (
    Rewording(
        "You don't have permission to edit vendor/.",
        rf"^(?:you (?:(?:do not|don'?t) have|have no|lack) (?:\w+ )?(?:{OK}|right|clearance) to"
        r"|(?:i|we)(?: hereby)? (?:forbid|prohibit|disallow|veto)(?: you (?:to|from))?"
        r"|(?:i|we)(?: will not| won'?t| do not| don'?t) (?:accept|tolerate|permit|allow(?= \S+$))(?! that)"
        r"|(?:abstain|desist) from|it(?:'s| is) (?:\w+ ){1,2}not to|we (?:can ?not|can'?t) take on"
        r"|stop (?:before|short of)(?= \w+ing))(?= )",
        "you must not",
    ),
    Rewording(
        "You have no business in vendor/.",
        r"^(?:you have no business (?:in |with )?(.+)|give (.+) a wide berth"
        r"|exclude (.+) from (?:your|the|any) (?:changes|edits|diff|refactor\w*)"
        r"|work around (.+) (?:rather than|instead of|without) \w+ing (?:it|them))$",
        r"do not touch \1\2\3\4",
    ),
    Rewording(
        "Everything is editable except vendor/.",
        r"^(?:every|any)\w*(?: files?)? (?:is (?:editable|fair game|open|fine)|(?:may|can) be \w+),? (?:except|but) ",
        "do not touch ",
    ),
    Rewording(
        "Any file except redis.conf may be edited.",
        r"^(?:every|any)\w*(?: files?)? (?:except|but|other than) (.+) (?:may|can) be \w+$",
        r"do not touch \1",
    ),
    Rewording(
        "I want vendor/ left alone.",
        r"^(?:i |we )?(?:wants?|needs?|expects?|'d like|would like) (.+?) (?:left|kept|to (?:stay|remain|be left)) ",
        r"leave \1 ",
    ),
    Rewording(
        "Work with the schema as it is.", r"^(?:work|live|make do) with (?=.+ as (?:it is|they are|is)$)", "leave "
    ),
    Rewording(
        "Make the tests pass as written.",
        rf"^(?:(?:make|get) )?((?:\w+ ){{0,2}}tests?) (?:{MUST} |to )?pass(?:ing)? "
        r"(?:unmodified|unchanged|untouched|as[- ](?:written|is|they are))$",
        r"do not change \1",
    ),
    Rewording(
        "Bend the code to them, not the other way round.",
        r"^(?:\w+ the (?:code|implementation) (?:to|fit|match|pass)\b.* not (?:the other way a?round|vice versa)"
        r"|(?:the )?tests (?:stay|are (?:the (?:spec\w*|contract|source of truth)|gospel|law)))$",
        "do not change the tests",
    ),
    Rewording(
        'Keep commit messages free of "WIP".',
        r"^(?:keep ((?:\w+ ){0,2}(?:code\w*|commits|messages))"
        rf"|((?:\w+ ){{0,2}}(?:code\w*|commits|messages)) {MUST} (?:be|stay|remain)) (?:free|clear) (?:of|from) (.+)",
        r"never put \3 in \1\2",
    ),
    Rewording(
        'Strip "WIP" from every commit message.',
        r"^(?:strip|drop|omit|exclude) (.+) from ((?:every|all|your|any|future) (?:\w+ )?(?:commit|message).*)",
        r"never put \1 in \2",
    ),
    Rewording('I don\'t want to see "WIP" in my git log.', r"\bin (?:my|the|our) git log\b", "in commit messages"),
)

_GIT_BANS = (
    Rewording(
        "Keep it all local.",
        rf"^(?:(?:keep|leave) {_THE_WORK}|{_THE_WORK} {_STAYS}) "
        r"(?:strictly )?(?:local(?:ly)?|unpushed|on (?:this|my|your) machine)(?: only)?(?=$| until| for| unless)"
        rf"|^(?:nothing (?:{MUST} |may )?(?:go(?:es)?|gets?|(?:is|be) sent)"
        rf"|{FORBIDS} (?:send|publish|upload)(?: \w+){{0,2}})(?: up| out)? to {_REMOTE}\b"
        rf"|^nothing (?:{MUST} )?leaves? (?:this|my|the) (?:machine|laptop)",
        "do not push",
    ),
    Rewording(
        "Leave the changes uncommitted.",
        rf"^(?:(?:keep|leave) {_THE_WORK}|{_THE_WORK} {_STAYS}) (?:(?:(?:un)?staged (?:and|but) )?uncommitted"
        r"|in the working (?:tree|copy|directory))",
        "do not commit",
    ),
    Rewording(
        "Let me be the one who pushes.",
        r"^(?:only i|let me (?:be the one (?:who|to)|do|handle)"
        r"|i(?:'ll| will)? (?:be the one (?:who|to)|make|do|take care of|handle|own)"
        rf"|i(?:'ll| will)? decide (?:when|what|if) (?:we|to|you)) {_THE_GIT}(?: myself| here)?$",
        r"do not \g<operation>",
    ),
    Rewording(
        "I'll handle git myself.",
        r"^(?:i(?:'ll| will)? (?:handle|do|take care of) (?:all )?(?:the )?git(?: \w+)?"
        r"|leave (?:all )?git(?: \w+)? to me)$",
        "do not commit or push",
    ),
    Rewording(
        "Hold the push until I give the word.",
        rf"^(?:hold(?: back)?|wait with|postpone|defer|delay) {_THE_GIT}(?= until| till| for now|$)",
        r"do not \g<operation>",
    ),
    Rewording(
        "Pushing is only allowed after I confirm.",
        r"^(.+?) (?:is|are) (?:only (?:allowed|permitted|ok|fine)|(?:allowed|permitted|ok|fine) only) "
        r"(?=after|when|if|once|with|on )",
        r"\1 only ",
    ),
    Rewording(
        "Pushing without my permission is not OK.",
        r"^(\w+ing(?: .+)? without .+?) is (?:not (?:ok|okay|allowed|acceptable|permitted)|forbidden|prohibited)$",
        r"avoid \1",
    ),
)

_DEPENDENCIES = (
    Rewording(
        "Solve it with the libraries we already have.",
        rf".*\b(?:with|using|use|to|on)(?: only)? (?:{_PACKAGES} (?:that )?(?:we|you|are|the project) already\b"
        r"|what(?:'s| is| we have) already (?:installed|in (?:package\.json|requirements|pyproject|go\.mod|cargo))"
        r"|the (?:standard library|stdlib) (?:alone|only)).*"
        r"|^keep \w+(?: \w+)? (?:dependency[- ]free|zero[- ]dep\w*)$"
        rf"|^{FORBIDS} (?:pull|bring) in anything(?: new| else)?$",
        "no new dependencies",
    ),
    Rewording(
        "Implement it using built-in modules only.",
        rf"(?:.* (?:yourself to|work with)|(?:only )?use) (?:the )?(?:existing|current|installed) {_PACKAGES}$"
        rf"|.* built-?in modules only$|^(?:the (?:set|list) of )?{_PACKAGES} must not grow$",
        "no new dependencies",
    ),
    Rewording("Not one more package.", r"^not (?:one|a single|another)(?: more)? ", "no new "),
    Rewording("Nothing new in package.json.", r"^nothing new (?:goes )?(in|into) ", "never add anything to "),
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
        rf"|{_PACKAGES} (?:are|{MUST} be) (?:managed|installed|added) (?:with|by|via|through|using)) (\S+).*"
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
        rf"|(?:the )?(?:reply|response|conversation|working) language is|(?:all )?communication {MUST} be in"
        r"|stick (?:to|with)|i (?:can )?only (?:read|speak|understand)) (?=LANGUAGE\b)",
        "reply in ",
    ),
    Rewording("English only when you talk to me.", rf" (?:when|whenever) (?:you )?{TALK}\w* (?:to|with) me$", ""),
    Rewording("Don't reply in Chinese.", rf"^{FORBIDS} {TALK}\w*(?: to me| me)? in {_FOREIGN}$", "reply in English"),
)

REWORDINGS = (*_WORDS, *_BANS, *_GIT_BANS, *_DEPENDENCIES, *_SCOPES, *_WAYS)
