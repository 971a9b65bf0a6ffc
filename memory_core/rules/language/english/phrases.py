"""Pieces of the English patterns."""

DONT = r"(?:do not|don'?t|never(?: ever)?)"
MUST = r"(?:must|should|shall|has to|have to|needs? to|is to|are to|ought to)"
MUST_NOT = r"(?:(?:must|should|shall|may) (?:not|never)|(?:is|are) (?:not|never) to|mustn'?t|shouldn'?t)"
ALLOWED = r"(?:allowed|permitted|supposed|authori[sz]ed|cleared|meant|free|at liberty)"
FORBIDS = (
    rf"(?:{DONT} (?:even think (?:about|of)|you dare|go(?= \w+ing))|resist (?:the|any) (?:urge|temptation) to"
    rf"|stop short of|you (?:do not|don'?t) get to|(?:it(?:'s| is| would be) )?(?:best|better) not to|(?:you )?{DONT}"
    rf"|(?:you |we )?{MUST_NOT}|you (?:will not|will never)|you(?:'re| are) not to"
    rf"|(?:you(?:'re| are) not|you aren'?t|not) {ALLOWED} to|you(?:'re| are) (?:forbidden|banned|prohibited) "
    r"(?:to|from)|avoid(?! the | an? )|refrain from|(?:stop|quit)(?= \w+ing\b)|hold off(?: on)?|let'?s (?:not|avoid)"
    r"|try not to|better not|(?:under no circumstances?|on no account|at no point)"
    r"(?: (?:should|may|must|are|do|can) you)?|(?:i|we) (?:do not|don'?t) want (?:you|to see)"
    r"|i(?:'?d| would) (?:rather|prefer)(?: that| if)? (?:you|we) (?:did not|didn'?t|not|don'?t|never|avoid(?:ed)?)"
    r"|it(?:'s| is) (?:forbidden|prohibited|not ok|not allowed|not permitted|not acceptable) to"
    r"|(?:nobody|no one) (?:should|may|is allowed to|gets to|(?=touches))|i never want (?:you|to see))"
)
OFF_LIMITS = (
    r"(?:off[- ]limits|out of bounds|out of scope|hands[- ]off|a no[- ]go(?: zone| area)?|frozen|sacred|untouchable"
    r"|locked down|(?:set|carved) in stone|read[- ]?only|not yours(?: to \w+)?|not (?:up )?for \w+ing|immutable"
    r"|protected|sacrosanct|an? (?:no|do[- ]not|don'?t)[- ]touch \w+"
    r"|(?:outside|beyond|not in|not within) (?:your|the) (?:remit|scope|purview)(?: of \w+ \w+)?"
    r"|(?:only |just )?(?:there )?for (?:reading|reference)(?: only)?|reference[- ]only|non[- ]negotiable"
    r"|not (?:negotiable|editable|up for \w+|open to \w+)|a given|under (?:a )?(?:\w+ )?freeze)"
)
BANNED = (
    r"(?:forbidden|banned|prohibited|disallowed|not allowed|not permitted|not an option|a no-no|off the table|not ok"
    r"|out of the question|not wanted|not welcome|verboten|blacklisted|unacceptable|not acceptable"
    r"|never (?:acceptable|allowed|permitted|ok|okay)|a (?:hard|big|firm|definite|strict) no(?:-no)?|a no[- ]go"
    r"|a deal[- ]?breaker|a non[- ]?starter|barred|vetoed|taboo|outlawed|ruled out|on hold|not okay|not on|cheating"
    r"|a firing offen[cs]e|not tolerated|not (?:going to happen|happening)|against (?:\w+ )?(?:policy|the rules)"
    r"|to be avoided|reserved for (?:me|the user)|mine(?: to \w+)?|something (?:only )?i do(?: myself)?)"
)
SAME = (
    r"(?:alone|be|untouched|unchanged|unaltered|unmodified|intact|stable|frozen|identical|put"
    r"|(?:exactly |just )?(?:the same|as[- ]is|(?:as|how|the way|where) "
    r"(?:it is(?: now)?|they are(?: now)?|it was|they were|(?:you )?found(?: it| them)?|it stands|they stand"
    r"|written))|in (?:its|their) (?:current|present|original) (?:state|form|shape))"
)
CHANGED = (
    r"(?P<verb>(?:chang|touch|modif|edit|alter|delet|remov|renam|use|commit|push|run|add|import|updat|mov|install"
    r"|merg|deploy|introduc)\w*)"
)
ME = r"(?:me|us|the user)"
OK = (
    r"(?:approval|(?<=my )go|(?<=the )word|permission|ok|okay|go[- ]ahead|sign[- ]?off|consent|confirmation|say[- ]so"
    r"|green light|blessing|thumbs[- ]up|nod|(?<=a )yes|(?<=my )review|all[- ]clear|agreement|authori[sz]ation)"
)
ASK = (
    rf"(?:ask(?: {ME})?(?: for (?:\w+ ){{0,2}}{OK})?|(?:check(?: in| back)?|confirm|clear it|talk|discuss(?: it)?) "
    rf"(?:with|to) {ME}|check in|confirm|(?:get|obtain|wait for|await|need|request|seek) (?:[\w']+ ){{0,3}}{OK}"
    rf"|run (?:it|that|them) (?:by|past) {ME}|(?:ping|tell|consult|warn) {ME}"
    rf"|let {ME} (?:know|review|look|see|approve|check|confirm)(?: \w+){{0,2}}?|show {ME} (?:the|a|your) \w+"
    rf"|wait for {ME}(?: to \w+)?)(?: first| explicitly)?"
)
I_SAY = (
    r"(?:(?:i|we|the user)(?:'ve| have| has)? (?:\w+ly )?(?:say|said|tell|told|ask|approve|confirm|give|request|ok"
    rf"|agree|sign)|(?:\w+ly )?(?:asked|told|requested|instructed|approved)|(?:my|\w+'s|explicit) (?:\w+ )?{OK})"
)
PLAN = r"(?:plan|proposal|outline|approach|design)"
BEFORE = r"(?:before|prior to|ahead of)"
WHENEVER = r"(?:when|whenever|(?:each|every|any) ?time)"
WORK = r"(?:changes?|edits?|work|modifications?|diff|scope|yourself|everything|it all|code)"
INSIDE = r"(?:inside(?: of)?|within|in|under|to)"
USE = (
    r"(?:use|uses|using|prefer|prefers|stick (?:to|with)|go with|are on|install (?:(?!it )\w+ )?with"
    r"|(?:indent|log) with)"
)
WE = r"(?:(?:we|i|you|(?:this|the|our) (?:repo|repository|project|codebase|team|monorepo)) )?(?:always |only )?"
TALK = r"(?:reply|respond|answer|talk|speak|write|communicate|explain|chat)"
MESSAGES = r"(?:(?:every|each|all|the|your|any) )*(?:commit(?:s| messages?| subjects?| titles?)?|(?<![a-z] )messages)"
PACKAGES = r"(?:(?:the|our) )?(?:librar(?:y|ies)|libs|packages|dependencies|deps)"
PASS = r"(?:(?:are |is |have )?(?:all )?(?:pass\w*|green|clean|succeed\w*))"
TASK_VERBS = (
    "fix|add|implement|refactor|update|change|write|create|make|remove|delete|rename|move|replace|apply|edit|build|"
    "rewrite|clean|tidy|speed|optimi[sz]e|migrate|upgrade|bump|convert|port|get|finish|patch|extract|split|switch|rework|"
    "improve|address|revert|undo|put|set|drop|wire|resolve|correct|simplify|restyle|swap|use"
)
NO_STORY = r"(?!(?:i|it|they|he|she|why|how|what|when)\b)"
# The subject of a clause, less any task that runs on into it.
SUBJECT = rf"(?:(?:{TASK_VERBS}) .*? and )?(?!(?:{TASK_VERBS}) (?:the|a|an|it)\b)(?P<what>.+?)(?<! and)"
