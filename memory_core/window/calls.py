"""Pairs tool calls with their results, and knows a new call from one that was already seen."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from memory_core import actions
from memory_core.errors import BadInput
from memory_core.jsonio import Json, loads
from memory_core.window.blocks import Block, Kind, Source
from memory_core.window.timeline import Call, Stay, Turn

_DEPARTED_CALLS = 200
_PLACEHOLDER_CHARS = 200
_PLACEHOLDER = re.compile(
    r"\s*(?:[\[<(][^\n]*(?:cleared|omitted|elided|masked|pruned|evicted|已清除|已省略)[^\n]*[\]>)]"
    r"|Old environment output:[^\n]*)\s*",
    re.IGNORECASE,
)


class CallBook:
    def __init__(self, interpreter: actions.Interpreter) -> None:
        self._interpreter = interpreter
        self._by_block: dict[int, Call] = {}
        self._departed: deque[Call] = deque()
        self._ids: set[str] = set()
        self._ids_are_reused = False
        self._replied: list[Call] = []
        self._waiting: dict[str, deque[Call]] = defaultdict(deque)
        self._made_in: tuple[Turn | None, int] = (None, 0)

    def from_reply(self, block: Block, turn: Turn) -> Call:
        call = self._by_block[block.key] = self._new_call(block, turn, inherited=False)
        self._replied.append(call)
        return call

    def link(self, entered: Sequence[Stay], left: Sequence[Stay], fresh: set[Stay], made_by: Turn) -> set[Stay]:
        """Give each entering call and result its `call`, and return those that are news.

        `fresh` are the blocks that the model call of `made_by` led to; the others are history.
        """
        replied, self._replied = self._replied, []
        vacated: dict[tuple[Kind, str], deque[Call]] = defaultdict(deque)
        for stay in left:
            if stay.call:
                vacated[stay.block.kind, stay.block.call_id].append(stay.call)
        news: set[Stay] = set()
        this_round: set[str] = set()
        for stay in entered:
            if stay.block.kind is Kind.CALL:
                if self._link_call(stay, stay in fresh, made_by, replied, vacated):
                    news.add(stay)
                self._await_result(stay, this_round)
            elif stay.block.kind is Kind.RESULT:
                this_round.clear()
                if self._link_result(stay, replied, vacated):
                    news.add(stay)
        self._let_go([*left, *(stay for stay in entered if stay.left)])
        return news

    def _let_go(self, left: Sequence[Stay]) -> None:
        """A call holds its text, so one that left long ago is forgotten. If it ever returns, it is history."""
        while len(self._departed) > _DEPARTED_CALLS:
            call = self._departed.popleft()
            if call.record and call.record.left and self._by_block.get(call.record.block.key) is call:
                del self._by_block[call.record.block.key]
        self._departed.extend(stay.call for stay in left if stay.call and stay is stay.call.record)

    def _link_call(
        self, stay: Stay, fresh: bool, made_by: Turn, replied: list[Call], vacated: dict[tuple[Kind, str], deque[Call]]
    ) -> bool:
        block, is_news = stay.block, False
        call = _take(replied, block) if fresh else None
        known = self._by_block.get(block.key)
        could_be_new = fresh and (self._ids_are_reused or not block.call_id or block.call_id == block.name)
        if not call and known and not could_be_new and (known.record is None or known.record.left):
            call = known
        if not call and not fresh and (blanked := vacated.get((Kind.CALL, block.call_id))):
            stay.call, stay.placeholder = blanked.popleft(), True
            return False
        if not call:
            call, is_news = self._new_call(block, made_by, inherited=not fresh), True
        stay.call, call.record = call, stay
        self._by_block[block.key] = call
        return is_news

    def _await_result(self, stay: Stay, this_round: set[str]) -> None:
        call_id = stay.block.call_id
        if call_id not in this_round:
            # An id that an earlier round left unanswered must not claim this round's result.
            self._waiting.pop(call_id, None)
            this_round.add(call_id)
        if stay.call and not stay.placeholder:
            self._waiting[call_id].append(stay.call)

    def _link_result(self, stay: Stay, replied: list[Call], vacated: dict[tuple[Kind, str], deque[Call]]) -> bool:
        block = stay.block
        call = self._answered_by(block.call_id)
        if not call and (blanked := vacated.get((Kind.RESULT, block.call_id))):
            stay.call = call = blanked.popleft()
            if not call.result or call.result.block.key != block.key:
                stay.placeholder = True
                return False
        call = call or next((call for call in replied if call.block.call_id == block.call_id), None)
        if not call:
            return False
        stay.call, stay.placeholder = call, is_placeholder(block.text)
        if not stay.placeholder and actions.returns_file(call.actions):
            stay.source = Source.FILE
        is_news = call.result is None
        if is_news:
            call.failed = actions.has_failed(call.actions, block)
        if is_news or not stay.placeholder:
            call.result = stay
        if call.failed:
            stay.source = Source.TOOL_RESULT
        return is_news

    def _answered_by(self, call_id: str) -> Call | None:
        waiting = self._waiting.get(call_id)
        if not waiting:
            return None
        call = waiting.popleft()
        if not waiting:
            del self._waiting[call_id]
        return call

    def _new_call(self, block: Block, turn: Turn, inherited: bool) -> Call:
        self._ids_are_reused |= block.call_id in self._ids
        self._ids.add(block.call_id)
        place = self._made_in[1] + 1 if self._made_in[0] is turn else 0
        self._made_in = (turn, place)
        arguments = arguments_of(block)
        done = self._interpreter.actions(block.name, arguments)
        label = actions.describe(block.name, arguments, done)
        return Call(f"{turn.key}/{place}", turn, block, arguments, done, label, inherited)


def is_placeholder(text: str) -> bool:
    return len(text) <= _PLACEHOLDER_CHARS and _PLACEHOLDER.fullmatch(text) is not None


def _take(replied: list[Call], block: Block) -> Call | None:
    """The call from the last reply that this block records. A framework may respell its id or its arguments."""
    for call in replied:
        same_id = call.block.call_id == block.call_id and block.call_id != block.name
        if call.name == block.name and (same_id or call.block.text == block.text):
            replied.remove(call)
            return call
    return None


def arguments_of(block: Block) -> Json:
    """Free-form input, such as a patch, is given under the key `input`."""
    try:
        value = loads(block.text.encode())
    except BadInput:
        value = block.text
    return value if isinstance(value, dict) else {"input": value}
