"""Tool calls to actions."""

from memory_core.actions.interpreter import Interpreter
from memory_core.actions.labels import describe
from memory_core.actions.model import Action, Effect, Hunk, Verb
from memory_core.actions.results import has_failed, returns_file
from memory_core.actions.tools import validate_tools

__all__ = [
    "Action",
    "Effect",
    "Hunk",
    "Interpreter",
    "Verb",
    "describe",
    "has_failed",
    "returns_file",
    "validate_tools",
]
