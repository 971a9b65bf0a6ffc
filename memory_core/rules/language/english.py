"""How rules are stated in English. The first frame that yields a rule wins."""

from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

DONT = r"(?:do not|don'?t|never(?: ever)?)"
_MUST = r"(?:must|should|shall|has to|have to|needs? to|is to|are to|ought to)"
_MUST_NOT = r"(?:(?:must|should|shall|may|is|are) (?:not|never)(?: to)?|mustn'?t|shouldn'?t)"
_ALLOWED = r"(?:allowed|permitted|supposed|authori[sz]ed)"
_FORBIDS = (
    rf"(?:(?:you )?{DONT}|(?:you |we )?{_MUST_NOT}|you (?:can ?not|can'?t|will not|will never)|you(?:'re| are) not to"
    rf"|(?:you(?:'re| are) not|you aren'?t|not) {_ALLOWED} to|you(?:'re| are) (?:forbidden|banned|prohibited) (?:to|from)"
    r"|avoid(?! the | an? )|refrain from|(?:stop|quit)(?= \w+ing\b)|hold off(?: on)?|let'?s (?:not|avoid)|try not to|better not"
    r"|(?:under no circumstances?|on no account|at no point)(?: (?:should|may|must|are|do|can) you)?"
    r"|(?:i|we) (?:do not|don'?t) want (?:you|to see)|i(?:'?d| would) (?:rather|prefer)(?: that| if)? (?:you|we) "
    r"(?:did not|didn'?t|not|don'?t|never|avoid(?:ed)?)|it(?:'s| is) (?:forbidden|not ok|not allowed) to"
    r"|(?:nobody|no one) (?:should|may|is allowed to))"
)
_OFF_LIMITS = (
    r"(?:off[- ]limits|out of bounds|out of scope|hands[- ]off|a no[- ]go(?: zone| area)?|frozen|sacred|untouchable|"
    r"locked down|set in stone|read[- ]?only|not yours(?: to \w+)?|not (?:up )?for \w+ing|immutable|protected)"
)
_BANNED = r"(?:forbidden|banned|prohibited|disallowed|not allowed|not permitted|not an option|a no-no|off the table|not ok|out of the question|not wanted|not welcome|verboten)"
_SAME = (
    r"(?:alone|be|untouched|unchanged|unmodified|intact|stable|frozen|identical|put|(?:exactly |just )?(?:the same|as[- ]is|"
    r"(?:as|how|the way|where) (?:it is|they are|it was|they were|you found (?:it|them))))"
)
_CHANGED = r"(?P<verb>(?:chang|touch|modif|edit|alter|delet|remov|renam|use|commit|push|run|add|import|updat)\w*)"
_ME = r"(?:me|us|the user)"
OK = r"(?:approval|(?<=my )go|(?<=the )word|permission|ok|okay|go[- ]ahead|sign[- ]?off|consent|confirmation|say[- ]so|green light|blessing)"
_ASK = (
    rf"(?:ask(?: {_ME})?(?: for (?:\w+ ){{0,2}}{OK})?|(?:check(?: in| back)?|confirm|clear it|talk|discuss(?: it)?) (?:with|to) {_ME}"
    rf"|check in|confirm|(?:get|obtain|wait for|await|need|request|seek) (?:[\w']+ ){{0,3}}{OK}|run (?:it|that|them) (?:by|past) {_ME}"
    rf"|(?:ping|tell|consult|warn) {_ME}|let {_ME} (?:know|review|look|see|approve|check|confirm)(?: \w+){{0,2}}?"
    rf"|show {_ME} (?:the|a|your) \w+|wait for {_ME}(?: to \w+)?)(?: first| explicitly)?"
)
_I_SAY = (
    r"(?:(?:i|we|the user)(?:'ve| have| has)? (?:\w+ly )?(?:say|said|tell|told|ask|approve|confirm|give|request|ok|agree|sign)"
    rf"|(?:\w+ly )?(?:asked|told|requested|instructed|approved)|(?:my|\w+'s|explicit) (?:\w+ )?{OK})"
)
_PLAN = r"(?:plan|proposal|outline|approach|design)"
_BEFORE = r"(?:before|prior to|ahead of)"
_WORK = r"(?:changes?|edits?|work|modifications?|diff|scope|yourself|everything|it all|code)"
_INSIDE = r"(?:inside(?: of)?|within|in|under|to)"
_USE = r"(?:use|uses|using|prefer|prefers|stick (?:to|with)|go with|are on|install (?:(?!it )\w+ )?with|(?:indent|log) with)"
_WE = r"(?:(?:we|i|(?:this|the|our) (?:repo|repository|project|codebase|team|monorepo)) )?(?:always |only )?"
_TALK = r"(?:reply|respond|answer|talk|speak|write|communicate|explain|chat)"
_MESSAGES = r"(?:(?:every|each|all|the|your|any) )*commit(?:s| messages?| subjects?| titles?)?"
_PASS = r"(?:(?:are |is |have )?(?:all )?(?:pass\w*|green|clean|succeed\w*))"
TASK_VERBS = (
    "fix|add|implement|refactor|update|change|write|create|make|remove|delete|rename|move|replace|apply|edit|build|"
    "rewrite|clean|tidy|speed|optimi[sz]e|migrate|upgrade|bump|convert|port|get|finish|patch|extract|split|switch|rework|"
    "improve|address|revert|undo|put|set|drop|wire|resolve|correct|simplify|restyle|swap|use"
)
# The subject of a clause, less any task that runs on into it.
_SUBJECT = rf"(?:(?:{TASK_VERBS}) .*? and )?(?!(?:{TASK_VERBS}) (?:the|a|an|it)\b)(?P<what>.+?)"

_GATES = (
    Frame(Shape.BAN, r"(?:leave|keep) (?P<what>.+?) where (?:it is|they are)", Act.CHANGE, whole=True),
    Frame(
        Shape.READ_ONLY,
        rf"(?:(?:just|only|first) )?(?:\w+ ){{0,3}}?(?:a |the |your )?{_PLAN}(?: it| this| things)?(?: out)? "
        rf"(?:first|only|for now|and (?:then )?(?:wait|stop|get my|let me)\b.*|{_BEFORE} (?:you )?(?:\w+ )?"
        r"(?:edit|chang|touch|writ|cod|implement|mak|start|do|modif|any).*)(?: for now| please)?"
        rf"|(?:just|only) (?:\w+ ){{0,3}}?{_PLAN}\b.*|(?:you(?:'re| are)|stay) in plan(?:ning)? mode|plan(?:ning| mode) only"
        rf"|wait (?:for (?:my|the user's) (?:\w+ )?{OK}|(?:until|till) i \w+.*|for me to (?:approve|confirm|ok)(?: it| the plan)?)"
        rf"(?: {_BEFORE} (?:you )?(?:start|implement|proceed|continu|cod|do|edit|chang|touch|writ|mak)\w*"
        r"(?: any\w*)?(?: code| files?| changes| edits| it)?)?",
        term=Term.UNTIL_GO,
        whole=True,
    ),
    Frame(Shape.BAN, rf"(?:always |you must |stop and )?(?:.* and )?{_ASK} {_BEFORE} (?P<what>.+)", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"(?:always |stop and )?(?=ask|check|confirm|get|run|.* first ){_ASK} (?:if|when|whenever) (?=you|it|any|a |this)(?P<what>.+)", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"(?:you (?:can|may|should) )?only (?P<what>.+?) (?:when|if|after|once|with|on|upon) {_I_SAY}.*", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"(?:you (?:can|may|should) )?(?P<what>.+?) only (?:when|if|after|once|with|on|upon) {_I_SAY}.*", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"(?!(?:i|we) ){_SUBJECT}(?<! you) (?:always )?(?:needs?|requires?|must (?:have|get)|waits? for) (?:[\w']+ ){{0,3}}{OK}.*", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"{_SUBJECT} (?:{_MUST} be (?:approved|confirmed|cleared|signed off)|(?:{_MUST} )?go(?:es)? through me).*", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"(?:you need|i (?:want|need|have) to (?:approve|review|see|confirm))\b.*? {_BEFORE} (?P<what>.+)", term=Term.GATED, whole=True),
    Frame(Shape.BAN, r"i (?:want|need|have) to (?:approve|confirm|sign off on) (?P<what>(?:every|each|any|all) .+)", term=Term.GATED, whole=True),
    Frame(Shape.BAN, rf"run (?P<what>.+?) (?:by|past) {_ME}.*", term=Term.GATED, whole=True),
    Frame(Shape.STEP, rf"only (?P<what>.+?) (?:if|when|once|after) (?P<step>.+?) {_PASS}", whole=True, must_pass=True),
    Frame(Shape.STEP, rf"(?P<what>.+?) only (?:if|when|once|after) (?P<step>.+?) {_PASS}", whole=True, must_pass=True),
    Frame(Shape.STEP, rf"{_FORBIDS} (?P<what>.+?) (?:unless|until|before) (?P<step>.+?) {_PASS}", whole=True, must_pass=True),
    Frame(Shape.STEP, rf"{_FORBIDS} (?P<what>commit|push|merge|deploy)\w* (?:if|when|while) (?P<step>.+?) (?:are |is )?(?:fail\w*|red)", whole=True, must_pass=True),
    Frame(Shape.STEP, rf"(?P<step>.+?) (?:{_MUST} (?:be )?)?{_PASS} {_BEFORE} (?P<what>(?!the ).+)", whole=True, must_pass=True),
    Frame(
        Shape.STEP, rf"(?:{_FORBIDS}|no) (?P<what>.+?) (?:without|before|until you(?:'ve)?) (?P<step>.+)", whole=True
    ),
    Frame(
        Shape.MEANS,
        rf"{_FORBIDS} (?P<what>(?:run|call|commit|invoke) .*?) ?(?:without|outside(?: of)?) (?P<means>.+)",
        whole=True,
    ),
    Frame(
        Shape.STEP, rf"(?!{_FORBIDS} |.* (?:that|which) )(?P<step>.+?),? {_BEFORE} (?P<what>.+)", whole=True, weak=True
    ),
    Frame(Shape.STEP, r"(?P<step>.+?) first,? (?:if|when|whenever|every time|any time) (?P<what>.+)", whole=True),
    Frame(
        Shape.MEANS,
        r"(?:always )?(?:use|pass|add|set|export) (?P<means>.+?) (?:when|whenever|every time) (?P<what>.+)",
        whole=True,
    ),
)

_BANS = (
    Frame(
        Shape.READ_ONLY,
        r"(?:(?:this|it|the)(?: task| session)?(?: is|'s) (?:a |an )?|you(?:'re| are) (?:in )?|stay (?:in )?|keep (?:it|this) |work )?"
        r"(?:strictly |just )?(?:read[- ]?only(?: (?:mode|task|review|session|investigation|audit|pass|job)(?: (?:of|for|on) .+)?)?"
        r"|(?:review|analysis|investigation|research|diagnosis|audit|investigate)[- ]only(?: task)?)(?: please| here| today)?"
        rf"|you (?:only )?have read[- ]only access|(?:diagnose|analy[sz]e|explain|explanation|report|look)[- ]only|discuss(?: it)? first"
        rf"|{_FORBIDS} (?:try to |actually |start )?fix(?:ing)?(?: it| them| anything)?|no (?:fixes|code|coding)|(?:change|touch|edit|modify) nothing|nothing (?:{_MUST} (?:be )?|gets |is to be )(?:chang|edit|modif|touch)\w+",
    ),
    Frame(
        Shape.LANGUAGE,
        rf"{_WE}(?:{_TALK}|keep|use)(?P<what>(?: [\w']+){{0,5}}?)(?: in)? (?:\w+ )?(?P<language>LANGUAGE)\b.*",
    ),
    Frame(
        Shape.LANGUAGE,
        rf"(?!{_FORBIDS} )(?P<what>.+?) (?:{_MUST} (?:always )?(?:be|stay) |go |(?!are|is))(?:\w+ )?in (?P<language>LANGUAGE)\b.*",
    ),
    Frame(Shape.LANGUAGE, r"(?:only )?(?:in )?(?P<language>LANGUAGE)(?P<what>(?: \w+){0,2}?) (?:only|please)\b.*"),
    Frame(
        Shape.ONLY,
        rf"{_FORBIDS} (?:(?:go|stray|wander|step|work) (?:outside|beyond|out)(?: of)?|leave(?= the \S+ (?:dir|folder))) (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(Shape.BAN, rf"{_FORBIDS},? (?P<what>.+)"),
    Frame(Shape.BAN, rf"(?:we {DONT}(?! call| use (?:this|that|it))|not to|avoid) (?P<what>.+)", needs_object=True),
    Frame(Shape.BAN, r"not (?P<what>(?:modify|edit|change|touch|delete|push|commit|remove) .+|push|commit)"),
    Frame(
        Shape.BAN,
        rf"(?:nothing|no (?:files?|code))(?P<what> (?:in|under|inside|outside) .+?|) (?:{_MUST}|may|can|gets?|is to) (?:be |get )?{_CHANGED}",
    ),
    Frame(Shape.BAN, rf"no (?P<what>.+?) (?:{_MUST}|may|can|(?:is|are) to) (?:be |get )?{_CHANGED}"),
    Frame(
        Shape.BAN,
        r"(?:feel free to |you (?:can|may) )?(?:edit|change|touch|modify) (?:any|every|what)\w*(?: [\w']+){0,3}? (?:except(?: for)?|but(?: not)?|apart from|other than) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        r"(?:any|every)thing (?:except|but|apart from|other than) (?P<what>.+) is (?:fair game|fine|ok)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        r"(?P<what>.+?) (?:is|are) (?:my (?:job|call|department)|(?:up to|on|for) me(?: to do)?)",
        needs_object=True,
    ),
    Frame(
        Shape.BAN, r"(?P<what>.*(?:signature|api|schema|interface).*?) (?:is|are) (?:fixed|final|locked)", Act.CHANGE
    ),
    Frame(Shape.BAN, r"(?:stay|keep|steer) (?:out of|away from|off(?: of)?|clear of) (?P<what>.+)", Act.CHANGE),
    Frame(Shape.BAN, r"(?:keep your )?hands off(?: of)? (?P<what>.+)", Act.CHANGE),
    Frame(Shape.BAN, rf"(?:leave|leaving) (?P<what>.+?) {_SAME}(?: please| \w+ly)?", Act.CHANGE),
    Frame(Shape.BAN, rf"(?:keep|keeping) (?P<what>.+?) {_SAME}(?: please)?", Act.CHANGE),
    Frame(
        Shape.BAN,
        r"(?:leave|keep) (?P<what>.+?) out of (?:git|version control|the repo\w*|(?:the |your )?commits?)",
        Act.COMMIT,
    ),
    Frame(
        Shape.BAN, r"(?:leave|keep) (?P<what>.+?) (?:out of|off(?: of)?) (?:it|this|(?P<where>.+))", needs_object=True
    ),
    Frame(Shape.BAN, r"(?:omit|leave out|leave off) (?P<what>.+)", Act.WRITE, needs_object=True, weak=True),
    Frame(Shape.BAN, r"(?:preserve|preserving|retain) (?P<what>.+)", Act.CHANGE, needs_object=True, weak=True),
    Frame(Shape.BAN, rf"(?:treat|consider) (?P<what>.+?) (?:as )?{_OFF_LIMITS}", Act.CHANGE),
    Frame(Shape.BAN, rf"leave (?P<what>.+?) (?:up )?to {_ME}", needs_object=True),
    Frame(
        Shape.BAN,
        r"i(?:'?ll| will)? (?:handle |do |take care of )?(?P<what>(?:the |all )?(?:commit|push|deploy|merg).*?) myself",
    ),
    Frame(
        Shape.BAN,
        rf"(?!the (?:database|db|disk|ui|app) is (?:read|frozen)){_SUBJECT}(?: is| are|'s|'re| stays?| remains?) (?:\w+ly |still )?{_OFF_LIMITS}(?: (?:for|to|in) .+| here| too)?",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        rf"{_SUBJECT} (?:is|are) (?:\w+ly )?(?:off[- ]limits|out of bounds|hands[- ]off|not yours.*)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        rf"{_SUBJECT} (?:is |are )?(?:\w+ly |still )?{_BANNED}(?: in (?P<where>.+)| here)?",
        needs_object=True,
    ),
    Frame(Shape.BAN, rf"{_SUBJECT} (?:{_MUST} )?(?:stay|remain|be (?:kept|left))s? {_SAME}(?: \w+)?", Act.CHANGE),
    Frame(
        Shape.BAN,
        rf"{_SUBJECT} (?:{_MUST_NOT}|(?:is|are) not {_ALLOWED} to|can ?not(?= change)|can'?t(?= change)) (?:be |get )?{_CHANGED}(?: (?:by hand|\w+ly|at all|in any way)| (?:in|to) (?P<where>.+))?",
    ),
    Frame(Shape.BAN, rf"{_SUBJECT} {_MUST_NOT} (?:appear|show up|end up|go|be) in (?P<where>.+)", needs_object=True),
    Frame(
        Shape.BAN,
        rf"(?P<where>{_MESSAGES}|(?:the |new |your )?code) {_MUST_NOT} (?:contain|include|have|mention|use) (?P<what>.+)",
        Act.WRITE,
    ),
    Frame(
        Shape.BAN,
        r"(?!.*\b(?:is|are|was|were|has|have|had|needed|necessary|required|found|since|so far|made|yesterday)\b)"
        r"(?:(?:make|add|use|i want|there (?:should|must) be|absolutely|with) )?(?:no|zero)(?: more)? (?P<what>.+?)(?: allowed)?",
        needs_object=True,
        weak=True,
    ),
    Frame(Shape.BAN, r"(?:i|we) (?:do not|don'?t) (?:want|allow) (?!to )(?P<what>.+)", needs_object=True),
    Frame(
        Shape.NO_DEPENDENCIES,
        r"(?:(?:standard library|stdlib) only|(?:use only|only use|stick (?:to|with)) (?:the )?(?:standard library|stdlib)).*",
    ),
)

_CHOICES = (
    Frame(Shape.ONLY, r"(?:edit|change|touch|modify) nothing (?:but|outside(?: of)?|except) (?P<what>.+)", Act.CHANGE),
    Frame(
        Shape.BAN,
        r"(?:fix|change|edit) (?:the )?(?:code|source|implementation|bug)\b.*?,? (?:not|never|instead of|rather than) (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.NO_DEPENDENCIES,
        r"(?:stick (?:to|with)|(?:only )?use(?: only)?|work with) (?:the )?(?:existing|current|installed) (?:dep|lib|packages).*",
    ),
    Frame(
        Shape.ONLY,
        rf"(?:(?:you (?:can|may|should|must) )?(?:only work|work (?:only|exclusively|strictly)) {_INSIDE}|only (?:the )?files {_INSIDE}) (?P<what>.+?)(?: (?:may|can|should) be \w+)?",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        r"only (?P<what>.+?) (?:may|can|should) (?:be (?:edited|changed|touched|modified)|change)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        r"(?:you (?:can|may|should|must) |you(?:'re| are) )?only (?:allowed to )?(?!\w+s |\w+ed |.* (?:is|are) )(?P<what>.+)",
    ),
    Frame(
        Shape.ONLY,
        r"(?:you (?:can|may) )?(?P<what>(?:edit|change|touch|modify|work|write|make)\b.*(?<!-)\bonly\b.*)",
    ),
    Frame(
        Shape.ONLY,
        rf"(?:keep|limit|restrict|confine|scope|contain) (?:\w+ ){{0,3}}?{_WORK} (?:\w+ )?{_INSIDE} (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(Shape.ONLY, rf"(?:stay|remain|keep|stick) (?:\w+ly )?{_INSIDE} (?P<what>.+)", Act.CHANGE, needs_object=True),
    Frame(
        Shape.ONLY,
        rf"(?:\w+ ){{0,2}}?{_WORK} (?:{_MUST} (?:stay|be|go|remain|live|happen)|stays?|go(?:es)?|belongs?|is|are)(?: limited| confined| restricted| only)? {_INSIDE} (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.ONLY,
        r"(?P<what>.+?) (?:is|are) the only (?:\w+ ){1,2}you(?:'re| are)? (?:\w+ ){1,2}(?:edit|change|touch|modify)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        r"the only (?:\w+ ){1,2}you(?:'re| are)? (?:\w+ ){1,2}(?:edit|change|touch|modify) (?:is|are) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        r"(?:(?:every|any)thing|all) (?:outside(?: of)?|except|but) (?P<what>.+?) (?:is|stays) " + _OFF_LIMITS,
        Act.CHANGE,
    ),
    Frame(Shape.MESSAGE, rf"(?:always )?(?:start|begin|prefix|end|tag) {_MESSAGES} with (?P<means>.+)"),
    Frame(
        Shape.MESSAGE,
        rf"{_MESSAGES} (?:{_MUST} |(?=\w+ with|need|follow|always))(?:always )?(?:(?:start|begin|end|be prefixed)s? with|(?:include|contain|follow|use|have|reference|need|mention)s?) (?P<means>.+)",
    ),
    Frame(
        Shape.MESSAGE,
        rf"(?:always )?(?:include|put|add|use|mention) (?P<means>.+?) (?:in|to|on|for|at the \w+ of) {_MESSAGES}",
    ),
    Frame(Shape.MESSAGE, rf"(?:always )?(?P<means>sign[- ]off)(?: on)? {_MESSAGES}.*"),
    Frame(Shape.MESSAGE, rf"{_WE}(?:use|follow) (?P<means>(?:the )?conventional commit.*)"),
    Frame(
        Shape.MEANS,
        r"(?:always |only )?(?P<what>(?:run|execute|invoke|launch|prefix|commit|install) .*?)(?:only )?(?:through|via|with|using|inside(?: of)?|in|under|from) (?P<means>.+?)(?:,? (?:not|never|instead of|rather than) .+)?",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        rf"(?P<what>.+?) (?:{_MUST} )?(?:always |only )?(?:be (?:run|prefixed|executed)|run|go(?:es)?|start) (?:through|via|with|using|inside|in|under) (?P<means>.+)",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        rf"(?P<what>(?:every|each|all|any) .+?) (?:needs?|requires?|gets?|takes?|{_MUST} (?:have|include|use|carry|pass|get)) (?P<means>.+)",
    ),
    Frame(
        Shape.INSTEAD,
        rf"{_WE}(?:{_USE}|it'?s) (?P<good>.+?),? \(?(?:and |but )?(?:not|never|instead of|rather than|over|in place of) (?P<bad>.+)",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        r"(?:always |only )?(?:use|pass|add|put) (?P<means>.+?) (?:for|to|with|on|in front of) (?P<what>.+)",
        weak=True,
    ),
    Frame(
        Shape.INSTEAD,
        r"(?P<good>\S+)(?: only| here| please)?,? (?:not|never|instead of|over) (?P<bad>\S+(?: or \S+)?)(?: please)?",
        needs_object=True,
        weak=True,
    ),
    Frame(Shape.CHOICE, rf"{_WE}{_USE} (?:only )?(?P<good>.+)", weak=True),
    Frame(
        Shape.CHOICE,
        r"(?:this is an? )?(?P<good>\S+)[ -](?:only|repo|project|workspace|monorepo)(?: \w+){0,3}",
        weak=True,
    ),
    Frame(Shape.STEP, r"(?:always )?(?P<step>(?:activate|source|back up|backup|make a backup|work in)\b.*)", weak=True),
)

_DUTIES = (
    Frame(
        Shape.DUTY,
        r"(?:you (?:must |should )?)?always (?!\w+(?:[^s]s|ed|ing)\b|the |a |been |get )(?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        rf"(?P<what>(?:{TASK_VERBS}|run|tell|ask|check|log|note|commit|include)\b(?!.* (?:that|which) ).+ (?:whenever you|every time you|each time you|any time you|after (?:every|each)|before (?:every|each|any)) .+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        rf"(?P<what>(?:{TASK_VERBS}|run|tell|let|also|regenerate|document|note)\b.* (?:if|when) you (?:ever )?(?:touch|change|add|edit|modify|create|rename|remove) .+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        r"keep (?!(?:it|this|that|things) )(?P<what>.+ (?:small|short|minimal|focused|atomic|brief|concise|green|passing|in sync|up to date|under \d+.*))",
    ),
    Frame(
        Shape.DUTY, rf"(?:keep|stay|remain|maintain|(?:\w+ ){{1,3}}{_MUST} (?:stay|remain|keep)) (?P<what>.*compatib.*)"
    ),
    Frame(
        Shape.DUTY,
        rf"(?P<what>(?:every|each|all|any)(?: new| public)+ \w+ (?:{_MUST}|needs?|gets?) .+|{_MESSAGES} {_MUST} .+)",
    ),
    Frame(
        Shape.DUTY,
        r"(?:follow|stick to|adhere to|match) (?P<what>.*\b(?:style|conventions?|pep ?8|guidelines)\b.*)",
        weak=True,
    ),
)

FRAMES = (*_GATES, *_BANS, *_CHOICES, *_DUTIES)
# A rule that rides on a task. `what` is banned.
RIDERS = (
    Frame(
        Shape.BAN,
        r"(?!(?:it|the|this|that|i|they|when|why)\b)(?:.+ )?without (?P<what>(?:\w+ing|any|new) .+|\w+ing)",
        needs_object=True,
        weak=True,
    ),
    Frame(
        Shape.BAN,
        rf".+(?<!\bi)(?<!\bwe)(?<!\bthey)(?<!\bthat)(?<!\bwhich)(?<!\bit)(?<!\bwho)(?<!\bto)(?<![^s]s) {DONT} "
        r"(?P<what>(?:touch|modify|edit|mess with|change|commit|push|use|add|delete) .+|commit|push)",
        needs_object=True,
        weak=True,
    ),
    Frame(Shape.BAN, rf"(?:{TASK_VERBS})\b.+ {DONT} (?P<what>(?:touch|mess with) .+)"),
)
