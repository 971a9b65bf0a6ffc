"""Turns of phrase that span two clauses, so they are reworded before a sentence is split."""

from memory_core.rules.language.grammar import Rewording

REWORDINGS = (
    Rewording(
        "You can edit src/ but not tests/.",
        r"((?:you may|you can|feel free to) (edit|change|modify|touch|run|use|delete) [^;,]{1,120}?,? but) not "
        r"(?=the |any|\S+\W*$|\S{0,80}[/.]\w|git )(?!(?:push|commit|merge|deploy|delete|yet|now|too|here)\b)",
        r"\1 do not \2 ",
    ),
    Rewording(
        "Only run terraform plan, never apply.",
        r"(terraform|tofu) plan(?: only)?,? (?:but )?(?:never|not|don'?t|do not) (?=(?:apply|destroy)\W*$)",
        r"\1 plan; never run \1 ",
    ),
    Rewording(
        "源码可以改，测试不行。",
        r"(可以(改|动|用|删)[^，,]{0,20}[，,])(?:但是?)?([^，,]{1,30})不(?:行|可以)(?=\W*$)",
        r"\1不要\2\3",
    ),
    Rewording("除非我明确要求，否则不要提交。", r"(除非[^，,]{1,40})[，,] ?(?:否则|不然)(?:一律|都|就|请)?", r"\1，"),
)
