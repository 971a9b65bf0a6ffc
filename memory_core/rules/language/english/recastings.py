"""Formal and passive sentences, recast as orders.

Specifications are written in the same way, so a recast clause counts only if it is about something that Lapse knows.
"""

import re
from collections.abc import Callable

from memory_core.rules.language.english.phrases import BANNED, MUST, MUST_NOT, NO_STORY
from memory_core.rules.language.grammar import Rewording

_REGULAR = (
    "access add alter amend avoid call change create delete deploy disable edit execute generate implement import "
    "install introduce invoke merge move open preserve push rebase remove rename replace restructure retain touch "
    "update upgrade use"
)
# Each participle, with its verb.
_VERBS = {f"{verb.removesuffix('e')}ed": verb for verb in _REGULAR.split()} | {
    "committed": "commit",
    "dropped": "drop",
    "kept": "preserve",
    "made": "make",
    "maintained": "preserve",
    "modified": "modify",
    "read": "read",
    "run": "run",
    "skipped": "skip",
    "written": "write",
}
_MAY = rf"(?:{MUST}|may|can|will)"
_DONE = rf"(?:ever |always )?(?:be|get) (?P<done>{'|'.join(_VERBS)})\b(?: as[- ]is| at all costs| anywhere)?"
_THE_WORK = r"(?:the|this|your|any) (?:solution|fix|change|patch|implementation|work|pr|diff|refactor\w*)s?"


def _active(order: str) -> Callable[[re.Match[str]], str]:
    return lambda passive: order.format(verb=_VERBS[passive["done"].lower()], what=passive["what"])


RECASTINGS = (
    Rewording(
        "Agents do not push.",
        r"^(?:(?:ai |coding )?agents|(?:the )?(?:ai )?(?:assistant|agent|ai|claude|codex)) "
        rf"(?:do not|never|refrains? from|avoids?|will not|{MUST_NOT}|(?:is|are) not (?:allowed|permitted) to) ",
        "refrain from ",
    ),
    Rewording("Neither commit nor push.", r"^neither (.+) nor ", r"no \1 or "),
    Rewording("None of the migrations may be touched.", r"^none of (?:the |our |my )?", "no "),
    Rewording("Nothing may be installed.", rf"^nothing (?:new |else )?(?={_MAY} )", "no anything "),
    Rewording("Commit nothing.", r"^(commit|push|install|delete|deploy) nothing\b", r"do not \1 anything"),
    Rewording(
        "No changes to the schema are permitted.",
        r"^no (.+?) (?:(?:is|are) (?:allowed|permitted|acceptable|wanted)|will be (?:accepted|tolerated))\b",
        r"refrain from \1",
    ),
    Rewording(
        "Under no condition may the schema be altered.",
        rf"^(?:under|in|on|at) no \w+ (?:{_MAY}|is|are) (?P<what>.+?) (?:to )?{_DONE}",
        _active("do not {verb} {what}"),
    ),
    Rewording("No commit is to be made.", rf"^no (?P<what>.+?) {_MAY} {_DONE}", _active("do not {verb} {what}")),
    Rewording(
        "secrets/ must not be read.",
        rf"^{NO_STORY}(?P<what>.+?) (?:{MUST_NOT}|(?:is|are) not allowed to) {_DONE}",
        _active("do not {verb} {what}"),
    ),
    Rewording(
        "Only existing libraries may be used.", rf"^only (?P<what>.+?) {_MAY} {_DONE}", _active("only {verb} {what}")
    ),
    Rewording(
        "Commits may only be made with my approval.",
        rf"^(?P<what>.+?) {_MAY} only {_DONE}",
        _active("only {verb} {what}"),
    ),
    Rewording(
        "Tests are to be run with vitest and not with jest.",
        rf"^{NO_STORY}(?P<what>.+?) {MUST} {_DONE}",
        _active("{verb} {what}"),
    ),
    Rewording(
        "Run the tests using vitest rather than jest.",
        r"^(?:run|install|build|test|lint|format|search|fetch|manage) (?:\w+ ){0,3}(?:with|using|via|through) "
        r"(?=.+ (?:not|never|instead of|rather than) )",
        "use ",
    ),
    Rewording("Schema changes must be avoided.", r"^avoid ", "refrain from "),
    Rewording(
        "The solution must not involve a migration.",
        rf"^{_THE_WORK} (?:{MUST_NOT}|can ?not|can'?t) (?:(?:involve|require|need|entail|depend on|rely on) )?",
        "refrain from ",
    ),
    Rewording("Your change must leave the schema intact.", rf"^{_THE_WORK} {MUST} (?=leave|keep|preserve|stay)", ""),
    Rewording(
        "Any solution that changes the schema is unacceptable.",
        rf"^(?:{_THE_WORK}|anything) (?:that|which) (\w+?)(?:es|s) (.+) (?:is {BANNED}|will be rejected)$",
        r"refrain from \1ing \2",
    ),
    Rewording(
        "Solve it without a new migration.",
        rf"^{NO_STORY}(?:\w+ (?:all )?(?:it|this|that)(?: \w+)? (?:without|with no)"
        r"|(?!the |this |that )\w+ .* (?:without|with no)"
        r"(?= an? new | (?:\w+ ){0,2}(?:changes?|modifications?)\b)) ",
        "refrain from ",
    ),
    Rewording(
        "We won't be changing the schema.", r"^(?:we|you) (?:won'?t|will not|shall not) be (?=\w+ing )", "avoid "
    ),
    Rewording(
        "Implementation must wait until I sign off.",
        rf"^(.+?) (?:{MUST}|can|will have to) wait (?=(?:until|till) (?:i|we|the user)\b)",
        r"refrain from \1 ",
    ),
    Rewording(
        "Maintain the existing function signatures.",
        r"^(?:maintain|keep|respect|honou?r) (?=(?:\w+ ){0,3}(?:signatures?|schema|public api)(?: of \S+)?$)",
        "preserve ",
    ),
    Rewording(
        "Every commit must be preceded by `make lint`.",
        rf"^(.+) {MUST} be preceded by (.+)",
        r"always run \2 before \1",
    ),
    Rewording(
        "Do not commit unless `make lint` has been run.",
        r" (?:unless|until) (.+?) (?:has|have) (?:been )?run$",
        r" without running \1",
    ),
)
