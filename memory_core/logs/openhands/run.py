"""What both of OpenHands' schemas come down to: replies, their results, and condensations that forget them."""

from collections.abc import Callable, Iterator, Mapping

from memory_core.events import Event, Usage
from memory_core.jsonio import Json, dumps
from memory_core.logs import messages
from memory_core.logs.transcript import Entry, Transcript
from memory_core.window.blocks import Mark

_SUMMARY = "summary"


class Run:
    """A call and its result share the key of the action, because OpenHands never sends one without the other."""

    def __init__(self, transcript: Transcript, usages: Mapping[str, Usage | None], max_chars: int) -> None:
        self.transcript = transcript
        self.max_chars = max_chars
        # By the model's id for a call, for the errors that name no action.
        self.latest_action: dict[str, str] = {}
        self._usages = usages
        self._reply: object = None
        self._waiting: dict[str, str] = {}
        self._actions: dict[str, str] = {}

    def set_system(self, key: str, prompt: str, tools: list[Json] | None) -> None:
        self.transcript.add(messages.message("system", prompt), key)
        if tools:
            self.transcript.fields["tools"] = [dumps(tool) for tool in tools]

    def hear(self, key: str, content: object, mark: Mark = Mark.NONE) -> None:
        if content:
            self.transcript.add(messages.message("user", content, mark), key)

    def begin_reply(self, identity: object, response_id: str, time: object) -> Iterator[Event]:
        """Parallel calls are separate events with one `identity`."""
        if identity is None or identity != self._reply:
            yield from self.transcript.begin_turn(time, self._usages.get(response_id))
        self._reply = identity

    def end_reply(self) -> None:
        self._reply = None

    def add_reply(self, key: str, reply: Json, call_id: str = "") -> None:
        self.transcript.add_reply(reply, key)
        if call_id:
            self._waiting[key] = call_id

    def answer(self, key: str, action: str, content: object, failed: bool | None) -> None:
        if call_id := self._waiting.pop(action, None):
            self._actions[key] = action
            self.transcript.add(messages.tool_result(call_id, content, failed), action)
        else:
            self.hear(key, content, Mark.HARNESS)

    def condense(self, is_forgotten: Callable[[str], bool], summary: str | None) -> None:
        """The head and the recent tail stay. A summary takes the place of what lay between, and of the last one."""
        entries = self.transcript.entries
        answered = {action for key, action in self._actions.items() if is_forgotten(key)}
        self._actions = {key: action for key, action in self._actions.items() if action not in answered}

        def leaves(entry: Entry) -> bool:
            return bool(summary) if entry.key == _SUMMARY else entry.key in answered or is_forgotten(entry.key)

        kept = [entry for entry in entries if not leaves(entry)]
        if summary:
            place = next((index for index, entry in enumerate(entries) if leaves(entry)), len(entries))
            kept.insert(place, Entry.of(messages.summary(summary, self.transcript.turns), _SUMMARY))
        self.transcript.rewrite(kept, "summary" if summary else "fifo")
        self.end_reply()
