"""The engine behind both `Memory` and replay: blocks go in, and a policy keeps them within the budget."""

import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from memory_core.actions import Action
from memory_core.errors import BadInput
from memory_core.memory.budget import BudgetError
from memory_core.memory.cutting import Cutting
from memory_core.memory.entries import NO_RESULT, Entry, Piece, Role, result_block, role_of
from memory_core.memory.history import History
from memory_core.memory.policies.base import Policy
from memory_core.memory.reads import version_read, with_old_text
from memory_core.window.blocks import Block, Kind
from memory_core.window.redaction import Redactor

_FROM_THE_MODEL = (Role.REPLY, Role.CALL)


class Keeper:
    def __init__(
        self,
        policy: Policy,
        budget: int,
        max_messages: int | None = None,
        cutting: Cutting | None = None,
        retrieved: int | None = None,
    ) -> None:
        for name, limit in (("budget", budget), ("max_messages", max_messages)):
            if limit is not None and limit < 1:
                raise BadInput("must be at least 1", name)
        self.policy = policy
        self.history = History(budget, max_messages, Redactor(secrets.token_bytes(32)).text)
        self._cutting, self._retrieved = cutting or policy.cutting, retrieved
        self._numbers = count()
        self._waiting: dict[str, deque[Entry]] = defaultdict(deque)
        self._ids: set[str] = set()
        self._model_spoke_last = False

    def add(
        self,
        groups: Iterable[Sequence[Piece]],
        interpret: Callable[[Block], tuple[Action, ...]],
        role: Role | None = None,
        anchored: bool = False,
    ) -> list[Entry]:
        """Add one message. Each group of pieces becomes an entry, and a call waits for `answer`."""
        message, entries = next(self._numbers), []
        for pieces in groups:
            block = pieces[0].block
            its_role = role or role_of(block)
            self._advance(its_role)
            entry = Entry(next(self._numbers), message, self.history.step, its_role, tuple(pieces), anchored=anchored)
            if its_role is Role.CALL:
                entry = self._await_result(entry, interpret(block))
            self.history.put(entry)
            entries.append(entry)
        return entries

    def awaits(self, call_id: str) -> int:
        """How many calls with this id have no result yet."""
        return len(self._waiting.get(call_id, ()))

    def answer(self, pieces: Sequence[Piece], call_id: str, anchored: bool = False) -> Entry:
        """Give a waiting call its result, and return the entry as it is before any cut."""
        self._model_spoke_last = False
        history = self.history
        call = self._waiting[call_id].popleft()
        entry = call.answered(tuple(pieces))
        actions = tuple(with_old_text(action, history) for action in entry.actions)
        entry = replace(entry, actions=actions, anchored=anchored or call.anchored, version=version_read(entry))
        if not history.get(entry.number):
            entry = replace(entry, number=next(self._numbers), message=next(self._numbers))
        history.put(self._cutting.on_arrival(entry) if self._cutting and not entry.anchored else entry)
        history.witness(entry)
        return entry

    def reload(self, entry: Entry) -> None:
        """Bring back an entry whole, as if the agent had just fetched it again."""
        history = self.history
        history.put(replace(entry, number=next(self._numbers), message=next(self._numbers), step=history.step))
        history.last_touched |= dict.fromkeys(entry.paths, history.step)

    def fit(self) -> bool:
        """Bring the window within its limits and say whether that changed it. `BudgetError` leaves it as it was."""
        history = self.history
        surplus = self._surplus_retrieved()
        if not surplus and not history.over():
            return False
        with history.all_or_nothing():
            history.evict(surplus)
            pinned = self._pinned()
            self._cut_newest(pinned, self._floor(pinned))
            if history.over():
                older = [entry for entry in history if entry.number not in pinned and history.age(entry)]
                self.policy.make_room(history, older)
            self._last_resorts(pinned)
        return True

    def blocks(self) -> list[Block]:
        """The window, in the order in which it is sent."""
        history = self.history
        system = [block for entry in history if entry.role is Role.SYSTEM for block in entry.blocks]
        rest = [block for entry in history if entry.role is not Role.SYSTEM for block in entry.blocks]
        return [*system, *([history.notes.block] if history.notes.block else []), *rest]

    def _advance(self, role: Role) -> None:
        if role in _FROM_THE_MODEL and not self._model_spoke_last:
            self.history.step += 1
            # Providers reuse ids from round to round, so an unanswered call must not claim a later result.
            self._waiting.clear()
        self._model_spoke_last = role in _FROM_THE_MODEL

    def _await_result(self, entry: Entry, actions: tuple[Action, ...]) -> Entry:
        call_id = entry.block.call_id
        answer = (Piece(result_block(entry.block, NO_RESULT)),)
        entry = replace(entry, answer=answer, actions=actions, blank=True, failed=True, reused_id=call_id in self._ids)
        self._ids.add(call_id)
        self._waiting[call_id].append(entry)
        return entry

    def _surplus_retrieved(self) -> list[Entry]:
        if self._retrieved is None:
            return []
        room, surplus = self._retrieved, []
        for entry in reversed(self.history):
            if entry.role is Role.RETRIEVED:
                room -= entry.tokens
                if room < 0 and not entry.anchored:
                    surplus.append(entry)
        return surplus

    def _pinned(self) -> set[int]:
        history = self.history
        always = (
            entry
            for entry in history
            if entry.anchored or entry.role is Role.SYSTEM or (entry.role is Role.USER and not history.age(entry))
        )
        return {entry.number for entry in (*always, *self.policy.pins(history))}

    def _floor(self, pinned: set[int]) -> int:
        """What the window would take with every older entry gone."""
        history = self.history
        return history.tokens - sum(e.tokens for e in history if e.number not in pinned and history.age(e))

    def _cut_newest(self, pinned: set[int], tokens: int) -> None:
        """Cut the results that have just arrived, largest first, until a window of `tokens` is within the budget."""
        history, excess = self.history, tokens - self.history.budget
        newest = [e for e in history if e.answer and e.number not in pinned and not history.age(e)]
        newest.sort(key=lambda entry: entry.result.tokens, reverse=True)
        for place, entry in enumerate(newest):
            if excess <= 0:
                return
            fair_share = (sum(e.result.tokens for e in newest[place:]) - excess) // (len(newest) - place)
            shorter = (self._cutting or Cutting()).to_fit(entry, max(entry.result.tokens - excess, fair_share))
            history.put(shorter)
            excess -= entry.tokens - shorter.tokens

    def _last_resorts(self, pinned: set[int]) -> None:
        """Whatever a policy did, the limits hold."""
        history = self.history
        loose = [entry for entry in history if entry.number not in pinned]
        self._evict_while_over(entry for entry in loose if history.age(entry))
        if history.over():
            history.note([], share=0)
            self._cut_newest(pinned, history.tokens)
        newest = [entry for entry in history if entry.number not in pinned]
        self._evict_while_over(sorted(newest, key=lambda entry: (entry.block.kind is Kind.THINKING, -entry.tokens)))
        if history.over():
            history.note([], share=0)
        if history.over():
            raise BudgetError(_what_must_stay(history))

    def _evict_while_over(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if not self.history.over():
                return
            self.policy.evict(self.history, entry)


def _what_must_stay(history: History) -> str:
    if history.too_many():
        return f"{history.messages} messages must stay in the window, and max_messages is {history.max_messages}"
    parts: Counter[str] = Counter({"rules": history.notes.tokens})
    for entry in history:
        name = "system prompt and tools" if entry.role is Role.SYSTEM else "anchors" if entry.anchored else "request"
        parts[name] += entry.tokens
    sizes = ", ".join(f"{name} {tokens:,}" for name, tokens in parts.most_common() if tokens)
    return f"{history.tokens:,} tokens must stay in the window ({sizes}), and the budget is {history.budget:,}"
