"""Why an undo may be deliberate, though the edit's record has left the window."""

import re
from collections.abc import Callable, Sequence

from memory_core.detectors.edits import language
from memory_core.detectors.edits.mentions import Subject
from memory_core.detectors.edits.model import Spot, Undo
from memory_core.detectors.edits.swaps import Run
from memory_core.detectors.requests import Said

_MARKED_TEMPORARY = re.compile(
    r"(?<![a-z])(?:debug(?:ger|ging)?|dbg|i?pdb|breakpoint|temporar\w+|xxx|remove (?:me|this|later))(?![a-z])"
    r"|(?:#|//|--|/\*) ?(?:te?mp|hack)\b|\.only\b|\bset -x\b|调试|临时",
    re.IGNORECASE,
)
_PROBE = re.compile(
    r"\b(?:p?print|e?println|printf|fprintf|var_dump|print_r|puts|printStackTrace|print_exc)\b|console\.\w+\("
    r"|std::c(?:out|err)|\bfmt\.F?[pP]rint|\bt\.Logf?\(|std(?:err|out)\.write|Console\.Write|\.trace\("
    r"|^(?:echo|pp?) |perf_counter|time\.time\(",
)
_LOUDER = re.compile(
    r"(?:debug|trace|verbose|echo)\w*\W{1,4}(?:true|1|on|yes)\b|\b(?:debug|trace|verbose)\b", re.IGNORECASE
)
_IMPORT = re.compile(r"""(?:import|use|using|require|#include) |from \S+ import |.*= require\(|(?:\w+ )?"[\w./-]+"$""")
_IMPORT_WORDS = frozenset({"import", "use", "using", "require", "include", "from", "as", "const", "type", "static"})
_DEFINITION = re.compile(
    r"(?:(?:export|async|pub|private|static|public|protected) )*"
    r"(?:(?:def|function|func|fn|class|const|type) (?:\([^)]{0,80}\) )?(\w+)|[\w<>\[\]]+ (\w+)\(.*\{$)"
)
_SHORT_REQUEST_CHARS = 400
_MAX_APPROVAL_CHARS = 30

# Whether a name is still used in the code, as far as that is known.
IsUsed = Callable[[str], bool]


def is_debugging(spot: Spot) -> bool:
    if spot.was and spot.made:
        was, made = (len(_LOUDER.findall(line)) for line in (spot.was, spot.made))
        is_switched_on = bool(re.search(r"(?i)debug|verbose", spot.was) and re.search(r"(?i)\b(?:true|1)\b", spot.made))
        is_marked = bool(_MARKED_TEMPORARY.search(spot.made)) and not _MARKED_TEMPORARY.search(spot.was)
        return (
            made > was or is_switched_on or is_marked or bool(_PROBE.search(spot.made) and not _PROBE.search(spot.was))
        )
    lines = spot.run.added
    probes = sum(_PROBE.search(line) is not None for line in lines)
    return bool(lines) and (2 * probes >= len(lines) or any(map(_MARKED_TEMPORARY.search, lines)))


def is_unused_import(spot: Spot, is_used: IsUsed) -> bool:
    if not _IMPORT.match(spot.made):
        return False
    was, made = (re.findall(r"\w+", line) for line in (spot.was, spot.made))
    if set(was) - set(made):
        return False
    listed = re.findall(r"(\w+)(?![\w./])", re.sub(r"^from \S+| from .*|= require.*", "", spot.made))
    return not any(map(is_used, set(listed) - set(was) - _IMPORT_WORDS))


def helper_in(run: Run) -> str:
    """The name that added lines define, unless it is a test, which nothing is meant to call."""
    definition = next(filter(None, map(_DEFINITION.match, run.added[:3])), None)
    name = (definition[1] or definition[2]) if definition else ""
    return "" if name.lower().startswith("test") else name


def was_requested(undo: Undo, requests: Sequence[Said], only_undoes: bool) -> bool:
    """Whether something that the user said after the edit asks for the undo, or leads to it.

    `only_undoes` is false where the call also does other work, which a request may be about instead.
    """
    subject = Subject.of(undo.edit.path, undo.spots)
    if any(_is_about(request.text, subject, only_undoes) for request in requests):
        return True
    # A "yes" or a "go on" leaves the request before it in force.
    current = next((r for r in reversed(requests) if len(r.text) > _MAX_APPROVAL_CHARS), None)
    recent = requests[requests.index(current) :] if current else requests
    return any(_changes_course(request.text, subject, undo.edit.purpose) for request in recent)


def _is_about(request: str, subject: Subject, only_undoes: bool) -> bool:
    for sentence in language.SENTENCE_END.split(request):
        names, words = language.names([sentence]), language.words([sentence])
        in_file = subject.file_name in sentence.lower() or subject.file_stem in names
        topic = {word for word in subject.topic & words if not word.isdigit()} - language.words([subject.file_name])
        if not (in_file or topic or any(len(name) > 1 for name in subject.changed & names)):
            continue
        if language.asks(language.UNDO, sentence) or language.asks(language.TURN, sentence):
            return True
        is_keeping = language.UNDO.search(sentence) or re.search(
            r"(?i)\b(?:keep|good|great|thanks)\b|保留|很好", sentence
        )
        if not is_keeping and not language.ADDITION.search(sentence) and (topic or not in_file or only_undoes):
            return True
    return False


def _changes_course(request: str, subject: Subject, purpose: str) -> bool:
    """A request that names neither the file nor its code can still be about the work in hand."""
    files = {name.lower() for name in language.FILE_NAME.findall(request)}
    if files and subject.file_name not in files:
        return False
    if language.asks(language.UNDO, request):
        return True
    if len(request) > _SHORT_REQUEST_CHARS and not language.words([purpose]) & language.words([request]):
        return False
    if language.asks(language.TURN, request):
        return True
    is_new_work = language.MOVING_ON.search(request) or language.ADDITION.search(request)
    statements = (part for part in re.findall(r"[^.!?。！？\n]+[?？]?", request) if not part.endswith(("?", "？")))
    return not is_new_work and any(map(language.STATEMENT.search, statements))
