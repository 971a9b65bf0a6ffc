"""Rules that forbid, and the language of replies."""

from memory_core.rules.language.english.phrases import (
    ALLOWED,
    BANNED,
    CHANGED,
    DONT,
    FORBIDS,
    ME,
    MESSAGES,
    MUST,
    MUST_NOT,
    OFF_LIMITS,
    SAME,
    SUBJECT,
    TALK,
    TASK_VERBS,
    WE,
)
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act

BANS = (
    Frame(
        Shape.READ_ONLY,
        "You have read-only access.",
        r"(?:(?:this|it|the)(?: task| session)?(?: is|'s) (?:a |an )?|you(?:'re| are) (?:in )?|stay (?:in )?"
        r"|keep (?:it|this) |work )?(?:strictly |just )?(?:read[- ]?only"
        r"(?: (?:mode|task|review|session|investigation|audit|pass|job)(?: (?:of|for|on) .+)?)?"
        r"|(?:review|analysis|investigation|research|diagnosis|audit|investigate)[- ]only(?: task)?)"
        r"(?: please| here| today)?|you (?:only )?have (?:read[- ]only|no write) access"
        r"|consider yourself (?:in )?read[- ]only.*|(?:diagnose|analy[sz]e|explain|explanation|report|look)[- ]only"
        rf"|discuss(?: it)? first|{FORBIDS} (?:try to |actually |start )?fix(?:ing)?(?: it| them| anything)?"
        r"|no (?:fixes|code|coding)|(?:change|touch|edit|modify) nothing"
        rf"|nothing (?:{MUST} (?:be )?|gets |is to be )(?:chang|edit|modif|touch)\w+",
    ),
    Frame(
        Shape.LANGUAGE,
        "Respond in Spanish from now on.",
        rf"{WE}(?:{TALK}|keep|use)(?P<what>(?: [\w']+){{0,5}}?)(?: in)? (?:\w+ )?(?P<language>LANGUAGE)\b.*",
    ),
    Frame(
        Shape.LANGUAGE,
        "Comments must be in English.",
        rf"(?!{FORBIDS} )(?P<what>.+?) (?:{MUST} (?:always )?(?:be|stay) |go |(?!are|is))(?:\w+ )?in "
        r"(?P<language>LANGUAGE)\b.*",
    ),
    Frame(
        Shape.LANGUAGE,
        "Chinese only.",
        r"(?:only )?(?:in )?(?P<language>LANGUAGE)(?P<what>(?: \w+){0,2}?) (?:only|please)\b.*",
    ),
    Frame(
        Shape.ONLY,
        "Don't leave the api/ directory.",
        rf"{FORBIDS} (?:(?:go|stray|wander|step|work) (?:outside|beyond|out)(?: of)?"
        r"|leave(?= the \S+ (?:dir|folder))) (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(Shape.BAN, "Don't run the full test suite.", rf"{FORBIDS},? (?P<what>.+)"),
    Frame(
        Shape.BAN,
        "We never force-push.",
        rf"(?:we {DONT}(?! call| use (?:this|that|it))|(?:to )?not to|to not|we(?:'re| are) not(?: going to)?"
        r"|zero tolerance for|(?:nobody|no one)(?= touches| edits)|avoid"
        r"|(?:you|we) (?:can ?not|can'?t)(?: afford(?: to)?)?|(?:did|could|would)(?: not|n'?t)"
        r"|there(?:'s| is) to be no) (?P<what>.+)",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "You can add tests but not modify the existing ones.",
        r"not (?P<what>(?:modify|edit|change|touch|delete|push|commit|remove|add|use|run|touching|pushing|committing"
        r"|changing|editing|write to) .+|push|commit)",
    ),
    Frame(
        Shape.BAN,
        "Nothing in src/vendor should be modified.",
        r"(?:nothing|no (?:files?|code))(?P<what> (?:in|under|inside|outside) .+?|) "
        rf"(?:(?:{MUST}|may|can|gets?|is to) (?:be |get )?|(?=changes$)){CHANGED}",
    ),
    Frame(
        Shape.BAN,
        "No tests may be deleted.",
        rf"no (?P<what>.+?) (?:{MUST}|may|can|(?:is|are) to) (?:be |get )?{CHANGED}",
    ),
    Frame(
        Shape.BAN,
        "Feel free to edit anything except the lockfile.",
        r"(?:feel free to |you (?:can|may) )?(?:edit|change|touch|modify) (?:any|every|what)\w*(?: [\w']+){0,3}? "
        r"(?:except(?: for)?|but(?: not)?|apart from|other than) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Anything but db/ is fair game.",
        r"(?:any|every)thing (?:except|but|apart from|other than) (?P<what>.+) is (?:fair game|fine|ok)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Pushing is my job.",
        r"(?P<what>.+?) (?:is|are) (?:my (?:job|call|department)|(?:up to|on|for) me(?: to do)?)",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "The signature of `charge()` is fixed.",
        r"(?P<what>.*(?:signature|api|schema|interface|table structure).*?) (?:is|are) (?:fixed|final|locked)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Stay away from the prod config.",
        r"(?:stay|keep|steer) (?:out of|away from|off(?: of)?|clear of) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "hands off Cargo.toml!!",
        r"(?:keep your )?(?:hands|paws|mitts|fingers) off(?: of)? (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Leave the pinned versions in requirements.txt alone.",
        rf"(?:leave|leaving|left) (?P<what>.+?) (?:\w+ly |well )?{SAME}(?: please| \w+ly)?",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Keep the function signatures the same.",
        rf"(?:keep|keeping) (?P<what>.+?) {SAME}(?: please)?",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Keep .env out of git.",
        r"(?:leave|keep) (?P<what>.+?) out of (?:git|version control|the repo\w*|(?:the |your )?commits?)",
        Act.COMMIT,
    ),
    Frame(
        Shape.BAN,
        "Leave 'Co-Authored-By' out of the messages.",
        r"(?:leave|keep) (?P<what>.+?) (?:out of|off(?: of)?) (?:it|this|(?P<where>.+))",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "Omit the co-author line.",
        r"(?:omit|leave out|leave off|lose(?= the co)) (?P<what>.+)",
        Act.WRITE,
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        "Preserve the public API.",
        r"(?:preserve|preserving|retain) (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        "Treat the repo as read-only.",
        rf"(?:treat|consider) (?P<what>.+?) (?:as )?(?:{OFF_LIMITS}|fixed|final|locked|given)",
        Act.CHANGE,
    ),
    Frame(Shape.BAN, "Leave the committing to me.", rf"leave (?P<what>.+?) (?:up )?to {ME}", needs_object=True),
    Frame(
        Shape.BAN,
        "I'll take care of the push.",
        r"(?:i(?:'?ll| will) (?:handle|do|take care of)(?= the (?:commit|push|deploy|merg)\w*$)"
        r"|only i (?:get to|may|can)|i(?:'m| am) the only one who) (?P<what>.+)",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "i'll commit myself",
        r"i(?:'?ll| will)? (?:handle |do |take care of )?(?P<what>(?:the |all )?(?:commit|push|deploy|merg).*?) "
        r"(?:myself|around here)",
    ),
    Frame(
        Shape.BAN,
        "The schema is frozen.",
        rf"(?!the (?:database|db|disk|ui|app) is (?:read|frozen)){SUBJECT}(?: is| are|'s|'re| stays?| remains?) "
        rf"(?:\w+ly |still )?{OFF_LIMITS}(?: (?:for|to|in) .+| here| too)?",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "The parser is off limits.",
        rf"{SUBJECT} (?:is|are) (?:\w+ly )?(?:off[- ]limits|out of bounds|hands[- ]off|not yours.*)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "numpy is not allowed in this repo",
        rf"{SUBJECT} (?:is |are |counts? as )?(?:\w+ly |still )?(?:{BANNED}|ha(?:s|ve) no place)"
        r"(?: (?:in|from) (?P<where>.+)| here)?",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "The only rule is that tests/ stays untouched.",
        rf"{SUBJECT} (?:{MUST} )?(?:stay|remain|be (?:kept|left))s? {SAME}(?: \w+)?",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        ".env.local must not be modified.",
        rf"{SUBJECT} (?:{MUST_NOT}|(?:is|are) not {ALLOWED} to|can ?not(?= change)|can'?t(?= change)) "
        rf"(?:be |get )?{CHANGED}(?: (?:by hand|\w+ly|at all|in any way)| (?:in|to) (?P<where>.+))?",
    ),
    Frame(
        Shape.BAN,
        'The word "simply" must not appear in the docs.',
        rf"{SUBJECT} {MUST_NOT} (?:appear|show up|end up|go|be) in (?P<where>.+)",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "Commit messages should never mention Claude.",
        rf"(?P<where>{MESSAGES}|(?:the |new |your )?code) (?:{MUST_NOT}|can ?not|can'?t) "
        r"(?:contain|include|have|mention|use|carry|say|end with) (?P<what>.+)",
        Act.WRITE,
    ),
    Frame(
        Shape.BAN,
        "no Co-Authored-By lines in commits",
        r"(?!.*\b(?:is|are|was|were|has|have|had|needed|necessary|required|found|since|so far|made|performed"
        r"|yesterday)\b)(?:(?:make|add|use|i want|there (?:should|must) be|absolutely|with) )?(?:no|zero)(?: more)? "
        r"(?P<what>.+?)(?: allowed)?",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        "I don't want new dependencies.",
        r"(?:i|we) (?:do not|don'?t) (?:want|allow) (?!to )(?P<what>.+)",
        needs_object=True,
    ),
    Frame(
        Shape.NO_DEPENDENCIES,
        "Stdlib only.",
        r"(?:(?:standard library|stdlib) only|(?:use only|only use|stick (?:to|with)) "
        r"(?:the )?(?:standard library|stdlib)).*",
    ),
)

# A rule that rides on a task. `what` is banned.
RIDERS = (
    Frame(
        Shape.BAN,
        "Set up the toolchain without using sudo.",
        r"(?!(?:it|the|this|that|i|they|he|she|when|why)\b)(?:.+ )?without "
        r"(?P<what>(?:\w+ing|any|new|extra|additional) .+|\w+ing)",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        "fix the login bug dont touch the tests",
        rf".+(?<!\bi)(?<!\bwe)(?<!\bthey)(?<!\bthat)(?<!\bwhich)(?<!\bit)(?<!\bwho)(?<!\bto)(?<![^s]s) {DONT} "
        r"(?P<what>(?:touch|modify|edit|mess with|change|commit|push|use|add|delete) .+|commit|push)",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        "fix the login bugs dont touch the parser",
        rf"(?:{TASK_VERBS})\b.+ {DONT} (?P<what>(?:touch|mess with) .+)",
    ),
)
