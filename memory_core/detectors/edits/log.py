"""Keeps each successful edit as a fact, follows its record out of the window, and sees what each call takes back."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable

from memory_core.actions.effects import name_words
from memory_core.actions.model import CHANGING_VERBS, Action, Verb, telling_in
from memory_core.actions.paths import is_under
from memory_core.detectors.base import Casebook, Detector
from memory_core.detectors.edits import language, wording
from memory_core.detectors.edits.files import File
from memory_core.detectors.edits.git import Repository, is_clean
from memory_core.detectors.edits.mentions import SummaryReader
from memory_core.detectors.edits.model import Edit, Spot, Undo
from memory_core.detectors.edits.swaps import Swap
from memory_core.detectors.edits.undoing import undo_by
from memory_core.detectors.fetches.reads import ReadLog
from memory_core.detectors.findings import Evidence, Fact, FactKind, Part, Status
from memory_core.detectors.outcomes import changes_made
from memory_core.detectors.requests import Requests
from memory_core.detectors.story import Loss
from memory_core.text import one_line
from memory_core.window.blocks import Mark, Source
from memory_core.window.timeline import Call, Change, Eviction, Stay

# Bounds on what is kept and compared, so that a turn's work does not grow with the session.
_FILES_WITH_CONTENT = 48
_EDITS_A_SUMMARY_CAN_KEEP = 200
_SPOTS_OF_AN_EDIT = 100
_PURPOSE_CHARS = 500
# Stands for a summary that was reported, but is no block of its own.
_REPORTED = -1
_REWRITES_FILES = ("stash", "pull", "merge", "rebase", "switch", "checkout", "revert", "cherry-pick", "apply", "am")


class EditLog(Detector):
    def __init__(self, book: Casebook) -> None:
        super().__init__(book)
        self._reads, self._requests = book.shared(ReadLog), book.shared(Requests)
        self.files: dict[str, File] = defaultdict(File)
        # What the call whose result is being heard took back, and the edits that it made.
        self.undos: list[Undo] = []
        self._made: dict[str, Edit] = {}
        # The edits whose status the last change of the window moved.
        self.moved: list[Edit] = []
        self.latest: deque[Edit] = deque(maxlen=_EDITS_A_SUMMARY_CAN_KEEP)
        self._ended: list[Edit] = []
        self._repository = Repository(lambda path: not self.files[path].is_new)
        self._by_call: dict[str, list[Edit]] = {}
        self._summaries = SummaryReader()
        self._by_summary: dict[int, list[Edit]] = {}
        self._with_content: OrderedDict[str, None] = OrderedDict()

    def on_text(self, stay: Stay) -> None:
        if self.latest and stay.is_from_user and language.COMMITTED.search(stay.block.text, 0, _PURPOSE_CHARS):
            self._repository.settle()

    def on_result(self, call: Call) -> None:
        self.undos, self._made = [], {}
        swaps: dict[str, list[Swap]] = defaultdict(list)
        self._note_read(call)
        if not call.failed and is_clean(call.actions, call.output):
            self._repository.settle()
        for action in changes_made(call):
            if action.restores:
                self._discard(action)
            elif action.verb in CHANGING_VERBS:
                swaps[action.path] += self._change(action, call)
            elif action.argv[:1] == ("git",):
                self._run_git(action)
            elif "commit" in name_words(action.tool):
                self._repository.settle()
        for edit in self._made.values():
            self._describe(edit, swaps[edit.path], call)

    def on_window(self, change: Change) -> None:
        if not self.latest:
            return
        turn, eviction = change.turn.number, change.eviction
        touched, self._ended = self._ended, []
        for stay in change.entered:
            touched += self._set_in_view(stay, True)
        touched += self._hear_summaries(change)
        left = [edit for stay in change.left for edit in (*self._set_in_view(stay, False), *self._unkeep(stay.number))]
        if eviction and left:
            self._lose(left, eviction)
        self.moved = [edit for edit in dict.fromkeys(touched + left) if self._publish(edit, turn)]

    @property
    def lines_changed(self) -> int:
        """By the call whose result is being heard."""
        return sum(len(edit.spots) for edit in self._made.values())

    def _publish(self, edit: Edit, turn: int) -> bool:
        """Bring an edit's fact up to date, and say whether it had to be."""
        if edit.fact.spans and edit.fact.status is edit.status:
            return False
        edit.fact.move(edit.status, turn)
        self.book.put_fact(edit.fact)
        return True

    def _note_read(self, call: Call) -> None:
        telling = telling_in(call.actions)
        for action in telling if not call.failed else ():
            if action.verb is Verb.READ:
                file = self.files[action.path]
                if len(telling) == 1 and action.lines is None and call.output is not None:
                    file.show(call.output, is_listing=True)
                    self._keep_content(action.path)

    def _keep_content(self, path: str) -> None:
        self._with_content[path] = None
        self._with_content.move_to_end(path)
        if len(self._with_content) > _FILES_WITH_CONTENT:
            self.files[self._with_content.popitem(last=False)[0]].show(None)

    def _change(self, action: Action, call: Call) -> list[Swap]:
        path = action.path
        if action.verb is Verb.DELETE and any(a.path == path and a.content is not None for a in call.actions[-1:]):
            return []
        is_unseen = path not in self.files
        file = self.files[path]
        file.is_new |= is_unseen and action.verb is Verb.WRITE
        swaps = file.edit(action) if action.verb is Verb.EDIT else file.write(action.content)
        self._keep_content(path)
        if action.verb is Verb.DELETE:
            self._end(file.edits)
        elif swaps:
            self._take_back(undo_by(swaps, file.spots, action.verb is Verb.WRITE))
        is_output = file.is_new and action.verb is Verb.WRITE and action.content is None and not action.origin
        if not is_output and path not in self._made:
            self._add(action, call)
        return swaps

    def _take_back(self, undos: list[Undo]) -> None:
        self.undos += undos
        self._end([undo.edit for undo in undos if undo.is_whole])

    def _discard(self, action: Action) -> None:
        edits = [edit for edit in self._repository.discard(action) if not edit.is_over]
        self._take_back([Undo(edit, edit.spots, is_whole=True, by_git=True) for edit in edits])
        self._forget_content(action.path)

    def _run_git(self, action: Action) -> None:
        self._repository.run(action)
        if "".join(action.argv[1:2]) in _REWRITES_FILES:
            self._forget_content(".")

    def _forget_content(self, folder: str) -> None:
        for path in self._with_content:
            if is_under(path, folder):
                self.files[path].show(None)

    def _end(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            self._ended.append(edit)
            edit.is_over = True

    def _add(self, action: Action, call: Call) -> None:
        path, turn, requests = action.path, call.turn.number, self._requests
        fact = Fact(
            id=self.book.make_id(FactKind.EDIT, call.key, path),
            kind=FactKind.EDIT,
            label=one_line(path),
            text=wording.bare_record(action),
            turn=turn,
            block=call.block.id,
            tokens=call.block.tokens,
        )
        evidence = Evidence(Part.KNEW, turn, f"It edited {fact.label}", call.label, call.block.id)
        edit = Edit(path, fact, evidence, self._reads.order, requests.count, requests.latest[:_PURPOSE_CHARS])
        said = [edit.purpose, *(reply.text for reply in requests.replies if reply.turn >= turn - 1)]
        edit.is_temporary = any(map(language.TEMPORARY.search, said))
        edit.is_rewrite = action.content is not None
        self._made[path] = edit
        self._by_call.setdefault(call.key, []).append(edit)
        self.latest.append(edit)
        self._repository.add(edit)

    def _describe(self, edit: Edit, swaps: list[Swap], call: Call) -> None:
        swaps = swaps[:_SPOTS_OF_AN_EDIT]
        edit.spots = [Spot(edit, s.old, s.new, s.new, s.run, s.after, s.is_piece) for s in swaps]
        if swaps:
            edit.fact.text = wording.record(edit.fact.label, edit.spots)
        self.files[edit.path].edits.append(edit)
        self._publish(edit, call.record.since.number if call.record else call.turn.number)

    def _set_in_view(self, stay: Stay, in_view: bool) -> list[Edit]:
        edits = self._by_call.get(stay.call.key, []) if stay.call and stay is stay.call.record else []
        for edit in edits:
            edit.in_view = in_view
        return edits

    def _hear_summaries(self, change: Change) -> list[Edit]:
        """Runs before anything leaves, since an unreadable summary can keep only what was there to be summarised."""
        summaries = {stay.number: stay.block for stay in change.entered if stay.source is Source.SUMMARY}
        texts = {number: None if block.mark is Mark.SEALED else block.text for number, block in summaries.items()}
        eviction, touched = change.eviction, []
        if eviction and eviction.summary and not summaries:
            texts[_REPORTED] = eviction.summary
            touched = self._unkeep(_REPORTED)
            self._lose(touched, eviction)
        for number, text in texts.items():
            if text is None:
                edits = (edit for edits in self._by_call.values() for edit in edits)
                kept, status = [e for e in edits if e.status not in (Status.LOST, Status.LIFTED)], Status.UNKNOWN
            else:
                kept, status = self._summaries.named_in(text, [e for e in self.latest if not e.is_over]), Status.KEPT
            for edit in kept:
                edit.summaries[number] = status
            self._by_summary[number] = kept
            touched = touched + kept
        return touched

    def _unkeep(self, summary: int) -> list[Edit]:
        edits = self._by_summary.pop(summary, [])
        for edit in edits:
            del edit.summaries[summary]
        return edits

    def _lose(self, edits: list[Edit], eviction: Eviction) -> None:
        loss = Loss.of(eviction)
        for edit in edits:
            edit.loss = loss
            edit.is_over |= eviction.is_rewind
