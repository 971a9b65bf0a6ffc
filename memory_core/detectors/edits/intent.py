"""Why an undo may be deliberate, though the edit's record has left the window."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from string import digits

from memory_core.detectors.edits import language
from memory_core.detectors.edits.mentions import Subject
from memory_core.detectors.edits.model import Edit, Spot, Undo
from memory_core.detectors.edits.swaps import Run
from memory_core.detectors.requests import Said

_MARKED = re.compile(
    r"(?<![a-z])(?:debug(?:ger|ging)?|dbg|i?pdb|pry|byebug|breakpoint|temporar\w+|xxx"
    r"|remove (?:me|this|later))(?![a-z])"
    r"|(?:#|//|--|/\*) ?(?:te?mp|hack)\b|\.only\b|\bset -x\b|调试|临时"
    r"|binding\.irb|set_trace|code\.interact|IO\.inspect|spew\.Dump|\bLog\.[dv]\(|^(?:dd|dump|ic)\("
    r"|Timber\.[dv]\(|^assert (?:false|0)\b|cProfile|tracemalloc|\bexplain analy[sz]e\b"
    r"""|["'](?:(?:>>>|!!!|@@@) ?\w|(?:got |reached )?here ?[\d%{"])|dump\(.{0,60}["']/tmp/""",
    re.IGNORECASE,
)
# A line that is written in order to be taken out once the work is done.
_SCAFFOLDING = re.compile(
    r"(?:#|//|--|/\*|<!--) ?(?:TODO|FIXME|WIP)\b|raise NotImplemented|(?:todo|unimplemented)!"
    r"|@(?:pytest\.mark\.|unittest\.)(?:skip|xfail)\b|@(?:Disabled|Ignore)\b|(?:it|test|describe)\.skip\b|t\.Skip\("
)
_PRINT = re.compile(
    r"\b(?:p?print|e?println|printf|fprintf|var_dump|print_r|puts|printStackTrace|print_exc|NSLog)\b|console\.\w+\("
    r"|std::c(?:out|err)|\bfmt\.F?[pP]rint|\bt\.Logf?\(|std(?:err|out)\.write|Console\.Write|\.trace\("
    r"|^(?:echo|pp?) |^alert\(|perf_counter|time\.time\(",
)
_LOUDER = re.compile(
    r"(?:debug|trace|verbose|echo|show.sql)\w{0,20}\W{1,4}(?:true|1|on|yes)\b|\b(?:debug|trace|verbose)\b(?!\W{0,2}[=:])",
    re.IGNORECASE,
)
_IMPORT = re.compile(r"""(?:import|use|using|require|#include) |from \S+ import |.*= require\(|(?:\w+ )?"[\w./-]+"$""")
_IMPORT_WORDS = frozenset({"import", "use", "using", "require", "include", "from", "as", "const", "type", "static"})
_DEFINITION = re.compile(
    r"(?:(?:export|async|pub|private|static|public|protected) )*"
    r"(?:(?:def|function|func|fn|class|const|type) (?:\([^)]{0,80}\) )?(\w+)|[\w<>\[\]]+ (\w+)\(.*\{$)"
)
# A constant, a variable or a dependency, on a line of its own.
_DECLARATION = re.compile(r"""(?:let |var |val )?"?([A-Za-z_][\w-]{2,})(?:$| ?[:<>~=]?=|": ?"[\^~]?\d)""")
_COMMENT_MARK = re.compile(r"^(?:#|//|--) ?")
_LOG = re.compile(r"\b_?(?:log|logger|logging)\.\w+\(|\bs?log\(", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^ {0,8}\d{1,2}[.)] ", re.MULTILINE)
_EVERYDAY_NUMBERS = {"0", "1", "2"}
_MAX_PROBE_LINES = 25
_SHORT_REQUEST_CHARS = 400
_MAX_APPROVAL_CHARS = 30
# A request that does not name the code explains only an undo that comes this soon after it.
_ANSWER_TURNS = 6
# Fewer shared words than this are chance, unless they are one in this many of a request's words.
_TELLING_WORDS = 3
_SHORT_EDIT_WORDS = 25
# A line that grew by no more than this had a value changed, and nothing added.
_VALUE_CHARS = 4

# Whether a name is still used in the code, as far as that is known.
IsUsed = Callable[[str], bool]


def is_debugging(spot: Spot) -> bool:
    if spot.was and spot.made:
        if _COMMENT_MARK.sub("", spot.made) == spot.was and language.INVESTIGATING.search(spot.edit.purpose):
            return True
        return any(len(cue.findall(spot.made)) > len(cue.findall(spot.was)) for cue in (_LOUDER, _MARKED, _PRINT))
    lines, purpose = spot.run.added, spot.edit.purpose
    if any(map(_MARKED.search, lines if len(lines) <= _MAX_PROBE_LINES else lines[:1])):
        return True
    # What is printed or logged in a search for a fault is a probe; what was asked for is a feature.
    if language.INVESTIGATING.search(purpose):
        probes = sum(bool(_PRINT.search(line) or _LOG.search(line)) for line in lines)
    else:
        probes = 0 if language.OUTPUT.search(purpose) else sum(bool(_PRINT.search(line)) for line in lines)
    return 2 * probes >= len(lines) > 0


def is_scaffolding(spot: Spot) -> bool:
    return _SCAFFOLDING.match(spot.made) is not None and not _SCAFFOLDING.match(spot.was)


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
    if not name and len(run.added) == 1 and (declaration := _DECLARATION.match(run.added[0])):
        name = declaration[1]
    return "" if name.lower().startswith("test") else name


def was_requested(undo: Undo, requests: Sequence[Said], turn: int, only_undoes: bool, others: Sequence[Edit]) -> bool:
    """Whether something that the user said after the edit asks for the undo at `turn`, or leads to it.

    `only_undoes` is false where the call also does other work, which a request may be about instead.
    So may `others`, the latest edits in view.
    """
    subject = Subject.of(undo.edit.path, undo.spots)
    if any(_is_about(request.text, subject, only_undoes) for request in requests):
        return True
    # A "yes" or a "go on" leaves the request before it in force.
    current = next((r for r in reversed(requests) if len(r.text) > _MAX_APPROVAL_CHARS), None)
    recent = requests[requests.index(current) :] if current else requests
    standing = [request for request in recent if _names_no_other_file(request.text, subject)]
    if any(language.asks(language.UNDO, request.text) for request in standing):
        return True
    is_prompt = bool(recent) and turn - recent[-1].turn <= _ANSWER_TURNS
    return is_prompt and any(
        _changes_course(request.text, undo) and not _is_about_other_work(request, undo, subject, others)
        for request in standing
    )


def is_owned_up(reply: str) -> bool:
    """Whether the agent says that it is taking back work of its own, in one sentence or two in a row."""
    cues = (language.UNDO, language.TURN, language.REMOVAL)
    sentences = filter(str.strip, language.SENTENCE_END.split(reply))
    passages = map(". ".join, pairwise(["", *sentences]))
    return any(language.OWN_WORK.search(text) and any(cue.search(text) for cue in cues) for text in passages)


def _is_about(request: str, subject: Subject, only_undoes: bool) -> bool:
    # Pasted output holds every digit.
    everyday = set(digits) if len(request) > _SHORT_REQUEST_CHARS else _EVERYDAY_NUMBERS
    for sentence in language.SENTENCE_END.split(_LIST_NUMBER.sub("", request)):
        names, words = language.names([sentence]), language.words([sentence])
        in_file = subject.file_name in sentence.lower() or subject.file_stem in names
        topic = {word for word in subject.topic & words if not word.isdigit()}
        if (subject.old_numbers & names) - (set() if topic else everyday):
            return True
        if not (in_file or topic or any(len(name) > 1 for name in subject.changed & names)):
            continue
        if any(language.asks(cues, sentence) for cues in (language.UNDO, language.TURN, language.REMOVAL)):
            return True
        is_keeping = language.UNDO.search(sentence) or re.search(
            r"(?i)\b(?:keep|good|great|thanks)\b|保留|很好", sentence
        )
        if not is_keeping and not language.ADDITION.search(sentence) and (topic or not in_file or only_undoes):
            return True
    return False


def _names_no_other_file(request: str, subject: Subject) -> bool:
    files = {name.lower() for name in language.FILE_NAME.findall(request)}
    stems = {name.lower() for name in language.BARE_FILE_NAME.findall(request)}
    return not (files or stems) or subject.file_name in files or subject.file_stem in stems


def _is_about_other_work(request: Said, undo: Undo, subject: Subject, others: Sequence[Edit]) -> bool:
    """Whether the request shares more words with earlier edits to other files than with the undone one.

    Edits that came after the request do not count: the undo may be part of the same answer.
    """
    said = {word for word in language.words([request.text]) if not word[0].isdigit()}
    rivals = (Subject.of(e.path, e.spots) for e in others if e.path != undo.edit.path and e.fact.turn < request.turn)
    theirs = said & {word for rival in rivals for word in _telling_words(rival)}
    its_code = subject.topic | subject.surroundings | subject.constructs | language.words([subject.file_name])
    its_purpose = language.words([undo.edit.purpose]) - theirs
    lead = len(theirs - its_code) - len(said & (its_code | its_purpose))
    return lead > 0 and lead >= min(_TELLING_WORDS, len(said) / _TELLING_WORDS)


def _telling_words(subject: Subject) -> set[str]:
    """A long edit shares words with any request, so only its file's name speaks for it."""
    name = language.words([subject.file_name])
    return name | subject.topic if len(subject.topic) <= _SHORT_EDIT_WORDS else name


def _changes_course(request: str, undo: Undo) -> bool:
    """A request that names neither the file nor its code can still be about the work in hand."""
    if len(request) > _SHORT_REQUEST_CHARS and not language.words([undo.edit.purpose]) & language.words([request]):
        return False
    removes = undo.by_git or any(len(spot.was) < len(spot.made) - _VALUE_CHARS for spot in undo.spots)
    if removes and language.asks(language.REMOVAL, request):
        return True
    stated = language.without_questions(request)
    if language.asks(language.TURN, stated):
        return True
    # Verdicts and complaints come in too many words to list, so whatever is not plainly other work counts as one.
    other_work = (language.MOVING_ON, language.ADDITION, language.ERRAND, language.REMOVAL)
    return bool(stated.strip()) and not any(cues.search(request) for cues in other_work)
