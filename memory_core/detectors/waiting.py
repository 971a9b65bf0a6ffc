"""Tells polling and waiting, which repeat by design, from other calls."""

import re

from memory_core.actions.content import payload
from memory_core.actions.model import END, Action, Effect, Verb, telling_in
from memory_core.window.timeline import Call

_PAUSES = ("sleep", "wait", "watch")
_MAX_STATUS_CHARS = 300
_NOT_YET = re.compile(
    r"\b(?:in[ _-]?progress|pending|queued|waiting|processing|provisioning|not (?:yet|ready)|still \w+ing"
    r"|no new \w+)\b|\b(?:status|state|phase|is)\W{1,4}(?:running|starting|building|deploying)\b|^\W*running\W*$"
    r"|\bnot (?:finished|done|complete)|\b(?:done|ready|completed?|finished)\W{1,4}false|ContainerCreating"
    r"|进行中|运行中|排队中|等待中|处理中",
    re.IGNORECASE,
)
_TOLD_TO_REPEAT = re.compile(
    r"\b(?:wait (?:for|until|till)|poll|keep an eye|keep checking|(?:tell me|let me know|ping me) (?:when|once))\b"
    r"|\b(?:run|repeat)\b[^.]{0,60} (?:\d+|three|four|five|ten|several|a few) times|\bbest of \w+ runs"
    r"|(?:跑|运行|执行|重复).{0,12}[\d三四五十几] ?[次遍]|轮询|盯着|等待|等它|等到|等.{1,12}(?:完|结束|就绪)",
    re.IGNORECASE,
)
# No amount of waiting mends these.
_HOPELESS = re.compile(
    r"command not found|not a git repo|permission denied|unknown (?:flag|option)|usage:", re.IGNORECASE
)
_LOG = re.compile(r"\.(?:log|out|output|pid|status|done)$|(?:^|/)logs?/")
_KERNEL_STATE = ("/proc/", "/sys/")
_PROGRESS = re.compile(r"(?:status|progress)[^/.]*(?:\.(?:txt|json|csv))?$")


def is_polling(call: Call, request: str) -> bool:
    """`request` is what the user asked last."""
    telling = telling_in(call.actions)
    if call.failed and _HOPELESS.search(call.output or "", 0, _MAX_STATUS_CHARS):
        return False
    if is_pause(call) or (telling and all(map(_looks_at_state, telling))):
        return True
    output = call.output or ""
    if len(output) > 2 * _MAX_STATUS_CHARS or any(_is_source_code(action) for action in telling):
        return False
    if _TOLD_TO_REPEAT.search(request, 0, _MAX_STATUS_CHARS):
        return True
    if call.failed:
        return False
    status = payload(output)
    return len(status) <= _MAX_STATUS_CHARS and " | " not in status and _NOT_YET.search(status) is not None


def is_pause(call: Call) -> bool:
    return any(
        action.argv[0] in _PAUSES if action.argv else action.effect is Effect.POLL and _is_named_pause(call.name)
        for action in call.actions
    )


def _is_named_pause(name: str) -> bool:
    return any(word in name.lower() for word in _PAUSES)


def _looks_at_state(action: Action) -> bool:
    if action.effect is Effect.POLL or action.path.startswith(_KERNEL_STATE):
        return True
    if action.lines is not None and (action.lines[0] < 0 or action.lines[1] == END):
        return _LOG.search(action.path) is not None
    counts = action.argv[:1] == ("wc",) or action.argv[:2] == ("grep", "-c")
    return counts and any(pattern.search(action.argv[-1]) for pattern in (_LOG, _PROGRESS))


def _is_source_code(action: Action) -> bool:
    if action.verb is Verb.READ:
        return not _LOG.search(action.path) and not _PROGRESS.search(action.path)
    return action.effect is Effect.CHANGE or action.argv[:1] in (("rg",), ("grep",))
