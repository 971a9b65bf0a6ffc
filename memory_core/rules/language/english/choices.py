"""Rules that choose a place, a tool or a way, and standing duties."""

from memory_core.rules.language.english.phrases import INSIDE, MESSAGES, MUST, TASK_VERBS, USE, WE, WORK
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act

CHOICES = (
    Frame(
        Shape.ONLY,
        "Touch nothing but utils.py",
        r"(?:edit|change|touch|modify) nothing (?:but|outside(?: of)?|except) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "Fix the code, not the tests.",
        r"(?:fix|change|edit) (?:the )?(?:code|source|implementation|bug)\b.*?,? (?:not|never|instead of|rather than) "
        r"(?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.NO_DEPENDENCIES,
        "Stick to the existing dependencies.",
        r"(?:stick (?:to|with)|(?:only )?use(?: only)?|work with) (?:the )?(?:existing|current|installed) "
        r"(?:dep|lib|packages).*",
    ),
    Frame(
        Shape.ONLY,
        "Work only within the services/billing directory.",
        r"(?:(?:you (?:can|may|should|must) )?(?:only (?:work|operate)"
        rf"|(?:work|operate) (?:only|exclusively|strictly|solely)) {INSIDE}|only (?:the )?files {INSIDE}) "
        r"(?P<what>.+?)(?: (?:may|can|should) be \w+)?",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        "Only README.md may be edited.",
        r"only (?P<what>.+?) (?:may|can|should) (?:be (?:edited|changed|touched|modified)|change)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        "You're only allowed to modify files under src/.",
        r"(?:you (?:can|may|should|must) |you(?:'re| are) )?only "
        r"(?:allowed to )?(?!the |\w+s |\w+ed |.* (?:is|are) )(?P<what>.+)",
    ),
    Frame(
        Shape.ONLY,
        "Edit only README.md.",
        r"(?:you (?:can|may) )?(?P<what>(?:edit|change|touch|modify|work|write|make)\b.*(?<!-)\bonly\b.*)",
    ),
    Frame(
        Shape.ONLY,
        "Please restrict yourself to the cli/ folder.",
        rf"(?:keep|limit|restrict|confine|scope|contain) (?:\w+ ){{0,3}}?{WORK} (?:\w+ )?{INSIDE} (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        "Stay inside packages/ui.",
        rf"(?:stay|remain|keep|stick) (?:\w+ly )?{INSIDE} (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.ONLY,
        "Your changes should be limited to docs/.",
        rf"(?:\w+ ){{0,2}}?{WORK} (?:{MUST} (?:stay|be|go|remain|live|happen)|stays?|go(?:es)?|belongs?|is|are)"
        rf"(?: limited| confined| restricted| contained| made| kept| only)? {INSIDE} (?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.ONLY,
        "main.go is the only file you may edit.",
        r"(?P<what>.+?) (?:is|are) the only (?:\w+ ){1,2}you(?:'re| are)? "
        r"(?:\w+ ){0,2}(?:edit|change|touch|modify|work in|write to|make changes)",
        Act.CHANGE,
    ),
    Frame(
        Shape.ONLY,
        "The only file you can touch is main.go.",
        r"the only (?:\w+ ){1,2}you(?:'re| are)? (?:\w+ ){1,2}(?:edit|change|touch|modify) (?:is|are) (?P<what>.+)",
        Act.CHANGE,
    ),
    Frame(
        Shape.MESSAGE,
        "Prefix commit messages with [PAY-142].",
        rf"(?:always )?(?:start|begin|prefix|end|tag) {MESSAGES} with (?P<means>.+)",
    ),
    Frame(
        Shape.MESSAGE,
        "Every commit message must start with [PAY-142].",
        rf"{MESSAGES} (?:{MUST} |(?=\w+ with|need|follow|always))(?:always )?"
        r"(?:(?:start|begin|end|be prefixed)s? with|(?:include|contain|follow|use|have|reference|need|mention)s?) "
        r"(?P<means>.+)",
    ),
    Frame(
        Shape.MESSAGE,
        "Include PAY-142 in every commit message.",
        rf"(?:always )?(?:include|put|add|use|mention) (?P<means>.+?) (?:in|to|on|for|at the \w+ of) {MESSAGES}",
    ),
    Frame(Shape.MESSAGE, "Sign off every commit with -s.", rf"(?:always )?(?P<means>sign[- ]off)(?: on)? {MESSAGES}.*"),
    Frame(
        Shape.MESSAGE, "We use conventional commits.", rf"{WE}(?:use|follow) (?P<means>(?:the )?conventional commit.*)"
    ),
    Frame(
        Shape.MEANS,
        "Always run pytest with -x.",
        r"(?:always |only )?(?P<what>(?:run|execute|invoke|call|launch|prefix|wrap|commit|install) .*?)(?:only )?"
        r"(?:through|via|with|using|inside(?: of)?|in|under|from|as) "
        r"(?P<means>.+?)(?:,? (?:not|never|instead of|rather than) .+)?",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        "Every shell command needs to be prefixed with `rtk`.",
        rf"(?P<what>.+?) (?:{MUST} )?(?:always |only )?(?:be (?:run|prefixed|executed)|run|go(?:es)?|start|begin) "
        r"(?:through|via|with|using|inside|in|under) (?P<means>.+)",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        "Every kubectl command needs `--context staging`.",
        r"(?P<what>(?:every|each|all|any) .+?) (?:needs?|requires?|gets?|takes?"
        rf"|{MUST} (?:have|include|use|carry|pass|get)) (?P<means>.+)",
    ),
    Frame(
        Shape.INSTEAD,
        "Use logging instead of print.",
        rf"{WE}{USE} (?P<good>.+?),? \(?(?:and |but )?(?:not|never|instead of|rather than|over|in place of"
        r"|as opposed to) (?:with |using |via )?(?P<bad>.+)",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        "Always pass --dry-run to rsync.",
        r"(?:always |only )?(?:use|pass|add|put|stick|append|include) (?P<means>.+?) (?:for|to|with|on|in front of) "
        r"(?P<what>.+)",
        weak=True,
    ),
    Frame(
        Shape.INSTEAD,
        "pnpm, not npm.",
        r"(?P<good>\S+)(?: only| here| please)?,? (?:not|never|instead of|over) (?P<bad>\S+(?: or \S+)?)(?: please)?",
        needs_object=True,
        weak=True,
    ),
    Frame(Shape.CHOICE, "this repo uses yarn", rf"{WE}{USE} (?:only )?(?P<good>.+)", weak=True),
    Frame(
        Shape.CHOICE,
        "This is a pnpm repo.",
        r"(?:this is an? )?(?P<good>\S+)[ -](?:only|repo|project|workspace|monorepo)(?: \w+){0,3}",
        weak=True,
    ),
    Frame(
        Shape.STEP,
        "Always activate the virtualenv first.",
        r"(?:always )?(?P<step>(?:activate|source|back up|backup|make a backup|work in)\b.*|run \S+ first)",
        weak=True,
    ),
)

DUTIES = (
    Frame(
        Shape.DUTY,
        "Always explain your reasoning.",
        r"(?:you (?:must |should )?)?always (?!\w+(?:[^s]s|ed|ing)\b|the |a |been |get )(?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        "Update the changelog after every fix.",
        rf"(?P<what>(?:{TASK_VERBS}|run|tell|ask|check|log|note|commit|include)\b(?!.* (?:that|which) ).+ "
        r"(?:whenever you|every time you|each time you|any time you|after (?:every|each)|before (?:every|each|any)) "
        r".+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        "Regenerate the client if you change the spec.",
        rf"(?P<what>(?:{TASK_VERBS}|run|tell|let|also|regenerate|document|note)\b.* (?:if|when|whenever) you "
        r"(?:ever )?(?:touch|change|add|edit|modify|create|rename|remove) .+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        "Write tests for every change.",
        r"(?P<what>(?:write|add|update|include|be|use|keep|run|give|explain|cite)\b.* (?:for|with|in|on) "
        r"(?:every|each|all(?: of)? your) (?:change|commit|repl|answer|response|edit|fix|pr\b|new )\w*)",
    ),
    Frame(
        Shape.DUTY,
        "Variable names must be snake_case.",
        rf"(?P<what>(?:all )?(?:variable|function|class|method|branch|test) names {MUST} .+)",
    ),
    Frame(
        Shape.DUTY,
        "Keep commits small.",
        r"keep (?!(?:it|this|that|things) )(?P<what>.+ (?:small|short|minimal|focused|atomic|brief|concise|green"
        r"|passing|in sync|up to date|under \d+.*))",
    ),
    Frame(
        Shape.DUTY,
        "The public API must remain backwards compatible.",
        rf"(?:keep|stay|remain|maintain|(?:\w+ ){{1,3}}{MUST} (?:stay|remain|keep)) (?P<what>.*compatib.*)",
    ),
    Frame(
        Shape.DUTY,
        "Every new function needs a docstring.",
        rf"(?P<what>(?:every|each|all|any)(?: new| public)+ \w+ (?:{MUST}|needs?|gets?) .+|{MESSAGES} {MUST} .+)",
    ),
    Frame(
        Shape.DUTY,
        "Follow the existing code style.",
        r"(?:follow|stick to|adhere to|match) (?P<what>.*\b(?:style|conventions?|pep ?8|guidelines)\b.*)",
        weak=True,
    ),
)
