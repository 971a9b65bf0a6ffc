"""The memory that an agent uses: messages go in, and a window that fits comes out."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_core import formats
from memory_core.actions import Action, Interpreter
from memory_core.errors import BadInput
from memory_core.jsonio import Json
from memory_core.memory.budget import Plan
from memory_core.memory.cutting import Cutting
from memory_core.memory.entries import Entry, Piece, Role, counted
from memory_core.memory.forms import FORMS
from memory_core.memory.freshness import Freshness
from memory_core.memory.intake import take_in
from memory_core.memory.keeper import Keeper
from memory_core.memory.policies.base import Policy
from memory_core.memory.policies.registry import DEFAULT_POLICY, resolve_policy
from memory_core.memory.reporting import Departure, Reporter, messages_gone
from memory_core.window.blocks import Block, Slot
from memory_core.window.calls import arguments_of

if TYPE_CHECKING:
    from memory_core.client import Lapse

MAX_QUIET_ANCHORS = 8


class Memory:
    """One conversation.

    `budget` covers all that is sent: the system prompt, the tools and the messages. With `root`, the agent's working
    folder, a read is blanked when its file changes on disk. With `client`, windows and evictions are reported.
    `tool_actions` names tools that Lapse does not know.
    """

    def __init__(
        self,
        budget: int | Plan,
        policy: str | Policy = DEFAULT_POLICY,
        *,
        system: str = "",
        tools: Sequence[Json] = (),
        max_messages: int | None = None,
        cutting: Cutting | None = None,
        root: str | Path | None = None,
        client: "Lapse | None" = None,
        tool_actions: Mapping[str, Json] | None = None,
    ) -> None:
        tokens, retrieved = (budget.window, budget.retrieved) if isinstance(budget, Plan) else (budget, None)
        self._keeper = Keeper(resolve_policy(policy), tokens, max_messages, cutting, retrieved)
        self._history = self._keeper.history
        self._interpreter = Interpreter(tool_actions)
        self._freshness = Freshness(Path(root).absolute()) if root is not None else None
        self._reporter = Reporter(client) if client else None
        if root is not None:
            self._interpreter.set_cwd(Path(root).absolute().as_posix())
        self._tools = list(tools)
        self._anchors: dict[int, list[int]] = {}
        self._added = 0
        self._went_stale = False
        self._sent: list[Json] = []
        # What the latest window lacks that the one before it had.
        self.evicted: Departure | None = None
        definitions = [[Piece(counted(b))] for tool in self._tools for b in formats.blocks_of(Slot.TOOL, tool)]
        self._keeper.add(definitions, self._interpret, Role.SYSTEM)
        if system:
            self.add({"role": "system", "content": system})

    @property
    def tokens(self) -> int:
        """What is held now. It may be over the budget until the next `window`."""
        return self._history.tokens

    def add(self, message: Any, *, anchor: bool = False) -> int:
        """Add a message, or a model's whole response, in OpenAI's or Anthropic's form.

        An anchor stays until `release` is given the id that this returns.
        """
        return self._add(message, None, anchor)

    def extend(self, messages: Iterable[Any]) -> None:
        for message in messages:
            self.add(message)

    def add_context(self, text: str, *, anchor: bool = False) -> int:
        """Add retrieved text. Under a `Plan`, the oldest leaves when such texts outgrow their share."""
        return self._add({"role": "user", "content": f"<document>\n{text}\n</document>"}, Role.RETRIEVED, anchor)

    def release(self, anchor: int) -> None:
        """Let an anchor be evicted like any other message."""
        if anchor not in self._anchors:
            raise BadInput(f"{anchor!r} is not the id of an anchor", "anchor")
        for entry in filter(None, map(self._history.get, self._anchors.pop(anchor))):
            if not any(entry.number in others for others in self._anchors.values()):
                self._history.put(replace(entry, anchored=False))

    def stale_reads(self) -> list[str]:
        """The files that the window shows as they were before a later edit."""
        history = self._history
        shown = {read.path: entry.step for entry in history for read in entry.reads}
        return [path for path, step in shown.items() if history.last_edited.get(path, -1) > step]

    def window(self, form: str = "openai") -> Json:
        """The next request's `messages`, with `system` and `tools` where they apply. Raises `BudgetError`."""
        if form not in FORMS:
            raise BadInput(f"{form!r} is not one of {', '.join(FORMS)}", "form")
        history, notes = self._history, self._history.notes
        self._went_stale |= bool(self._freshness and self._freshness.expire(history))
        made_room = self._keeper.fit()
        request = FORMS[form](history) | ({"tools": list(self._tools)} if self._tools else {})
        gone = messages_gone(self._sent, request["messages"]) if made_room or self._went_stale else []
        summary = history.notes.block.text if history.notes.block and history.notes != notes else ""
        reason = self._keeper.policy.reason if made_room else "stale"
        self.evicted = Departure(reason, gone, summary) if gone else None
        self._sent, self._went_stale = list(request["messages"]), False
        if self._reporter:
            self._reporter.window(request, self.evicted)
        return request

    def _add(self, message: Any, role: Role | None, anchor: bool) -> int:
        answers, groups = take_in(message)
        for call_id, results in Counter(pieces[0].block.call_id for pieces in answers).items():
            if self._keeper.awaits(call_id) < results:
                raise BadInput(f"no call with the id {call_id!r} is waiting for a result: add the call first")
        entries = [self._answer(pieces, anchor) for pieces in answers]
        entries += self._keeper.add(groups, self._interpret, role, anchor) if groups else []
        if self._reporter and entries and entries[-1].role in (Role.REPLY, Role.CALL) and not answers:
            self._reporter.reply(message)
        self._added += 1
        if anchor:
            self._anchors[self._added] = [entry.number for entry in entries]
            if len(self._anchors) > MAX_QUIET_ANCHORS:
                count = len(self._anchors)
                warnings.warn(f"{count} anchors: each takes room from the work in hand, at every turn", stacklevel=3)
        return self._added

    def _answer(self, pieces: list[Piece], anchor: bool) -> Entry:
        entry = self._keeper.answer(pieces, pieces[0].block.call_id, anchor)
        if self._freshness:
            self._freshness.note(entry, self._history)
        return entry

    def _interpret(self, call: Block) -> tuple[Action, ...]:
        return self._interpreter.actions(call.name, arguments_of(call))
