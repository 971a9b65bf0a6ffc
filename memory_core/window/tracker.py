"""Follows one session's window from turn to turn, with work that grows with what changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from memory_core.window.blocks import Block, Kind, Message, Slot, Source
from memory_core.window.timeline import Stay, Turn

_STEPS = (Kind.CALL, Kind.RESULT)
_RUN = Message(b"", Slot.MESSAGE, ())


@dataclass(slots=True)
class Diff:
    """`entered` and `left` are in window order."""

    entered: list[Stay] = field(default_factory=list)
    left: list[Stay] = field(default_factory=list)
    # The end of `entered` that comes after every block that stayed.
    appended: list[Stay] = field(default_factory=list)
    # Calls and results that are not appended only because the harness keeps a note of its own at the very end.
    latest_steps: list[Stay] = field(default_factory=list)
    # For each block that entered or left: the block that stayed just before it, if any.
    after: dict[Stay, Stay | None] = field(default_factory=dict)
    # The last block that stayed, if any.
    last_kept: Stay | None = None
    prefix_break: Stay | None = None


class Tracker:
    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.by_source: Counter[Source] = Counter()
        self._stays: list[list[Stay]] = []
        self._numbers = count()

    def __iter__(self) -> Iterator[Stay]:
        """The blocks in view, in order."""
        return (stay for stays in self._stays for stay in stays)

    def advance(self, window: list[Message], turn: Turn) -> Diff:
        shared = _shared_prefix(self.messages, window)
        anchor = next((stays[-1] for stays in self._backwards_from(shared) if stays), None)
        old, before, new = self.messages[shared:], self._stays[shared:], window[shared:]
        diff = Diff()
        if not old:
            now = self._append(new, anchor, turn, diff)
        elif start := _start_of_kept_run(old, new):
            # After a trim most of the window has only shifted, so that run is compared as if it were one message.
            run = before[start:]
            ends = [run[0][0], run[-1][-1]]
            now = self._compare(
                [*old[:start], _RUN], [*before[:start], ends], [_RUN, *new[len(run) :]], anchor, turn, diff
            )
            now[:1] = run
        else:
            now = self._compare(old, before, new, anchor, turn, diff)
        for stay in diff.left:
            stay.left = turn
            self.by_source[stay.source] -= stay.block.tokens
        self.messages = window
        self._stays[shared:] = now
        if len(diff.appended) < len(diff.entered):
            diff.latest_steps = self._latest_steps(diff)
        return diff

    def _append(self, new: list[Message], anchor: Stay | None, turn: Turn, diff: Diff) -> list[list[Stay]]:
        """The usual turn, at which the window only grows."""
        now = [self._place(message, {}, turn, diff) for message in new]
        diff.appended, diff.after, diff.last_kept = diff.entered, dict.fromkeys(diff.entered, anchor), anchor
        return now

    def _compare(
        self,
        old: list[Message],
        before: list[list[Stay]],
        new: list[Message],
        anchor: Stay | None,
        turn: Turn,
        diff: Diff,
    ) -> list[list[Stay]]:
        """Fills in `diff`, and gives the stays of the new messages."""
        kept = _claim_messages(old, before, new)
        leaving = self._unclaimed(before, kept)
        now = [stays or self._place(message, leaving, turn, diff) for message, stays in zip(new, kept, strict=True)]
        gone = {stay for stays in leaving.values() for stay in stays}
        was, is_now = [s for stays in before for s in stays], [s for stays in now for s in stays]
        _locate(was, gone, anchor, diff.after)
        diff.left = list(diff.after)
        diff.last_kept = _locate(is_now, set(diff.entered), anchor, diff.after)
        diff.appended = [stay for stay in diff.entered if diff.after[stay] is diff.last_kept]
        diff.prefix_break = next((a for a, b in zip(was, [*is_now, None], strict=False) if a is not b), None)
        return now

    def _latest_steps(self, diff: Diff) -> list[Stay]:
        waiting = {stay for stay in diff.entered if stay.block.kind in _STEPS} - set(diff.appended)
        steps: list[Stay] = []
        for stay in (stay for stays in self._backwards_from(len(self._stays)) for stay in reversed(stays)):
            if len(steps) == len(waiting) or (stay not in diff.after and stay.block.role in ("assistant", "tool")):
                break
            if stay in waiting:
                steps.append(stay)
        return steps

    def admit(self, entered: Sequence[Stay]) -> None:
        """Add blocks to the totals, once their labels are settled."""
        for stay in entered:
            self.by_source[stay.source] += stay.block.tokens

    def new_stay(self, block: Block, message: Message, turn: Turn) -> Stay:
        return Stay(next(self._numbers), block, message, block.source, turn)

    def _backwards_from(self, end: int) -> Iterator[list[Stay]]:
        return (self._stays[index] for index in range(end - 1, -1, -1))

    @staticmethod
    def _unclaimed(before: list[list[Stay]], kept: list[list[Stay] | None]) -> dict[int, list[Stay]]:
        claimed = set(map(id, kept))
        by_key: dict[int, list[Stay]] = defaultdict(list)
        for stays in before:
            if id(stays) not in claimed:
                for stay in stays:
                    by_key[stay.block.key].append(stay)
        return by_key

    def _place(self, message: Message, leaving: dict[int, list[Stay]], turn: Turn, diff: Diff) -> list[Stay]:
        """A new message may hold blocks that were already in view, in a message that it replaces."""
        stays = []
        for block in message.blocks:
            if same := leaving.get(block.key):
                stays.append(same.pop())
            else:
                stays.append(self.new_stay(block, message, turn))
                diff.entered.append(stays[-1])
        return stays


def _shared_prefix(old: list[Message], new: list[Message]) -> int:
    if new[: len(old)] == old:
        return len(old)
    return next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a is not b), len(new))


def _start_of_kept_run(old: list[Message], new: list[Message]) -> int:
    """Where the end of `old` that `new` opens with begins; 0 if there is none."""
    if not new or new[0] not in old or not (new[0].blocks and old[-1].blocks):
        return 0
    start = old.index(new[0])
    return start if old[start:] == new[: len(old) - start] else 0


def _claim_messages(old: list[Message], stays: list[list[Stay]], new: list[Message]) -> list[list[Stay] | None]:
    """For each new message, the stays that it continues. Of equal messages, the oldest are the ones to leave."""
    available: dict[Message, list[list[Stay]]] = {}
    for message, its_stays in zip(old, stays, strict=True):
        available.setdefault(message, []).append(its_stays)
    if len(available) < len(old):
        wanted = Counter(new)
        for message, copies in available.items():
            del copies[: max(0, len(copies) - wanted[message])]
            copies.reverse()
    return [copies.pop() if (copies := available.get(message, [])) else None for message in new]


def _locate(stays: list[Stay], changed: set[Stay], kept: Stay | None, after: dict[Stay, Stay | None]) -> Stay | None:
    for stay in stays:
        if stay in changed:
            after[stay] = kept
        else:
            kept = stay
    return kept
