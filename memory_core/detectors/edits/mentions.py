"""Whether a summary names an edit's change, or only its file or the task."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memory_core.detectors.edits import language
from memory_core.detectors.edits.model import Edit, Spot

_MAX_SUMMARY_CHARS = 100_000
_MAX_SPOTS = 40
# A line of code that is this long is not quoted by chance.
_QUOTED_CHARS = 24
# A file's name speaks for this many sentences after it, as a heading does.
_HEADING_REACH = 6
_MAX_ENTRY_CHARS = 300
_NEW_VALUE = re.compile(r"(?:\b(?:to|now(?: \w+)?)|[=>→为到成至])[ `*]{0,3}\d", re.IGNORECASE)
_PATH = r"[\w./-]+\.[A-Za-z]{1,5}"
_ENTRY = re.compile(
    rf"\W{{0,6}}(?P<first>{_PATH})[`*]*(?:[:：]| [-—–] )(?P<after>.+)|(?P<before>.+)[(（]`?(?P<last>{_PATH})`?[)）]"
)


class Subject(NamedTuple):
    """The words by which prose could speak of a change."""

    file_name: str
    # The file's name without its ending, as one identifier.
    file_stem: str
    # Identifiers and numbers that only one side of the change has.
    changed: set[str]
    # The words of the changed lines that the file's name lacks, and of the lines just above them.
    topic: set[str]
    surroundings: set[str]
    # What sort of code was added or removed.
    constructs: set[str]
    # The numbers that the change replaced.
    old_numbers: set[str]

    @classmethod
    def of(cls, path: str, spots: Sequence[Spot]) -> "Subject":
        spots = spots[:_MAX_SPOTS]
        was, made = [spot.was for spot in spots], [spot.made for spot in spots]
        name = posixpath.basename(path).lower()
        surroundings = language.words(line for spot in spots for line in spot.place.above[:1])
        changed = language.names(was) ^ language.names(made)
        topic = language.words(was + made) - language.words([name])
        constructs = language.constructs(spot.was + spot.made for spot in spots if not (spot.was and spot.made))
        old_numbers = {word for word in language.names(was) - language.names(made) if word[0].isdigit()}
        return cls(name, name.partition(".")[0] or name, changed, topic, surroundings, constructs, old_numbers)


_Key = tuple[str, frozenset[str], bool]


@dataclass(frozen=True, eq=False)
class _Sentence:
    text: str
    names: set[str]
    words: set[str]
    # The files that it names, or that a heading just above it does.
    files: frozenset[str]
    under_a_list_of_changes: bool

    @classmethod
    def of(cls, text: str, files: frozenset[str], listing: bool) -> "_Sentence":
        return cls(text, language.names([text]), language.words([text]), files, listing)

    @cached_property
    def tells_a_change(self) -> bool:
        if language.UNDO.search(self.text):
            return True
        change, intention = language.CHANGED.search(self.text), language.NOT_DONE.search(self.text)
        return change is not None and (intention is None or intention.start() > change.start())

    @cached_property
    def described_file(self) -> str:
        """The file of an entry in a list of changes, such as `net.py: backoff` or `Added backoff (net.py)`."""
        entry = _ENTRY.fullmatch(self.text[:_MAX_ENTRY_CHARS])
        if not entry or not self.tells_of_work:
            return ""
        description = language.TOUCHED.sub("", entry["after"] or entry["before"] or "")
        path = entry["first"] or entry["last"]
        return posixpath.basename(path).lower() if len(language.words([description])) > 1 else ""

    @cached_property
    def tells_of_work(self) -> bool:
        is_done = self.under_a_list_of_changes or language.TOUCHED.search(self.text)
        return self.tells_a_change or (bool(is_done) and not language.NOT_DONE.search(self.text))


@dataclass(slots=True)
class _Check:
    subject: Subject
    # The words of the request that the edit served.
    purpose: set[str]
    # No other edit changed its file, so whatever is said to have changed there is this.
    is_alone: bool
    named_by: _Sentence | None = None

    @classmethod
    def of(cls, edit: Edit, is_alone: bool) -> "_Check":
        subject = Subject.of(edit.path, edit.spots)
        return cls(subject, language.words([edit.purpose]) - language.words([subject.file_name]), is_alone)

    def is_named_by(self, sentence: _Sentence) -> bool:
        is_described = self.is_alone and sentence.described_file == self.subject.file_name
        return is_described or _names(sentence, self.subject, self.purpose)


class SummaryReader:
    """Some agents rewrite their summary at every turn, so an edit is only held against sentences that are new to it."""

    def __init__(self) -> None:
        self._sentences: dict[_Key, _Sentence] = {}
        self._checks: dict[Edit, _Check] = {}

    def named_in(self, text: str, edits: Sequence[Edit]) -> list[Edit]:
        if not edits:
            return []
        text, known = text[:_MAX_SUMMARY_CHARS], self._sentences
        self._sentences = {key: known.get(key) or _Sentence.of(*key) for key in _split(text)}
        everything = list(self._sentences.values())
        new = [sentence for key, sentence in self._sentences.items() if key not in known]
        standing, plain = set(everything), " ".join(text.split())
        earlier, self._checks = self._checks, {}
        edits_to = Counter(edit.path for edit in edits)
        for edit in edits:
            check = self._checks[edit] = earlier.get(edit) or _Check.of(edit, edits_to[edit.path] == 1)
            if check.named_by not in standing:
                unread = new if edit in earlier and check.named_by is None else everything
                check.named_by = next(filter(check.is_named_by, unread), None)
        return [
            edit for edit, check in self._checks.items() if check.named_by or _is_quoted(edit, check.subject, plain)
        ]


def _split(text: str) -> Iterator[_Key]:
    files: frozenset[str] = frozenset()
    reach, listing = 0, False
    for sentence in filter(str.strip, language.SENTENCE_END.split(text)):
        if own := frozenset(name.lower() for name in language.FILE_NAME.findall(sentence)):
            files, reach = own, _HEADING_REACH
        elif sentence.rstrip(" *").endswith((":", "：")):
            listing = language.TOUCHED.search(sentence) is not None
        yield sentence, files if reach > 0 else frozenset(), listing
        reach -= 1


def _is_quoted(edit: Edit, subject: Subject, summary: str) -> bool:
    """Of an edit whose lines are unknown, the file's name is all that a summary could be held to."""
    if not edit.spots:
        return subject.file_name in summary.lower()
    return any(len(spot.made) >= _QUOTED_CHARS and spot.made in summary for spot in edit.spots[:_MAX_SPOTS])


def _names(sentence: _Sentence, subject: Subject, purpose: set[str]) -> bool:
    in_file = subject.file_name in sentence.files or subject.file_stem in sentence.names
    changed = subject.changed & sentence.names
    topic = subject.topic & sentence.words
    if not in_file and not _NEW_VALUE.search(sentence.text):
        # A lone digit is as likely to count steps, or to be part of a name.
        topic = {word for word in topic if len(word) > 1}
    if subject.constructs & sentence.words and purpose & sentence.words and sentence.tells_a_change:
        return True
    if not (in_file or changed or topic):
        return False
    if not in_file and any(name in sentence.text.lower() for name in sentence.files) and len(changed) < 2:
        return False
    place = (topic | (subject.surroundings & sentence.words)) - language.words(changed) - changed
    if changed and (in_file or place or len(changed) > 1):
        return sentence.tells_of_work or (in_file and not language.NOT_DONE.search(sentence.text))
    if in_file and subject.constructs & sentence.words:
        return sentence.tells_of_work
    is_about_it = topic or (in_file and (purpose | subject.surroundings) & sentence.words)
    return bool(is_about_it) and sentence.tells_a_change
