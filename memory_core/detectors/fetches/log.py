"""Remembers what each call fetched, and finds the earlier fetches that held the same content."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable
from itertools import chain
from typing import NamedTuple

from memory_core.actions import identity
from memory_core.actions.content import file_text, has_clocks, hash_lines, payload, without_clocks
from memory_core.actions.effects import changes_files
from memory_core.actions.model import Action, Effect, Verb, reads_in, telling_in
from memory_core.actions.paths import is_under
from memory_core.actions.results import returns_file
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.fetches.fetch import Fetch, holders, repeated_parts
from memory_core.detectors.findings import Evidence, Part
from memory_core.detectors.outcomes import changes_made, media_of
from memory_core.detectors.requests import Requests
from memory_core.detectors.story import Loss, excerpt, title_of
from memory_core.detectors.waiting import is_polling
from memory_core.window.timeline import Call, Change, Stay

# For each file or query, so that a turn's work does not grow with the session.
_REMEMBERED = 40
# Stands for every file, and is no path itself.
_RUNS = "/"
_USER_EDITED = re.compile(
    r"\b(?:I|we)(?:'ve| have)?(?: just)? (?:changed|edited|updated|fixed|modified|pulled|merged)\b"
    r"|我刚?(?:修?改|更新)了",
    re.IGNORECASE,
)
_OPENING_CHARS = 500


class Refetch(NamedTuple):
    fetch: Fetch
    # Of the fetches that held its content, the last to leave.
    earlier: Fetch
    loss: Loss
    # How much of the result had been fetched before.
    share: float


class FetchLog(Detector):
    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        # Set while a call's result is being heard, if all of its content had been fetched and lost.
        self.refetch: Refetch | None = None
        self._requests = book.shared(Requests)
        self._by_call: dict[str, Fetch] = {}
        self._unanswered: dict[str, Call] = {}
        # Shelves of fetches by what they asked for, under the path whose change voids them.
        self._shelves: dict[str, dict[Hashable, deque[Fetch]]] = defaultdict(dict)

    def fetch_in(self, stay: Stay) -> Fetch | None:
        """What was fetched, if this block is a call's result."""
        return self._by_call.get(stay.call.key) if stay.call and stay is stay.call.result else None

    def on_text(self, stay: Stay) -> None:
        if stay.is_from_user and _USER_EDITED.search(stay.block.text, 0, _OPENING_CHARS):
            self._void(_RUNS)

    def on_call(self, call: Call) -> None:
        # A change whose result no window ever showed has most likely been made.
        while self._unanswered and (earlier := next(iter(self._unanswered.values()))).turn is not call.turn:
            self._note_changes(earlier)
        if any(map(changes_files, call.actions)):
            self._unanswered[call.key] = call

    def on_result(self, call: Call) -> None:
        self.refetch = None
        if call.key in self._unanswered:
            self._note_changes(call)
        effects = {action.effect for action in call.actions} - {Effect.NONE}
        acts = not effects.isdisjoint((Effect.CHANGE, Effect.SIDE_EFFECT))
        if call.failed or not call.result or not call.output or (acts and not returns_file(call.actions)):
            return
        if effects and not media_of(call) and not is_polling(call, self._requests.latest):
            self._record(call, call.output, call.result.block.id, Effect.RUN in effects)

    def on_window(self, change: Change) -> None:
        for stay in change.entered:
            if fetch := self.fetch_in(stay):
                fetch.loss = None
        if not change.eviction:
            return
        loss = Loss.of(change.eviction)
        for stay in change.left:
            if fetch := self.fetch_in(stay):
                fetch.loss = loss
                fetch.is_void |= change.eviction.is_rewind

    def _note_changes(self, call: Call) -> None:
        del self._unanswered[call.key]
        for action in filter(changes_files, changes_made(call)):
            is_folder = action.restores or action.verb is Verb.DELETE
            paths = [path for path in self._shelves if is_under(path, action.path)] if is_folder else [action.path]
            for path in filter(None, (_RUNS, *paths)):
                self._void(path)

    def _record(self, call: Call, output: str, block: str, is_run: bool) -> None:
        reads = reads_in(call.actions)
        shown = file_text(output) if reads and not is_run else payload(output)
        text = without_clocks(shown) if is_run or (not reads and has_clocks(shown)) else shown
        listed = text.encode(errors="replace").split(b"\n")
        # A search may list its hits in any order.
        lines = hash_lines(listed if reads else sorted(listed))
        if not lines:
            return
        signature = identity.of_call(call.name, call.arguments, call.actions)
        evidence = Evidence(
            Part.KNEW, call.turn.number, f"It had the result of {title_of(call)}", excerpt(shown), block
        )
        fetch = Fetch(call.key, signature, lines, evidence)
        telling = len(telling_in(call.actions))
        if len(reads) == telling == 1:
            fetch.span, fetch.is_single = reads[0].lines, True
        shelves = [self._shelf(path, key) for path, key in self._places(call, reads, signature, is_run)]
        held = holders(fetch, _newest_first(shelves))
        if not held and reads and telling > 1:
            earlier = _newest_first([self._shelf(read.path, Verb.READ) for read in reads[:_REMEMBERED]])
            spans = {read.lines for read in reads}
            held = [part for part in repeated_parts(fetch, earlier) if part[0].span in spans]
        if held:
            self._compare(fetch, held)
        self._by_call[call.key] = fetch
        for shelf in shelves:
            shelf.append(fetch)
            if len(shelf) > _REMEMBERED:
                self._forget(shelf.popleft())

    def _compare(self, fetch: Fetch, held: list[tuple[Fetch, int]]) -> None:
        lost = [(other, lines) for other, lines in held if other.loss]
        is_repeat = 2 * sum(lines for _, lines in lost) > sum(lines for _, lines in held)
        fetch.repeats = max(other.repeats for other, _ in held) + is_repeat
        if is_repeat and (loss := lost[0][0].loss):
            self.refetch = Refetch(fetch, lost[0][0], loss, min(1, sum(lines for _, lines in held) / fetch.size))

    def _places(self, call: Call, reads: list[Action], signature: int, is_run: bool) -> list[tuple[str, Hashable]]:
        if is_run:
            return [(_RUNS, signature)]
        if reads:
            return [(path, Verb.READ) for path in dict.fromkeys(read.path for read in reads)]
        subject = identity.of_subject(call.name, call.arguments, call.actions, self.book.interpreter.name)
        # A search in one file is a read of it.
        return [(max((word for word in subject if "." in word), key=lambda w: (len(w), w), default=""), subject)]

    def _shelf(self, path: str, key: Hashable) -> deque[Fetch]:
        return self._shelves[path].setdefault(key, deque())

    def _void(self, path: str) -> None:
        for shelf in self._shelves.pop(path, {}).values():
            for fetch in shelf:
                self._forget(fetch)

    def _forget(self, fetch: Fetch) -> None:
        fetch.is_void = True
        self._by_call.pop(fetch.call_key, None)


def _newest_first(shelves: list[deque[Fetch]]) -> list[Fetch]:
    return list(dict.fromkeys(chain.from_iterable(map(reversed, shelves))))
