from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.events import Details
from memory_core.window.blocks import Block, Kind, Message, Slot
from memory_core.window.timeline import Turn
from memory_core.window.tracker import Tracker


def message(*texts):
    blocks = tuple(Block(Kind.TEXT, "user", text, tokens=ord(text)) for text in texts)
    return Message("".join(texts).encode(), Slot.MESSAGE, blocks)


A, B, C, D, E = map(message, "abcde")
MESSAGES = [A, B, C, D, E, message("a", "f"), message("f", "g", "g"), message()]
some_messages = st.lists(st.sampled_from(MESSAGES), max_size=8)


@st.composite
def sessions(draw):
    """Each window cuts a slice out of the one before, puts something in its place, and appends."""
    windows = [draw(some_messages)]
    for _ in range(draw(st.integers(1, 6))):
        last = windows[-1]
        start, stop = sorted(draw(st.integers(0, len(last))) for _ in range(2))
        windows.append(last[:start] + draw(st.just([]) | some_messages) + last[stop:] + draw(some_messages))
    return windows


def play(windows):
    tracker = Tracker()
    for number, window in enumerate(windows, 1):
        before = list(tracker)
        diff = tracker.advance(window, Turn(str(number), number, Details()))
        tracker.admit(diff.entered)
        yield tracker, before, diff


def texts(stays):
    return [stay.block.text for stay in stays]


@settings(max_examples=300)
@given(sessions())
def test_each_diff_agrees_with_comparing_the_whole_windows(windows):
    for window, (tracker, before, diff) in zip(windows, play(windows), strict=True):
        now = list(tracker)
        assert texts(now) == [block.text for message in window for block in message.blocks]
        assert Counter(texts(diff.entered)) == Counter(texts(now)) - Counter(texts(before))
        assert diff.entered == [stay for stay in now if stay not in before]
        assert diff.left == [stay for stay in before if stay not in now]
        assert all(stay.left for stay in diff.left) and not any(stay.left for stay in now)
        assert tracker.by_source.total() == sum(message.tokens for message in window)
        kept = [stay for stay in now if stay in before]
        assert diff.last_kept is (kept[-1] if kept else None)
        assert diff.appended == now[now.index(kept[-1]) + 1 if kept else 0 :]
        assert diff.prefix_break is next((was for at, was in enumerate(before) if now[at : at + 1] != [was]), None)
        for order, changed in ((before, diff.left), (now, diff.entered)):
            for stay in changed:
                assert diff.after[stay] is next((s for s in order[: order.index(stay)][::-1] if s in kept), None)


def test_of_equal_messages_the_oldest_leaves():
    *_, (_, before, diff) = play([[A, B, C, B], [A, C, B]])
    assert diff.left == [before[1]]


def test_a_block_that_moves_to_another_message_has_not_left():
    *_, (_, _, diff) = play([[A], [message("a", "f")]])
    assert (texts(diff.entered), diff.left) == (["f"], [])
