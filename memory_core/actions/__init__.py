"""Tool calls to actions."""

from collections.abc import Mapping, Sequence

from memory_core.actions.model import Action, Verb
from memory_core.jsonio import Json
from memory_core.window.blocks import Block


class Interpreter:
    """Reads one session's calls in order. `tools` are a project's own additions to the tool table."""

    def __init__(self, tools: Mapping[str, Json] | None = None) -> None:
        self.cwd = ""

    def set_cwd(self, cwd: str) -> None:
        """The sender has said where the agent works."""
        self.cwd = cwd

    def actions(self, name: str, arguments: Json) -> tuple[Action, ...]:
        return (Action(Verb.OTHER),)


def describe(name: str, arguments: Json, actions: Sequence[Action]) -> str:
    """A one-line label of at most 120 characters, such as `read src/app.py` or `mvn -q test`."""
    return name


def has_failed(actions: Sequence[Action], result: Block) -> bool:
    return bool(result.failed)


def returns_file(actions: Sequence[Action]) -> bool:
    """Whether the call's result is the content of files."""
    return any(action.verb is Verb.READ for action in actions)
