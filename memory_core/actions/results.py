"""What a tool's result says, without the wrapping that each agent puts around it."""

import re
from collections.abc import Sequence

from memory_core.actions.argv import program
from memory_core.actions.model import CHANGING_VERBS, Action, Effect, Verb
from memory_core.window.blocks import Block

_EDGE_CHARS = 600
_SEARCHES = (("rg",), ("grep",))
_EXIT_CODE = re.compile(
    r"(?:^|[\[(]|\n)(?:(?:The )?(?:process|command) (?:exited|finished|completed|failed) with )?"
    r'(?:exit[ _]?code|exit status|(?<=with )code|<returncode>)[:= ]*(-?\d+)|"(?:exit_?code|returncode)": ?(-?\d+)',
    re.IGNORECASE,
)
# How a tool says that it did nothing.
_REFUSAL = re.compile(
    r"""\W{0,3}(?:(?:tool_use_)?error\b(?![\w.(]| ?=)|fatal:|failed\b|failure\b|traceback \(|\w*(?:Error|Exception): """
    r"|(?:could not|couldn't|cannot|can't|unable to) |(?:permission|access) denied|ENOENT|no such file|file not found"
    r"|file (?:does not exist|has not been read|has been modified)|no replacement was|invalid (?:patch|context|`)"
    r"|apply_patch(?: verification failed|: )|patch (?:failed|rejected)|script failed|(?:the )?user (?:doesn't want|"
    r"rejected|denied)|your proposed edit has|(?:old_?str\w*|string to replace) (?:was )?not found|request timed out"
    r"|(?:cat|sed|head|tail|nl|rm|mv|cp|tee|ls|(?:/bin/)?(?:ba|z)?sh|curl|grep|rg): |错误|失败|无法|找不到|未找到)",
    re.IGNORECASE,
)
_HTTP_ERROR = re.compile(r"\s*(?:HTTP\S* [45]\d\d\b|(?:<html>\s*<head><title>)?(?:429|50[0234]) [A-Z][a-z]+ [A-Z])")
_NO_ERROR = re.compile(r'\W*errors?"?: ?(?:null|false|""|\[\]|0\b|none)', re.IGNORECASE)
# How a program says that it failed, anywhere near the start or the end of its output.
_TROUBLE = re.compile(
    r"^\W{0,3}(?:error\b|fatal\b|FAIL|Traceback \(|panic:|npm ERR|[\w.]*(?:Error|Exception)\b)"
    r"|\b[1-9]\d* (?:failed|errors?)\b"
    r"|BUILD FAIL|command not found|No such file or directory|Permission denied|[Tt]imed? ?out\b|Connection re[fs]"
    r"|\b(?:HTTP\S* |status\W{1,3})(?:4\d\d|5\d\d)\b|\b(?:429|50[0234]) [A-Z]|[Rr]ate limit|Hunk #\d+ FAILED|^ERROR"
    r"|\.Failed$|exit(?:ed with)? (?:code|status):? [1-9]|hook (?:failed|declined)|\*\*\* .{0,80}Error \d|\[rejected\]"
    r"|: (?:fatal )?error\b|\b[1-9]\d* failing|Failures: [1-9]|undefined reference|^错误|[1-9]\d* ?个?\w{0,4}失败",
    re.MULTILINE,
)
# A reply of one short line that is no success is a failure if it has any of these words.
_ONE_LINE_CHARS = 240
_BAD_NEWS = re.compile(
    r"\b(?:error|fail(?:ed|ure)|unavailable|refused|denied|rejected|timed? ?out|not found|invalid|unable"
    r"|unauthori[sz]ed|forbidden|exceeded|too many|try again|retry|bad gateway|could ?n[o']t|cannot"
    r"|connection (?:lost|reset|closed)|unreachable|aborted|E[A-Z]*(?:RESET|REFUSED|TIMEDOUT))\b"
    r"|\"(?:ok|success)\": ?false|错误|失败|超时|重试|拒绝|异常|无法|不可用",
    re.IGNORECASE,
)
_GOOD_NEWS = re.compile(
    r"\W*(?:https?:|created|opened|filed|sent|posted|added|updated|wrote|ok\b|success|done|已|成功)|\[\S+ [0-9a-f]{7}"
    r"""|.*(?:\b(?:0|no) (?:errors?|fail)|"(?:id|number|url)":|"errors?": ?(?:null|false)|已创建|成功)""",
    re.IGNORECASE,
)
_OWN_COMPLAINT = {
    "git": re.compile(r"(?:fatal|error): (?:pathspec|invalid ref|ambiguous|not a git|[Uu]nable to|patch|corrupt)"),
    "patch": re.compile(r"Hunk #\d+ FAILED|malformed patch|can't find file"),
    "apply_patch": re.compile(
        r"[Ff]ailed to (?:find|read|write)|Invalid (?:patch|hunk|[Cc]ontext)|verification failed"
    ),
}


def has_failed(actions: Sequence[Action], result: Block) -> bool:
    """The format's own flag decides, then an exit code, then the wording."""
    if result.failed:
        return True
    head, tail = result.text[:_EDGE_CHARS], result.text[-_EDGE_CHARS:]
    is_file_tool = all(action.verb in CHANGING_VERBS for action in actions)
    if result.failed is False and not is_file_tool:
        # `curl` exits with 0 whatever the server answers.
        return actions[-1].verb is not Verb.READ and _HTTP_ERROR.match(head) is not None
    if any(action.argv for action in actions) and (code := _EXIT_CODE.search(head) or _EXIT_CODE.search(tail)):
        return (code[1] or code[2]) != "0"
    if _REFUSAL.match(head.lstrip().removeprefix("OBSERVATION:\n")) and not _NO_ERROR.match(head):
        return True
    line = head.strip()
    if len(line) <= _ONE_LINE_CHARS and "\n" not in line:
        if _GOOD_NEWS.match(line):
            return False
        if _is_bad_news(line, actions[0]):
            return True
    shows_content = all(action.effect in (Effect.FETCH, Effect.NONE) for action in actions)
    is_quiet_tool = is_file_tool and not actions[0].argv
    return not shows_content and not is_quiet_tool and bool(_TROUBLE.search(head) or _TROUBLE.search(tail))


def _is_bad_news(line: str, action: Action) -> bool:
    """A line of a file or a search hit may say anything, and so may a file's name."""
    if action.argv[:1] in _SEARCHES or (action.verb is Verb.READ and action.path not in line):
        return False
    return _BAD_NEWS.search(line.replace(action.path, "")) is not None


def took_effect(action: Action, actions: Sequence[Action], failed: bool, output: str) -> bool:
    """Whether one action of a call did its work. A chain can fail after it has changed a file."""
    if not action.argv:
        return not failed
    name, head = program(action.argv[0]), output[: 2 * _EDGE_CHARS]
    if name in _OWN_COMPLAINT:
        complained = _OWN_COMPLAINT[name].search(head) is not None
    else:
        signs = (f"\n{name}: ", f"{action.path}: Permission", f"{action.path}: No such")
        complained = any(sign in f"\n{head}" for sign in signs)
    if complained:
        return False
    runs_later = actions[-1].argv != action.argv and actions[-1].effect is not Effect.NONE
    return not failed or (runs_later and not re.search(r"(?i)user (?:doesn't want|rejected|denied)|: cd: ", head))


def returns_file(actions: Sequence[Action]) -> bool:
    """Whether the call's result is the content of files."""
    return any(action.verb is Verb.READ for action in actions)
