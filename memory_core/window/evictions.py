"""Tells from a window's change, and the agent's reports, what was evicted and why."""

import re
from collections.abc import Sequence

from memory_core.window.blocks import Kind, Mark, Source
from memory_core.window.timeline import Eviction, Report, Stay, Turn
from memory_core.window.tracker import Diff

# One block set an eviction off if it is this large, and this share of the window that it overfilled.
TRIGGER_TOKENS = 2_000
TRIGGER_SHARE = 0.08

_STANDING = (Source.SYSTEM, Source.TOOLS)
_REASONS_WITHOUT_SUMMARY = frozenset({"fifo", "weighted", "truncated", "stale", "cleared", "rewind"})
_SUMMARY_OPENING = re.compile(
    r"summary|summari[sz]ed|recap\b|so far\b|(previous|earlier|prior) (conversation|context|messages)|compact(ed|ion)"
    r"|摘要|总结|概要|之前的对话|此前",
    re.IGNORECASE,
)
_OPENING_CHARS = 160
# Stricter, because a system prompt may speak of summaries without holding one.
_SUMMARY_HEADING = re.compile(
    r"(?:summary (?:of (?:the |our )?(?:conversation|chat|session|earlier|previous|prior|work)|so far)"
    r"|(?:conversation|history|running|previous) summary|^\W{0,4}summary|(?:对话|历史|会话)的?(?:摘要|总结))"
    r"[\w ]{0,30}[:：>\n]",
    re.IGNORECASE | re.MULTILINE,
)
_FIGURES = re.compile(r"\d+")
# A text with no mark that takes the place of this many blocks is more than the next thing said.
SWEEPING_BLOCKS = 4


def lost_blocks(diff: Diff) -> list[Stay]:
    """What left, apart from a system prompt or tool definition that a new version replaced."""
    renewed = {(stay.source, stay.block.name) for stay in diff.entered if stay.source in _STANDING}
    return [stay for stay in diff.left if (stay.source, stay.block.name) not in renewed]


def find_summaries(diff: Diff, reports: Sequence[Report]) -> list[Stay]:
    """The entering blocks that stand for what left: known by a mark, by a report, or by their place."""
    if marked := [stay for stay in diff.entered if stay.source is Source.SUMMARY]:
        return marked
    if not diff.left and not reports:
        return []
    texts = [stay for stay in diff.entered if stay.block.kind is Kind.TEXT and stay.block.mark is Mark.NONE]
    if reported := [report.summary.strip() for report in reports if report.summary.strip()]:
        # A system prompt that carries the summary is still the system prompt.
        prompts = {diff.after[stay] for stay in diff.left if stay.source is Source.SYSTEM}
        holders = [stay for stay in texts if any(summary in stay.block.text for summary in reported)]
        return [stay for stay in holders if stay.source is not Source.SYSTEM or diff.after[stay] not in prompts]
    if reports and all(report.reason in _REASONS_WITHOUT_SUMMARY for report in reports):
        texts = [stay for stay in texts if opens_like_a_summary(stay.block.text)]
    return _summary_by_place(diff, texts)


def opens_like_a_summary(text: str) -> bool:
    return _SUMMARY_OPENING.search(text, 0, _OPENING_CHARS) is not None


def _summary_by_place(diff: Diff, texts: list[Stay]) -> list[Stay]:
    history = [stay for stay in diff.left if stay.source not in _STANDING] if texts else []
    if not history:
        return []
    replaced = {stay.source for stay in diff.left}
    vacated = {_place(diff, stay) for stay in history}
    newcomers = [stay for stay in diff.entered if stay.source is not Source.TOOLS]
    if Source.SYSTEM in replaced:
        newcomers = [stay for stay in newcomers if stay.source is not Source.SYSTEM]
    first_in_place = {_place(diff, stay): stay for stay in reversed(newcomers)}
    for stay in texts:
        if stay.source is Source.SYSTEM and Source.SYSTEM in replaced:
            continue
        in_place = _place(diff, stay) in vacated
        displaces_history = in_place or stay not in diff.appended
        if displaces_history and opens_like_a_summary(stay.block.text):
            return [stay]
        if in_place and first_in_place[_place(diff, stay)] is stay and _stands_in(stay, history, diff):
            return [stay]
    return []


def _stands_in(stay: Stay, history: list[Stay], diff: Diff) -> bool:
    """Whether a text with nothing to mark it can be a summary, rather than the next thing said or a rewording."""
    if len(history) == 1 and history[0].source is stay.source:
        return False
    if stay not in diff.appended or (history[0].source is Source.SUMMARY and history[0].block.role == stay.block.role):
        return True
    if stay.source is Source.ASSISTANT:
        # A reply is followed by its calls or by the user's answer, so one that ends the window is no reply.
        return len(history) >= SWEEPING_BLOCKS and stay is diff.appended[-1]
    return not _is_rewind(history, diff)


def _summary_in_prompt(diff: Diff) -> str:
    """The summary that a rewritten system prompt has come to end with."""
    was, now = (
        "\n".join(s.block.text for s in stays if s.source is Source.SYSTEM) for stays in (diff.left, diff.entered)
    )
    heading = _SUMMARY_HEADING.search(now) if was else None
    if not heading:
        return ""
    summary = now[heading.start() :]
    # Where only its figures differ, a clock or a counter has moved.
    return "" if _FIGURES.sub("", summary) in _FIGURES.sub("", was) else summary


def _place(diff: Diff, stay: Stay) -> Stay | None:
    """The last block of history that stayed before this one; None at the start of the history."""
    before = diff.after[stay]
    return None if before is None or before.source in _STANDING else before


def _is_rewind(lost: list[Stay], diff: Diff) -> bool:
    """The end of the conversation was cut off, and what the model last did is not there either."""
    end = _place(diff, lost[0])
    if end is None or any(diff.after.get(stay) is not end for stay in lost) or end is not diff.last_kept:
        return False
    if diff.appended:
        speaks_again = all(stay.source in (Source.USER, Source.MEDIA) for stay in diff.appended)
        return speaks_again and lost[0].source is Source.USER
    # No policy trims the newest steps and keeps the ones before them.
    steps = {stay.since for stay in lost if stay.block.role == "assistant"}
    return len(steps) > 1 and end.block.role in ("assistant", "tool")


def build_eviction(
    turn: Turn, lost: list[Stay], summaries: list[Stay], diff: Diff, reports: Sequence[Report]
) -> Eviction:
    texts = [stay.block.text for stay in summaries if stay.block.mark is not Mark.SEALED]
    summary = "\n\n".join(texts or [report.summary for report in reports if report.summary])
    if not summary and len(lost) < len(diff.left):
        summary = _summary_in_prompt(diff)
    reason = next((report.reason for report in reports if report.reason), "")
    reason = reason or ("summary" if summary or summaries else _infer_reason(lost, diff))
    eviction = Eviction(turn, reason, bool(reports), lost, summaries, summary)
    for stay in lost:
        stay.eviction = eviction
    return eviction


def find_trigger(newest: Sequence[Stay], window_tokens: int) -> Stay | None:
    """The block, of those that arrived last, that pushed the others out."""
    candidates = [stay for stay in newest if stay.source not in (*_STANDING, Source.SUMMARY)]
    largest = max(candidates, key=lambda stay: stay.block.tokens, default=None)
    if largest and largest.block.tokens >= max(TRIGGER_TOKENS, TRIGGER_SHARE * window_tokens):
        return largest
    return None


def _infer_reason(lost: list[Stay], diff: Diff) -> str:
    if any(stay.block.supersedes for stay in diff.entered):
        return "summary"
    seen = [stay for stay in lost if stay in diff.after]
    stand_ins = {stay.call: stay for stay in diff.entered if stay.placeholder}
    if seen and all(stay.call in stand_ins for stay in seen):
        cut = any(_is_cut_from(stand_ins[stay.call], stay) for stay in seen)
        return "truncated" if cut else "cleared"
    if seen and _is_rewind(seen, diff):
        return "rewind"
    places = {_place(diff, stay) for stay in seen}
    from_the_start = len(places) == 1 and all(place is None or place.source is Source.USER for place in places)
    return "fifo" if from_the_start else "dropped"


def _is_cut_from(short: Stay, whole: Stay) -> bool:
    opening = short.block.text[:40]
    return len(opening) == 40 and whole.block.text.startswith(opening)
