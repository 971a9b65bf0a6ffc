"""The user's current request has left the window, or a finished one is back without its completion."""

from dataclasses import dataclass

from memory_core.detectors.base import Casebook
from memory_core.detectors.condition import LastingDetector
from memory_core.detectors.findings import Evidence, Finding, Part, Severity
from memory_core.detectors.story import excerpt, how_it_left
from memory_core.rules import voices
from memory_core.rules.cues import cue, is_chinese
from memory_core.rules.lexicon import lex, meaning
from memory_core.rules.veil import veil
from memory_core.text import short_count
from memory_core.window.blocks import Kind, Source
from memory_core.window.timeline import Change, Eviction, Stay

# A summary keeps a request if it has this share of its words. Summaries paraphrase, so the bar is low.
_ENOUGH_WORDS = 0.2
_MIN_WORDS = 3
_REQUEST_CHARS, _SUMMARY_CHARS = 2_000, 60_000


@dataclass(eq=False)
class _Request:
    stay: Stay
    text: str
    # The agent's last word on it, once the user has moved on.
    completion: Stay | None = None


class TaskLost(LastingDetector):
    kind = "task_lost"

    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._current: _Request | None = None
        self._finished: dict[int, _Request] = {}
        # What shows the current request: its own block, or a summary.
        self._carrier: Stay | None = None
        self._last_word: Stay | None = None
        self._lasting: Finding | None = None

    def on_window(self, change: Change) -> None:
        for stay in change.entered:
            self._hear(stay, change)
        carrier, eviction = self._carrier, change.eviction
        if self._current and carrier and carrier.left and eviction:
            self._carrier = None
            self._judge(self._current, eviction)
        elif self._lasting:
            self.prolong(self._lasting, change.turn)

    def _hear(self, stay: Stay, change: Change) -> None:
        if stay.source in (Source.ASSISTANT, Source.TOOL_CALL):
            self._last_word = stay if stay.block.kind is Kind.TEXT else None
        if stay.source is not Source.USER:
            return
        text = voices.users_words(stay)
        if not text or cue("go_on").fullmatch(text[:100]):
            return
        finished = self._finished.get(stay.block.key)
        if finished and change.eviction and finished.stay.left and self._is_back(finished, stay, change.eviction):
            return
        if self._current:
            self._current.completion = self._last_word
            self._finished[self._current.stay.block.key] = self._current
        self._current, self._carrier, self._lasting, self._last_word = _Request(stay, text), stay, None, None

    def _is_back(self, finished: _Request, stay: Stay, eviction: Eviction) -> bool:
        """A compaction put an old request back. A user who says it again as the window is trimmed means it."""
        if not eviction.summaries and list(self.book.window)[-1] is stay:
            return False
        completion = finished.completion
        if completion and completion.left and not eviction.sealed and not _mentions(eviction.summary, finished.text):
            self._raise_finished(finished, eviction)
        return True

    def _judge(self, request: _Request, eviction: Eviction) -> None:
        if eviction.is_rewind or eviction.sealed:
            return
        if eviction.summary and _mentions(eviction.summary, request.text):
            self._carrier = next(iter(eviction.summaries), None)
            return
        opening = request.text[:_REQUEST_CHARS]
        window = [stay for stay in self.book.window if stay.block.kind is Kind.TEXT]
        self._carrier = next(
            (
                stay
                for stay in window
                if stay.source is not Source.ASSISTANT and len(opening) > 20 and opening in stay.block.text
            ),
            None,
        )
        if self._carrier:
            return
        older = next(
            (self._finished[stay.block.key] for stay in reversed(window) if stay.block.key in self._finished), None
        )
        if older and older.completion and older.completion.left and not eviction.summary:
            self._raise_finished(older, eviction)
            return
        self._lasting = self.report(
            eviction.turn,
            "current",
            Severity.WARNING,
            "The user's current request left the window",
            [
                _asked(request),
                how_it_left(eviction, "The summary does not say what was asked." if eviction.summary else ""),
            ],
            f"Pin the request until it is done. It costs {short_count(request.stay.block.tokens)} tokens a turn.",
            eviction,
        )

    def _raise_finished(self, request: _Request, eviction: Eviction) -> None:
        done = request.completion
        if done is None:
            return
        reported = Evidence(
            Part.KNEW, done.since.number, "The agent finished it", excerpt(done.block.text), done.block.id
        )
        self._lasting = self.report(
            eviction.turn,
            request.stay.block.id,
            Severity.WARNING,
            "A finished request is in view without its completion",
            [_asked(request), reported, how_it_left(done.eviction or eviction)],
            "Drop a finished request together with its answer, and pin the current one. "
            f"To keep the answer instead costs {short_count(done.block.tokens)} tokens a turn.",
            eviction,
        )


def _asked(request: _Request) -> Evidence:
    stay = request.stay
    return Evidence(Part.KNEW, stay.since.number, "The user asked", excerpt(request.text), stay.block.id)


def _mentions(summary: str, request: str) -> bool:
    """Where a request has too few words to tell, or is in another language, the summary gets the benefit."""
    if not summary:
        return False
    asked = meaning(lex(veil(request[:_REQUEST_CHARS])))
    if is_chinese(request) != is_chinese(summary):
        asked = frozenset(word for word in asked if word.isascii())
    return len(asked) < _MIN_WORDS or len(asked & meaning(lex(summary[:_SUMMARY_CHARS]))) >= _ENOUGH_WORDS * len(asked)
