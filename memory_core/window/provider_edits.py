"""The window that the model saw, where the provider compacts or clears the request on its own side."""

from memory_core.events import Clearing
from memory_core.window.blocks import Message


class ProviderEdits:
    def apply(self, window: list[Message], clearing: Clearing | None) -> list[Message]:
        """The same object must come back for an unchanged message from turn to turn."""
        return window
