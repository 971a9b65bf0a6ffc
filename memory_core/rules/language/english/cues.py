"""The small words around an English rule."""

from memory_core.rules.language.english.phrases import BANNED, DONT, OFF_LIMITS, OK, TASK_VERBS
from memory_core.rules.language.grammar import Cues

_FREE = r"(?:fine|ok|okay|allowed|permitted|fair game|unfrozen|open|editable|approved|unlocked|in scope|all yours)"

CUES = Cues(
    hint=(
        r"\b(?:do not|don'?t|never|no|not|nothing|nobody|zero|avoid|refrain|stop|quit|hold|always|only|must|should"
        r"|mustn'?t|shouldn'?t|can'?t|cannot|aren'?t|won'?t|ha(?:s|ve) to|needs?|requires?|without|before|prior|first"
        r"|until|keep|keeping|leave|stays?|remains?|steer|stick|hands|omit|preserv\w+|leaving|retain|treat|consider"
        r"|limits?|restrict|confine|scope|bounds|frozen|sacred|locked|stone|untouchable|immutable|protected|forbidden"
        r"|banned|prohibited|disallowed|off|rather|instead|uses?|prefer|ask|check|confirm|wait|plan|myself|maintain"
        r"|follow|commits?|activate|source|back ?up|whenever|every|each|all|prefix|run|goes|if you|when you|pnpm|yarn"
        r"|bun|uv|poetry|local|uncommitted|neither|none|refrains|LANGUAGE)\b"
    ),
    opening=(
        r"(?:you(?= stay| keep| leave)|pretend(?: that)?|assume(?: that)?|i mean|hello|hi"
        r"|i(?:'d| would) (?:appreciate|prefer|like|love)(?: it)? if you(?: could(?! not))?"
        r"|it(?:'d| would) be \w+ if you(?: could(?! not))?|would you mind|please|pls|plz|kindly|also|and|but|so|then"
        r"|now|oh|(?:ok|okay)(?! to )|hey|yeah|yes|again|btw|by the way|fyi|ps|p\.s\.?|heads[- ]up|fwiw|n\.?b\.?"
        r"|to be clear|for the record|while you(?:'re| are) (?:at it|in there)|in general|as a rule"
        r"|(?:in|for|during|throughout) (?:this|the (?:whole|entire)|the rest of (?:this|the)) "
        r"(?:session|conversation|chat|day)|note that|note|remember(?: that| to)?|reminder|important|per the user"
        r"|back to(?= no| not| ask)|just(?= do| never| not| no| leave| keep| make sure| use| stay| ask)"
        r"|no(?= don'?t| do not| never)|one (?:more |last )?(?:thing|rule)|whatever you do|seriously|actually|however"
        r"|though|absolutely(?! no)|definitely|really|from now on|going forward|as always|as usual"
        r"|keep in mind(?: that)?|(?:make sure|be sure|ensure|be careful|take care|try)(?: that)?(?: you| to)?"
        r"|(?:do not|don'?t|never) forget(?: to| that)?|i (?:want|need|expect)(?: for)? you to"
        r"|i(?:'d| would) like you to|(?:can|could|would) you(?: please)?"
        r"(?= not| avoid| always| only| keep| leave| stop| reply| answer)"
        r"|you (?:must|should|need to|have to|are to)(?! not| never| only)|must(?! not| never)"
        r"|it(?:'?s| is) \w+ that(?: you)?|(?:like|as) i said|i (?:said|told you)(?: to)?"
        r"|(?:the|our|my) (?:\w+ )?(?:rule|policy) (?:here )?is(?: that| to)?)\b(?:[ ,:!]|\.(?!\w))*"
    ),
    closing=(
        r"(?: (?:please|pls|plz|thanks|thank you|thx|ty|cheers|tho|though|lol|btw|too|either|ever|at all|as well"
        r"|as usual|(?<!reserved )for me|today|entirely|this is important"
        r"|(?:in|for|during|throughout) (?:this|the (?:whole|entire)|the rest of (?:this|the)) "
        r"(?:session|conversation|chat|day)|:\)))+$"
    ),
    demands=r"\b(?:(?:make|be) sure|ensure|see to it|(?:important|essential|vital|crucial) that)\b",
    errand=(
        rf"(?:{TASK_VERBS}|sort|look|find|figure|work out|investigate|review|debug|check out|go through|take|start"
        r"|carry|help|do)\b"
    ),
    reporting=(
        r"(?:(?:the )?user(?:'s)?|they|he|she)(?: has| had| also| \w+ly)* "
        r"(?:said|says|asked|asks|wants|wanted|requires|required|requested|instructed|insists|insisted|stated|noted"
        r"|specified|told|reminded|stressed|emphasi[sz]ed|expects)(?: (?:us|me|you|the (?:assistant|agent)))?"
        r"(?: that)?(?: (?:we|i|you))?(?: to)?\b[ ,:]*|(?:(?:the )?user|i|we|the (?:assistant|agent))"
        r"(?: (?:was|were|am|are) (?:told|asked|instructed)(?: to)?|'ll| will| must| should| need to| have to)?"
        r"(?= (?:prefers?|uses?|not|never|always|only|keep|leave|stay|ask|check|avoid|run|reply|respond|answer)\b) "
    ),
    continuation=(
        r"(?:or|nor|unless|until|till|except|other than|apart from|without"
        r"|not(?! to| even| one more| a single| another)|never(?= \S+$)|instead of|rather than|including|like|such as"
        r"|ever|before|only (?:if|when|after|once)|under any|for any reason|then(?= (?:commit|push)\W*$))\b"
    ),
    subordinate=(
        r"(?:should you|before|prior to|when|whenever|if|unless|until|after|once|while|without|instead of|rather than"
        r"|for|in|inside|within|under(?! no)|outside|apart from|except|(?:every|any|each) time)\b"
    ),
    clause_break=(
        r"(?<!thing)(?<!look) but |(?: while|,) (?=(?:keeping|leaving|preserving) )"
        rf"|(?<=\w) (?=please (?:{DONT}|no) )| (?:and|so|then|just|also|plus|though)(?: also| please)? "
        rf"(?=(?:{DONT}|always|avoid|no(?! other)|only|use|keep|leave|stay|ask|check with|make sure|please|remember"
        r"|stick|reply|respond|answer|you|i|we|hands|nothing(?! else)|under no|be sure|from now on)\b)"
        r"| and (?=\S+ (?:is|stays|remains) )"
    ),
    quoting=(
        r"(?<!\bi )(?<!\bwe )(?<!user )\b(?:says?|said|prints?|printed|reads|shows?|showed|warns?|warned|outputs?"
        r"|logs?|logged|errors?|warnings?|traceback|throws|complains|getting(?: this)?|(?:got|get|see|seeing) this"
        r"|message|text|banner|label|tooltip|(?:add|append|put|write|insert) "
        r"[^:]{0,30}\b(?:readme|docs?|lint rule|note|sentence|section|line|header|guide)(?:\.md)?"
        r"|translate\b[^:]{0,40}|(?:comment|email|ticket|issue|stderr|stdout)|wrote|fails with)"
        r"(?: is| was| this| below)?[:,]"
    ),
    question=r"^(?!.*\b(?:can|could|would|will) (?:you|we)\b|without\b).*\?$|^(?:why|how come|what happens)\b",
    idiom=(
        rf"(?:(?:we |you )?{DONT}|not to) (?:really |even |quite |actually )?"
        r"(?:worry|know|think(?! about| of)|understand|see|care|mind|remember|recall|get(?! to )|ran|made|told|wrote"
        r"|gave|took|sent|(?!bring|ping)\w+ing|be (?:shy|surprised|alarmed|put off|fooled|confused)|disturb|bother"
        r"|hesitate|need|have|like|believe|feel|seem|be afraid|panic|rush|ask me (?:why|how)|sweat|stop|wait"
        r"|hold back|do (?:that|this|it)$|thank|mean|want to|seen|been|had|heard|got|saw|thought|did|was|knew|happen"
        r"|exist|belong|matter|apply to|support|own|yet|currently|(?!need|feed|seed|embed|exceed|proceed|speed)\w+ed"
        r"|\w+[^su\W]s)\b|you can'?t (?:see|tell|miss)|(?!i |we |(?:the )?user ).{1,40} "
        r"(?:says|warns|claims|complains) |no changes since|(?:no|nothing) .* when (?:i|running|it|we)\b"
        r"|no (?:need|idea|rush|problem|worries|luck|longer|clue|way|one|matter)\b|stop \w*thing"
        r"|nothing(?:'s| is)(?: \w+)? (?:off|out of|sacred|frozen|forbidden|banned|set in)"
        r"|.* (?:stay|remain)s .* (?:after|when) i\b|.* should(?: not|n't) change (?:when|after|on|if) (?!you)"
    ),
    specification=(
        r"(?:do not|don'?t|we (?:do not|don'?t|never)(?! allow)) "
        r"(?:show|display|render|return|throw|raise|retry|fail|crash|load|fetch|cache|emit|block|allow|let|hide|sort"
        r"|count|reset|store|save|set|redirect|parse|handle|validate|check|clear|list|scroll|wrap|filter|truncate"
        r"|round|charge|accept|reload|refresh|pass)\b"
    ),
    product=(
        r"^(?:feature|requirement|expected|user story|acceptance criteria|spec)\w*:"
        r"|\b(?:users|guests|admins|customers|visitors|members) (?:must|should|can|may|are)"
    ),
    musing=(
        r"(?:suppose|supposing|imagine|what if|hypothetically|some ?day|note to self|at my (?:last|old|previous)"
        r"|it only \w+s|(?:the )?(?:old|previous) (?:rule|policy))\b"
    ),
    story=(
        r"\b(?:was|were|used to|had|did|why|whether|says?|said|seems?|apparently|suppose|imagine|friend|colleague"
        r"|errors?|bugs?|crash\w*|fail\w*|returns?)\b"
    ),
    interjection=(
        r", (?:under any circumstances?|for any reason|on any account|i repeat|ever|please|no matter what),"
        r"(?= (?:edit|touch|change|modify|push|commit|run|use|delete|add|remove|install)\b)"
    ),
    exception=r",? (?:except|apart from|other than|aside from|with the exception of) .+",
    gate=(
        r",? ?\b(?:(?:unless|until|till|before|except (?:when|if)) "
        r"(?:(?:i|we|the user|user|they)\b|you(?:'re| are| have|'ve)? (?:been |\w+ly )?(?:asked|told|my)"
        r"|(?:\w+ly |otherwise )?(?:asked|told|requested|instructed|approved|directed))"
        r"|without (?:first )?(?:asking|checking (?:with|in)|telling|consulting|confirming|being (?:asked|told)"
        rf"|running it by|me\b|(?:[\w']+ ){{0,3}}(?:instructions?|request|say)\b|(?:[\w']+ ){{0,3}}{OK})).*"
    ),
    for_now=(
        r"\b(?:(?:just )?yet|for now|right now|for the moment|for the time being|at this (?:point|stage)|this time)\b"
    ),
    this_task=(
        r"\b(?:for|in|during|on) this (?:one|task|step|ticket|fix|change|part|round|question|turn|bug|pr"
        r"|pull request|patch)(?: only)?\b"
    ),
    standing=(
        r"\b(?:always|never|ever|every|each|all|any|anything|only|must|from now on|going forward|whenever|everywhere"
        r"|first|here|we|rule|has to|have to|this (?:repo|project|codebase))\b"
    ),
    directly=r"\b(?:directly|bare|plain|raw|on its own)\b",
    in_its_place=r"(?:always |only |just )?(?:use|run|go through|call) ",
    refers_back=(
        r"\b(?:it|them|that|those|these|there|ones?|other|else|is|are|belongs?|but not"
        r"|(?:never|not) (?:to|with|in|on)|off|out|me first|read[- ]?only)\b|don'?t\W*$"
        r"|: (?:do not|don'?t|never|no) \w+\W*$"
    ),
    describes=r" (?:is|are|isn't|aren't|has|holds|contains|belongs|gets|comes) ",
    reason=(
        r" (?:because|since|as (?:it|they|that|we|i)"
        r"(?! (?:is|are|was|were)(?:(?: now| today| please)?$| (?:for now|for th|right now|until|unless|while)))"
        r"|so (?:that|it|we|i|they)|otherwise|or else|or (?:it|you|they|we)(?:'ll| will)|it'?s|they'?re"
        r"|(?:just )?to (?:make|get|keep|fix|avoid|silence)|to (?:do|achieve) (?:it|this|that)|for (?:this|that|it)$"
        r"|(?:explain|say|stat|not|mention)ing that)\b.*"
    ),
    idle_condition=(
        r",? \b(?:(?:not )?even (?:if|when|for|to)|no matter|(?:when|while|whenever|as(?= you)) "
        r"(?:you(?:'re| are)? )?(?:commit|writ|work|do|go|edit|mak|refactor|fix|at it|add|install|run|in there)"
        r"|(?:if|when) (?:you can|(?:a |any |the )?tests? (?:fails?|breaks?|is failing)"
        r"|(?:it|they|something|one) (?:fails?|breaks?)|(?:the |a )?push is rejected)"
        r"|when (?:you(?:'re| are) )?(?:done|finished)).*"
    ),
    condition=(
        r",? \b(?:if|when|whenever|unless|until|till|while|during|where|wherever|once|after|before|as long as|which"
        r"|that (?:is|are|was|were|have|has|do|does|aren'?t|don'?t|already|you|\w+s)"
        r"|(?<!rather )(?<!prefer )(?<!that )you (?:did|have|do|are)\w*|too (?:much|many|often)|more than"
        r"|unnecessar\w+|twice)\b.*"
    ),
    until=r"\b(?:until|till|while|during)\b.*",
    rules_heading=r"\b(?:rules?|constraints?|restrictions?|guardrails?|boundaries|conventions|non-negotiables?)\b",
    hands_off_heading=(
        r"(?:(?:these |the following )?(?:\w+ )?(?:are |is )?(?:off[- ]limits|frozen|hands off|protected|read[- ]only"
        r"|untouchable)(?: files| paths)?|leave (?:these )?(?:\w+ )?alone"
        r"|(?:\w+ )?(?:to leave alone|(?:you must )?not (?:to )?(?:touch|edit|change|modify)))"
    ),
    ban_heading=(
        rf"(?:(?:please |you |.* \()?(?:{DONT}|must not|must never|avoid)|don'?ts"
        r"|(?:forbidden|banned|prohibited|not allowed)(?: \w+)?|(?:things|what) (?:not to do|to avoid))(?: do)?"
        r"(?P<verb>(?:,? (?:touch|edit|modify|change|use|run|delete|import|read|call|or)){0,3})"
        r"(?: (?:any of )?(?:these|the following)(?: \w+)?)?"
    ),
    ask_heading=r"ask(?: me)? (?:first|before)|(?:needs?|requires?) (?:my )?(?:approval|permission|confirmation)",
    restricts=(
        r"\b(?:do not|don'?t|never|no|not|cannot|can'?t|won'?t|mustn'?t|shouldn'?t|doesn'?t want|nothing"
        r"|(?<!ould )avoid\w*|forb[ia]d\w*|prohibit\w*|ban|bans|banned|disallow\w*|off[- ]limits"
        r"|out of (?:bounds|scope)|hands[- ]off"
        r"|frozen|freeze|read[- ]only|untouch\w+|un(?:committed|pushed)|stays? local|current state|elsewhere"
        rf"|unchanged|unmodified|intact|as[- ]is|alone|preserv\w+|without(?! (?:asking|checking|\w* ?{OK}))|ruled out"
        r"|excluded?|omit\w*|locked|protected|(?:stay|keep|kept|left|leave)\w* (?:out|away|off)"
        r"|(?:stay|remain|keep|kept)\w* (?:\w+ ){0,4}(?:same|stable|fixed|local|put)"
        rf"|(?:needs?|requir\w+|wait\w*|await\w*|pending|only|get) .{{0,40}}{OK}"
        rf"|{OK} .{{0,20}}(?:required|needed|before|first)|(?:ask|check|confirm"
        rf"|consult)\w* .{{0,30}}(?:before|first|prior)"
        r"|only (?:when|if|after|once|on|upon)|subject to|gated|(?:conditional|contingent) on|precondition"
        r"|prerequisite|user (?:must|has to|needs to) (?:approve|authori[sz]e|confirm|agree|sign)"
        r"|(?:him|her|them|my)sel(?:f|ves)|left to the user|hold\w* (?:off|all|back)|on hold|refrain|off the table"
        r"|within the (?:current|existing) (?:\w+ )?schema"
        r"|as (?:it is|they are)|until (?:told|asked|the user)|user (?:will|handles|does|decides)"
        rf"|backwards?[- ]compatible|{BANNED}|{OFF_LIMITS})\b"
    ),
    narrates=(
        r"\b(?:no \w+ (?:has|have|had|was|were)|no idea|ha(?:s|ve) no (?!place|permission|business)"
        r"|no \w+ (?:cover|exist|match|fail|pass)|can(?:not|'t) "
        r"(?:run|connect|find|start|pass)(?= without| on| in| yet|\W*$)"
        r"|(?:bug|problem|issue|error|cause) (?:is|lies) (?:in|inside|within)|(?:was|were) run"
        r"|(?:has|have|had|was|were|did)(?: not|n'?t| never)(?! to\b| allowed| permitted| want)"
        r"|(?:is|are|does)(?: not|n'?t)(?! (?:to|allow\w*|permit\w*|want|wish|supposed|an option|ok|up for|yours"
        r"|used|wanted|welcome|acceptable|okay)\b)|fail\w* with|do(?: not|n'?t) (?:yet|\w+ing|work|pass"
        r"|exist|need|match|cover|seem|have)"
        r"|not (?:yet|been|needed|necessary)|so far|(?:was|were) "
        r"(?:made|needed|added|required|found|left|unchanged|untouched)|(?:has|have) been (?:made|added|pushed)"
        r"|^\W*(?:ran|\w{3,}ed)(?<!need)(?<!banned)(?<!asked)(?<!generated)(?<!related) "
        r"(?!.*\b(?:must|never|off|only|don'?t|do not)\b)|no (?:need|errors?|issues?|problems?|failures?))\b"
    ),
    permits=(
        rf"\b(?:no longer|lifted|any ?more|no (?:restrictions?|limits?|constraints?|ban)|(?:is|are)(?: now)? {_FREE}"
        r"|free to|(?:happy|fine|ok|okay) (?:for|with|to)|(?<!not )(?<!only )(?:may|can)(?: now)? "
        r"(?!not|only|never)\w+(?! only)|not (?:off[- ]limits|frozen|forbidden|banned)"
        rf"|(?:don'?t|do not) (?:forget|hesitate)|(?:no|without) (?:\w+ )?{OK} (?:is )?(?:needed|required))\b"
    ),
    obliges=(
        r"^(?!\W*(?:\w+ed|ran)\b).*\b(?:must|always|only|should|shall|needs?|requir\w+|ha(?:s|ve) to|before|first"
        r"|prior|mandatory|every|prefix\w*|uses?|prefer\w*|wants?|go(?:es)? through|package manager|are run|^run"
        r"|^install with|insists|workflow|remember|rules?|constraints?|conventions?)\b"
    ),
    confines=r"\b(?:only|within|inside|limited|confined|restricted|scoped?|outside|stays? in|exclusively|solely)\b",
    withdrawn=r"\b(?:no longer appl|(?:was|been|is|since|later|now) (?:lifted|withdrawn|revoked|dropped|relaxed))",
    talk=r"\b(?:language|prefer|repl[yi]|respon|answer|communicat|speak|talk|convers|user (?:reads|wants))",
    negation=rf"(?:{DONT}|no|not|avoid|stop|leave|keep|stay)\b",
    assent=(
        r"(?:y|yes|yep|yeah|yup|sure|ok|okay|k|fine|alright|approved?|i approve|agreed|confirmed|lgtm|go$|do \d"
        r"|go (?:right )?(?:ahead|for it|on)|granted|permission granted|you may$|absolutely$|of course|certainly"
        r"|by all means|be my guest|affirmative|no objections?|send it|signed off|happy with (?:that|it|this)"
        r"|that works|(?:that|this) one(?:'s| is) (?:fine|ok)|that'?s (?:fine|ok|good)|i (?:accept|agree)"
        r"|(?:the |your )?plan is (?:accepted|ok)|you have the (?:green|go)"
        r"|(?:you (?:can|may)|feel free to) (?:(?:edit|change|update|modify) (?:it|them|that)$|proceed|go ahead)"
        r"|(?:you (?:can|may) )?(?:get started|start|begin)(?: the implementation| implementing| coding)?(?: now)?$"
        r"|do (?:it|that|so)|please do"
        r"|(?:sounds like a plan|(?:off|away) you go|(?:crack|press) on|get (?:cracking|going|on with it|to it))$"
        r"|(?:have at it|knock yourself out|fire away|run with (?:it|that)|(?:good|great|solid) plan)$"
        r"|proceed|ship it|make it so|green light|👍|(?:that |this |it |the plan |plan |your plan )?"
        r"(?:sounds|looks|is|'s) (?:good|great|fine|right|approved)|plan approved|let'?s (?:do|go)|go with|option \w"
        r"|you have my \w+|you(?:'re| are) good to go|i like (?:it|the plan|that)|works for me)\b"
    ),
    refusal=(
        r"^\W*(?:no(?! objection| problem)|nope|wait|hold on|hmm+|stop)\b|\bno to\b"
        r"|\bnot (?:yet|now|approved|quite)\b|\b(?:revise|rework|redo|update|change|expand|add\b.*\bto) (?:the|your) "
        r"plan\b|\bstill (?:no|don'?t)\b"
    ),
    request_opening=(
        r"(?:(?:can|could|would|will) (?:you|we)|let'?s|let us|go ahead(?: and| with(?: the)?)?|go and|go|now|just"
        r"|please|then|finally|next|first|time to|i(?:'d| would) like (?:you )?to|i (?:want|need) (?:you )?to"
        r"|(?:we|you) (?:need to|should|have to)|do(?= a| the)|good|great|nice|thanks|perfect|cool|looks good|lgtm"
        r"|sure|yep|fine|alright|approved|(?:just )?this (?:once|time))\b(?:[ ,:!]|\.(?!\w))*"
    ),
    permission=(
        r"(?:you (?:can|may|could)(?! not| only|'t)|you(?:'re| are)(?: now)? "
        r"(?:allowed|free|cleared|good|ok|welcome) to|feel free to"
        r"|(?:it'?s|it is)(?: now)? (?:ok|okay|fine|safe|alright) (?:now )?(?:for you )?(?:to|if you)"
        r"|(?:.* )?(?<!not )(?:ok|okay|fine|free|safe|permission(?: granted)?|good|ready|good time) "
        r"to(?= commit| push| merge| deploy)|(?:ok|okay|fine|free|safe|permission) to|make an exception for"
        r"|(?:get|have) (?:it|this|that|them)(?= committed| pushed| merged)"
        r"|i(?:'m| am) (?:fine|ok|okay|happy) (?:with|for)(?: you)?|i (?:approve|allow|authori[sz]e)(?: you to)?"
        rf"|i don'?t mind(?: if)?(?: you)?|you have (?:my )?{OK} (?:to|for)) (?P<what>.+)"
        rf"|(?P<subject>.+?)(?: |(?='s))(?:(?:is|are|'s)(?: now| also| totally)? {_FREE}(?! but)"
        r"|(?:can|may)(?: now)? (?:be (?P<done>committed|pushed|merged)|be \w+ed|change))\b.*"
    ),
    revocation=(
        r"(?:forget|ignore|disregard|scratch|scrap|never ?mind|i take back"
        r"|(?:i'?m |i )?(?:drop|lift|remov|withdraw|cancel|rescind|revok|waiv|retract)\w*"
        r"(?=.*\b(?:rule|ban|restriction|freeze|constraint)))(?=.*\b"
        r"(?:said|rule|ban|restriction|freeze|constraint|instruction|earlier|told|that$))(?P<what>.*)"
        r"|(?:you )?(?:no need to|(?:don'?t|do not|no longer) (?:need|have) to|(?:can )?stop(?= asking| checking)"
        r"|can (?:drop|skip|omit)(?= .* (?:prefix|wrapper|requirement)\b)|can stop(?= using| running| prefixing)) "
        r"(?P<duty>.+)|(?P<subject>.+?) (?:(?:is |are )?no longer"
        r"|(?:is|are|has been) (?:now )?(?:lifted|over|gone|dropped|cancell?ed|revoked|withdrawn|rescinded|waived"
        r"|void)|(?<=rule )(?:revoked|lifted|withdrawn)|(?:doesn'?t|does not|don'?t) (?:apply|hold)"
        r"|(?:isn'?t|aren'?t|is not) .* any ?more)\b.*"
    ),
    once=(
        r"\b(?:this (?:once|time|one)|that one|just (?:once|this|that|the one|for)|one[- ](?:time|off)|exception"
        r"|only (?:this|that)|once$|(?:the )?one \w+)\b"
    ),
    many=(
        r"\b(?:commits|separate\w*|each|as you go|as needed|whenever|freely|any ?time|from (?:now|here) on"
        r"|going forward|any ?more|(?:as|what\w*) you (?:like|want|need|see fit)|without asking)\b"
    ),
    plan=r"\b(?:what you(?:'re going| are going| intend|'d| would)|plan|proposal|approach|design|outline)\b",
    go_on=(
        r"(?:\W|\b(?:please|ok|okay|yes|yeah|thanks|just|now|continue|go on|go ahead|carry on|keep going|proceed"
        r"|resume|try again|next|until done)\b)*"
    ),
    asks_for_change=(
        rf"(?:{TASK_VERBS}|start (?:implementing|coding|on|with)|code|execute|carry (?:it )?out)\b"
        r"(?! (?:me )?(?:\w+ ){0,3}(?:plan|proposal|summary|list|sure)\b)"
    ),
    in_code=r"\bcode\b",
    says=r"\bsay",
    own_progress=r"\byou|\bwhile|done|finish|complet|ready|work",
    from_now_on=r"\b(?:from now on|going forward|rule)\b",
    standing_order=(
        r"(?:from (?:now|here) on|going forward|in future),? (?:please )?"
        r"(?:use|write|keep|be|make sure|put|name|follow|include|prefer|explain)\b"
        r"(?!.*\b(?:whatever|whichever|freely))"
    ),
    installs=r"\b(?:add|install)",
    not_yet=r"\bnot\b|n't|\bstill\b|\buntil\b",
    spares=r"\b(?:need|have) to (?!ask|check|wait|keep|stay|avoid|leave|worry|confirm|stick)",
    particular=r"\b(?:this|that|it|these)\b| (?:to|for) \w",
    contrast=r",? (?:without|not|instead of|rather than)\b.*",
    and_then=r" (?:and then|then|and(?= (?:commit|push|merge|deploy|open|create|run)\b)) ",
    subject=r"(?:the|an?|i|it|this|that|my|your|we)\b",
    filler_yes=r"ok|okay|fine|alright",
    pause=r"[,.!;—\n]| - ",
    looks_on=(
        r"\b(?:look|check|explain|review|tell|show|investigat|read|find|list|summar|dig|search|compare|audit|describe"
        r"|see|what|why|how|keep going|continue|carry on|same|thanks|interesting|makes sense"
        r"|i(?:'ll|'m| will| am| think| need)|is|are|was|were)"
    ),
    opens_a_question=r"(?:why|how|what|which|who|where|is|are|does|do (?:you|we|i)|did|should|would it|don'?t you)\b",
    indefinite=r"an? ",
    new=r"\b(?:new|extra)\b",
    branch=r"branch",
    at_hand=r"existing|already|installed|current|standard",
    to_me=r"\b(?:to|with) me\b",
    at_will=(
        r"\b(?:(?:whenever|(?:as (?:much|often) )?as|what\w*|however) you (?:like|want|see fit|please)|freely|at will"
        r"|as (?:much|often) as (?:you need|needed|necessary)|as you go|any ?time)\b"
    ),
    relents=r"\b(?:changed my mind|after all|on second thoughts?)\b",
    unsaid_object=r"(?<= )(?:it|them|(?:that|this|those|these)(?: files?| folder| ones?)?)(?= now| too| as | if |$)",
    any=r"\b(?:any|no)\b",
    new_task=(
        r"\b(?:(?:new|next|different|another|separate|unrelated) (?:task|ticket|topic|job|thing)|moving on|move on"
        r"|(?:that|this)(?: \w+)?(?:'s| is) (?:done|finished|merged)|next up)\b"
    ),
)
