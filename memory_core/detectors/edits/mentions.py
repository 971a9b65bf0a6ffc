"""Whether a summary names an edit's change, or only its file or the task."""

import posixpath
from collections.abc import Sequence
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

    @classmethod
    def of(cls, path: str, spots: Sequence[Spot]) -> "Subject":
        spots = spots[:_MAX_SPOTS]
        was, made = [spot.was for spot in spots], [spot.made for spot in spots]
        name = posixpath.basename(path).lower()
        surroundings = language.words(line for spot in spots for line in spot.place.above[:1])
        changed = language.names(was) ^ language.names(made)
        topic = language.words(was + made) - language.words([name])
        return cls(name, name.partition(".")[0] or name, changed, topic, surroundings)


@dataclass(frozen=True)
class _Sentence:
    text: str
    names: set[str]
    words: set[str]
    # The files that it names, or that a heading just above it does.
    files: set[str]
    under_a_list_of_changes: bool

    @cached_property
    def tells_a_change(self) -> bool:
        if language.UNDO.search(self.text):
            return True
        change, intention = language.CHANGED.search(self.text), language.NOT_DONE.search(self.text)
        return change is not None and (intention is None or intention.start() > change.start())

    @cached_property
    def tells_of_work(self) -> bool:
        is_done = self.under_a_list_of_changes or language.TOUCHED.search(self.text)
        return self.tells_a_change or (bool(is_done) and not language.NOT_DONE.search(self.text))


class Summary:
    def __init__(self, text: str) -> None:
        self._text = text[:_MAX_SUMMARY_CHARS]
        self._plain = " ".join(self._text.split())

    def names(self, edit: Edit) -> bool:
        subject = Subject.of(edit.path, edit.spots)
        if not edit.spots:
            return subject.file_name in self._plain.lower()
        lines = (spot.made for spot in edit.spots[:_MAX_SPOTS])
        if any(len(line) >= _QUOTED_CHARS and line in self._plain for line in lines):
            return True
        purpose = language.words([edit.purpose]) - language.words([subject.file_name])
        return any(_names(sentence, subject, purpose) for sentence in self._sentences)

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        sentences: list[_Sentence] = []
        files: set[str] = set()
        reach, listing = 0, False
        for text in filter(str.strip, language.SENTENCE_END.split(self._text)):
            if own := {name.lower() for name in language.FILE_NAME.findall(text)}:
                files, reach = own, _HEADING_REACH
            elif text.rstrip(" *").endswith((":", "：")):
                listing = language.TOUCHED.search(text) is not None
            named = files if reach > 0 else set()
            sentences.append(_Sentence(text, language.names([text]), language.words([text]), named, listing))
            reach -= 1
        return sentences


def _names(sentence: _Sentence, subject: Subject, purpose: set[str]) -> bool:
    in_file = subject.file_name in sentence.files or subject.file_stem in sentence.names
    changed = subject.changed & sentence.names
    topic = subject.topic & sentence.words
    if not (in_file or changed or topic):
        return False
    if not in_file and any(name in sentence.text.lower() for name in sentence.files) and len(changed) < 2:
        return False
    place = (topic | (subject.surroundings & sentence.words)) - language.words(changed) - changed
    if changed and (in_file or place or len(changed) > 1):
        return sentence.tells_of_work or (in_file and not language.NOT_DONE.search(sentence.text))
    is_about_it = topic or (in_file and (purpose | subject.surroundings) & sentence.words)
    return bool(is_about_it) and sentence.tells_a_change
