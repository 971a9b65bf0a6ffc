"""Tells a traced conversation's own turns from other model calls that carry its id."""

import re
from collections import deque
from enum import Enum, auto
from functools import cached_property

from memory_core.window.blocks import Block, Kind, Mark, Message

# Calls that were set aside, and conversations that were left, in case one of them goes on.
REMEMBERED_WINDOWS = 8
# Two system prompts are one agent's if they open alike or share this much of their words.
_OPENING_CHARS = 80
_SHARED_WORDS = 0.6
_CHORE = re.compile(r"\btitle|summar|recap\b|compact|condens|classif|extract|标题|摘要|总结", re.IGNORECASE)
_CHORE_CHARS = 400


class Relation(Enum):
    CONTINUES = auto()
    # A title or a summary, say: the conversation's window is untouched.
    ASIDE = auto()
    # Another conversation takes over, such as a subagent's: nothing of the one before was lost.
    STARTS_ANEW = auto()


class SideCalls:
    def __init__(self) -> None:
        self._others: deque[_Window] = deque(maxlen=REMEMBERED_WINDOWS)

    def relate(self, current: list[Message], window: list[Message]) -> Relation:
        """`current` is the conversation's window so far."""
        if not current or _plainly_continues(current, window):
            return Relation.CONTINUES
        before, now = _Window(current), _Window(window)
        if _continues(before, now):
            return Relation.CONTINUES
        resumed = next((other for other in self._others if _grows_from(other, now)), None)
        if not resumed and not (before.is_one_shot and now.outweighs(before)):
            self._others.appendleft(now)
            return Relation.ASIDE
        if resumed:
            self._others.remove(resumed)
            # What looked like a side call was a hand-over, or an unmarked summary in place of the history.
            if now.shares_replies(before) or not (before.has_setup or now.has_setup or before.is_one_shot):
                return Relation.CONTINUES
        self._others.appendleft(before)
        return Relation.STARTS_ANEW


class _Window:
    """Compared by blocks, since two instrumentations spell the same message differently."""

    def __init__(self, messages: list[Message]) -> None:
        blocks = [block for message in messages for block in message.blocks]
        self.tools = {block.name for block in blocks if block.kind is Kind.TOOL}
        self.prompt = "\n".join(block.text for block in blocks if block.role == "system" and block.kind is Kind.TEXT)
        self.history: list[Block] = [block for block in blocks if block.role != "system"]
        self.tokens = sum(block.tokens for block in blocks)
        self.has_setup = bool(self.tools or self.prompt)
        self.has_replies = any(block.role != "user" for block in self.history)
        self.is_one_shot = not self.tools and not self.has_replies

    @cached_property
    def keys(self) -> set[int]:
        return {block.key for block in self.history}

    def shares_history(self, other: "_Window") -> bool:
        return not self.keys.isdisjoint(other.keys)

    def shares_replies(self, other: "_Window") -> bool:
        """A harness gives each of its agents some of the same instructions, but never another's replies."""
        return any(block.role != "user" and block.key in other.keys for block in self.history)

    def has_reply_since(self, earlier: "_Window") -> bool:
        return any(block.role != "user" and block.key not in earlier.keys for block in self.history)

    def asks_for_a_chore(self) -> bool:
        if self.tools:
            return False
        requests = [self.prompt, *(block.text for block in self.history[-1:] if block.role == "user")]
        return any(_CHORE.search(request, 0, _CHORE_CHARS) for request in requests)

    def outweighs(self, other: "_Window") -> bool:
        return not self.is_one_shot or self.tokens > other.tokens


def _plainly_continues(current: list[Message], window: list[Message]) -> bool:
    """The usual case, at no cost: it opens as before, and still holds the last message."""
    return bool(window) and window[0] is current[0] and current[-1] in reversed(window)


def _continues(before: _Window, now: _Window) -> bool:
    keeps_latest = bool(before.history) and before.history[-1].key in now.keys
    if before.tools and not now.tools:
        # An agent may take the tools away to force an answer, but then it keeps its prompt and history.
        return keeps_latest and _is_same_prompt(before.prompt, now.prompt)
    if before.prompt and now.prompt:
        if _is_same_prompt(before.prompt, now.prompt) or (before.tools & now.tools and now.shares_replies(before)):
            return True
        # The prompt may be written anew for each turn.
        keeps_thread = keeps_latest and (now.shares_replies(before) or not before.has_replies)
        return keeps_thread and now.has_reply_since(before) and not now.asks_for_a_chore()
    if not before.tools.isdisjoint(now.tools) or any(
        block.mark in (Mark.SUMMARY, Mark.SEALED) for block in now.history
    ):
        return True
    # With no set-up to go by, the history decides. Trimming may have taken the system prompt with it.
    follows_a_chore = before.is_one_shot and before.asks_for_a_chore()
    return now.has_replies and (keeps_latest or not (now.has_setup or follows_a_chore))


def _grows_from(earlier: _Window, now: _Window) -> bool:
    """The model has answered the earlier window, and been called again."""
    is_same_agent = _is_same_prompt(earlier.prompt, now.prompt) and not now.asks_for_a_chore()
    return now.has_reply_since(earlier) and now.shares_history(earlier) and is_same_agent


def _is_same_prompt(one: str, other: str) -> bool:
    if one[:_OPENING_CHARS] == other[:_OPENING_CHARS]:
        return True
    if not one or not other:
        return False
    words, others = set(one.split()), set(other.split())
    return one in other or other in one or len(words & others) >= _SHARED_WORDS * len(words | others)
