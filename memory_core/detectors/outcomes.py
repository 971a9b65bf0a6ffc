"""What came of a call."""

from memory_core.actions.model import Action, Effect
from memory_core.actions.results import took_effect
from memory_core.window.blocks import Kind
from memory_core.window.timeline import Call


def changes_made(call: Call) -> list[Action]:
    """The call's changes that went through."""
    changes = [action for action in call.actions if action.effect is Effect.CHANGE]
    output = (call.output or "") if changes else ""
    return [action for action in changes if took_effect(action, call.actions, call.failed, output)]


def media_of(call: Call) -> tuple[int, ...]:
    """The keys of the images that came with its result, whose text then says little."""
    return tuple(block.key for block in call.result.message.blocks if block.kind is Kind.MEDIA) if call.result else ()
