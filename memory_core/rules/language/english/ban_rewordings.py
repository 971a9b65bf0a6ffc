"""Ways to forbid a change, a git operation or a new dependency, each put into plain words."""

from memory_core.rules.language.english.phrases import BANNED, FORBIDS, MUST, MUST_NOT, OK, PACKAGES
from memory_core.rules.language.grammar import Rewording
from memory_core.rules.language.programs import RIVALS

_GIT = r"(?P<operation>commit|push|deploy|merge?)(?:s|es|t?ing)?"
_THE_GIT = rf"(?:the |all |any |git )*{_GIT}"
_THE_WORK = r"(?:it|this|things|everything|(?:(?:the|your|all|any) )*(?:work|changes?|commits?|edits|branch))(?: all)?"
_STAYS = rf"(?:{MUST} )?(?:stays?|remains?|be (?:kept|left))"
_RIVAL = "|".join(sorted(name for row in RIVALS for name in row))
_REMOTE = r"(?:the )?(?:remote|origin|github|gitlab|upstream)"

_BANS = (
    Rewording(
        "You don't have permission to edit vendor/.",
        rf"^(?:you (?:(?:do not|don'?t) have|have no|lack) (?:\w+ )?(?:{OK}|right|clearance) to"
        r"|(?:i|we)(?: hereby)? (?:forbid|prohibit|disallow|veto)(?: you (?:to|from))?"
        r"|(?:i|we)(?: will not| won'?t| do not| don'?t) (?:accept|tolerate|permit|allow(?= \S+$))(?! that)"
        r"|(?:abstain|desist) from|it(?:'s| is) (?:\w+ ){1,2}not to|we (?:can ?not|can'?t) take on"
        r"|(?:i'm|we're) not taking on|i'm allergic to|it(?:'s| is) (?:not allowed|forbidden) that you"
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
        "The only file you must not edit is prod.yaml.",
        rf"^the (?:one|only) \w+ (?:that )?you (?:{MUST_NOT}|can ?not|can'?t|are not allowed to) (\w+) is ",
        r"do not \1 ",
    ),
    Rewording(
        "Work within the existing files.",
        r"^(?:only (?:edit|modify|change)|(?:edit|modify|change) only|work (?:only )?(?:with)?in) (?:the )?existing "
        r"files$|^(?:no|avoid) (?:new|extra|additional) files\b",
        "do not create files",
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
        "Work within the existing schema.",
        r"^(?:work|stay|stick) (?:within|with|to) the (?:existing|current) (?=(?:\w+ )?schema$)",
        "do not change the ",
    ),
    Rewording(
        "Change the code only, not the tests.",
        r"^(?:only )?(?:change|edit|modify|touch|fix|refactor) (?:only )?(?:the )?"
        r"(?:(?:\w+ )?(?:code|bodies|body)|source|implementation|internals)(?: only)?,? (?:not|never) ",
        "do not change ",
    ),
    Rewording(
        "Edit src/ only, not lib/.",
        r"^(?:only (?:change|edit|modify|touch) (.+?)|(?:change|edit|modify|touch) (?:only (.+?)|(.+?) only)),? not .+",
        r"only edit \1\2\3",
    ),
    Rewording(
        "npm is not used here.", rf"^({_RIVAL}) is (?:deprecated|not used) (?:here|in this \w+)$", r"never use \1"
    ),
    Rewording(
        "Don't make the tests pass by changing them.",
        rf"^{FORBIDS} (?:make|get) (.+?) (?:to )?(?:pass|green) by (\w+ing) (?:(?:them|it)$|(.+))",
        lambda ban: f"refrain from {ban[2]} {ban[3] or ban[1]}",
    ),
    Rewording(
        "Commit without the Co-Authored-By line.",
        r"^(?:skip|drop|(?:always )?commit without) (?:the|an?|any) "
        r"((?:\S+-by|co-author|attribution) (?:trailer|footer|line))s?\b",
        r"never put \1 in commit messages",
    ),
    Rewording(
        "Don't change the parameters of any function.",
        r"\b(?:names? (?:and|or) )?(?:parameters|arguments)(?= of (?:\w+ ){0,2}(?:function|method)s?$)"
        r"|(?<=their )(?:names and )?parameters$",
        "signatures",
    ),
    Rewording(
        "Every function must keep its current signature.",
        rf"^(.+?) {MUST} (?:keep|retain) (?:its|their|the) (?:(?:current|existing|same|exact) )?signatures?$",
        r"do not change the signatures of \1",
    ),
    Rewording(
        "The tables must keep their current structure.",
        rf"^(?:\w+ ){{0,2}}(?:tables?|database) {MUST} (?:keep|retain) (?:its|their) (?:\w+ )?(?:structure|columns)$",
        "do not change the schema",
    ),
    Rewording(
        "Don't silence errors with `# type: ignore`.",
        rf"^{FORBIDS} (?:silence|suppress|hide|work around|paper over) (?:\w+ ){{1,3}}"
        r"(?:with|using|by (?:adding|using)) (?=\S+$)",
        "never use ",
    ),
    Rewording(
        "Only non-test code may be changed.",
        r"^only non-test \w+ (?:may|can|should) be \w+$",
        "do not change the tests",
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
        rf"|i(?:'ll| will)? decide (?:when|what|if) (?:we|to|you)) {_THE_GIT}(?: myself| here| to (?:this|the) \w+)?$",
        r"do not \g<operation>",
    ),
    Rewording(
        "I'll handle git myself.",
        r"^(?:i(?:'ll| will)? (?:handle|do|take care of) (?:all )?(?:the )?git(?: \w+)?"
        r"|git is read[- ]only(?: for you)?|leave (?:all )?git(?: \w+)? to me)$",
        "do not commit or push",
    ),
    Rewording(
        "Never use --force when pushing.",
        rf"^{FORBIDS} (?:use|pass|add) (-\S+) (?:when|while) (?:you )?{_GIT}$",
        r"never \g<operation> with \1",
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
        rf"^(\w+ing(?: .+)? without .+?) is {BANNED}$",
        r"avoid \1",
    ),
)

_DEPENDENCIES = (
    Rewording(
        "Solve it with the libraries we already have.",
        rf".*\b(?:with|using|use|to|on)(?: only)? (?:{PACKAGES} (?:that )?(?:we|you|are|the project) already\b"
        r"|what(?:'s| is| we have) already (?:installed|in (?:package\.json|requirements|pyproject|go\.mod|cargo))"
        r"|the (?:standard library|stdlib) (?:alone|only)).*"
        r"|^(?:\w+ )?(?:must |has to )?be \w+ (?:with|using) (?:only |just )?the (?:standard library|stdlib)$"
        r"|^keep \w+(?: \w+)? (?:dependency[- ]free|zero[- ]dep\w*)$"
        rf"|^{FORBIDS} (?:pull|bring) in anything(?: new| else)?$",
        "no new dependencies",
    ),
    Rewording(
        "Implement it using built-in modules only.",
        rf"(?:.* (?:yourself to|work with)|make do with|(?:only )?use) (?:the )?(?:existing|current"
        rf"|installed) {PACKAGES}$"
        rf"|.* built-?in modules only$|^(?:the (?:set|list) of )?{PACKAGES} must not grow$",
        "no new dependencies",
    ),
    Rewording("Not one more package.", r"^not (?:one|a single|another)(?: more)? ", "no new "),
    Rewording("Nothing new in package.json.", r"^nothing new (?:goes )?(in|into) ", "never add anything to "),
)

BAN_REWORDINGS = (*_BANS, *_GIT_BANS, *_DEPENDENCIES)
