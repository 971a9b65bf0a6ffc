"""The Python SDK: `client = Lapse("my-session").wrap(OpenAI())`. docs/connect.md shows every use."""

from memory_core.client.sdk import Lapse

__all__ = ["Lapse"]
