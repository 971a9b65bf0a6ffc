"""The English and Chinese cues by which prose speaks of edits, and the words that it shares with code."""

import re
from collections.abc import Iterable


def _cues(english: str, chinese: str = "") -> re.Pattern[str]:
    """Both are patterns that spaces separate; `_` stands for a space."""
    words = "|".join(cue.replace("_", r"\s+") for cue in english.split())
    return re.compile("|".join([rf"(?<![a-z])(?:{words})(?![a-z])", *chinese.split()]), re.IGNORECASE)


# Asks to take work back, and needs no object to be understood.
UNDO = _cues(
    r"revert\w* undo\w* undid roll(?:ed|ing)?_?(?:\S+_){0,3}back restor\w+ discard\w* scrap\w*"
    r" start_(?:over|again|fresh)"
    r" (?:put|change|switch|go|going|set|bring|move|take|turn|get)\w*_(?:\S+_){0,6}back(?!_to_work)"
    r" back_(?:to(?!_work)|out) back_\w+_out"
    r" (?:throw|toss)_(?:\S+_){0,5}(?:away|out) (?:way|how|as|what)_(?:it|they|things|we)_(?:was|were|had)"
    r" never_?mind changed?_(?:of|my|our)_(?:mind|plans?) forget_(?:about|it|that|the) clean_slate from_scratch"
    r" (?:old|original|previous)_(?:\w+_)?(?:way|value|version|behaviou?r|one|code|name|setting)s?"
    r" reset_(?:it|that|this|everything|all|your|the_(?:repo|branch|file|changes|work|tree)\w*)"
    r" (?:better|fine|nicer|worked|right|okay)_(?:before|earlier|previously)"
    r" prefer\w*_(?:\S+_){0,3}(?:before|old|earlier)"
    r" wipe abandon\w* bin ditch nuke dead_end clean_(?:working_)?tree",
    "撤销 撤回 撤掉 回滚 回退 还原 恢复 改回 换回 退回 调回 变回 放回 加回 原来 原样"
    " (?:之前|以前|刚才).{0,8}好 不如(?:之前|以前) 之前的(?:写法|版本|值|实现|样子|配置) 算了 不要了 放弃 丢弃 重来",
)
# Turns the work in another direction.
TURN = _cues(
    r"actually instead rather no_longer any_?more after_all on_second_thought turns_out too_\w+ wrong mistake"
    r" (?:don't|dont|do_not|doesn't|won't|didn't)_(?:need|want|like|work|help) not_(?:needed|necessary|required)"
    r" unnecessary overkill broke\w* breaks? regress\w+ worse"
    r" simplif\w+ simpler (?:must|has_to|have_to|needs?_to)_(?:\w+_)?(?:support|run|work|stay|remain|be) compatib\w+"
    r" leave_(?:\S+_){1,4}(?:alone|for|out|as) postpone defer hold_off out_of_scope stick_(?:to|with) match"
    r" nah nope ^no(?=[,.!]) ugly awful terrible hate dislike not_(?:good|great|right|what|a_fan) bad_idea used_to"
    r" downgrade switch_to decided requirements? reject\w* complain\w* can't cannot stop disable (?:only|still)_\w+s"
    r" (?:good|great|nice|fine|thanks|works)\W+(?:\w+\W+){0,3}(?:but|though|however)(?!\W+(?:first|before|also|keep))"
    r" expects? (?:depends?|rel(?:y|ies))_on",
    "其实 不用 不需要 没必要 改成 改为 换成 改用 太[^阳] 不对 不行 错了 兼容 简化 需求 决定 取消"
    " 还是(?!没|不|失败|报错) (?:好的?|不错|可以)[，。！](?:不过|但是)",
)
REMOVAL = _cues(
    r"remove drop delete get_rid lose (?:take|rip|strip)_(?:\S+_){0,4}out clean_?up", "去掉 删 移除 拿掉 清理"
)
NEGATED = re.compile(r"(?:\b(?:don't|dont|do not|never|without|not)\s+(?:\w+\s+)?|不要|别|不能|不许)$", re.IGNORECASE)
# Asks for something more, or for no change at all.
ADDITION = _cues(
    r"add write document append create run check look explain describe review read show list summari[sz]e tell",
    "添加 增加 加上 加个 加一 新增 补充 补上 写 运行 看 检查 解释 说明",
)
# Opens an order for other work, or only acknowledges.
ERRAND = _cues(
    r"(?:^|(?<=[.!,]))\W{0,9}(?:(?:please|can_(?:you|we)|could_you|let's|and|just)\W+){0,2}(?:fix|finish|implement|build"
    r"|update|tidy|format|commit|push|merge|rename|bump|translate|test|open|find|investigate|sort|do|resume"
    r"|release|publish|deploy)"
    r" ^\W*(?:y|yes|yeah|yep|ok|okay|sure|thanks|thank_you|go|lgtm|done)(?!\W+but)",
    r"(?:^|[请再先]|帮我|把[^，。]{1,20})(?:更新|修复|实现|完成|提交|优化|整理|翻译|重命名)"
    r" ^\W*(?:好|是的|嗯|可以|行|谢谢)",
)
MOVING_ON = _cues(
    r"^\W*(?:\w+\W+){0,3}(?:now|next|also|then|meanwhile) continue carry_on keep_going go_(?:on|ahead) proceed"
    r" move_on moving_on unrelated separately by_the_way btw good great fine perfect nice works",
    "接下来 下一步 然后 另外 顺便 继续 接着 很好 不错 没问题",
)
TEMPORARY = _cues(
    r"temporar\w+(?!_(?:files?|folder|director(?:y|ies)|worktree|branch)\b)"
    r" for_(?:a_moment|now_to|debugging) just_to_(?:see|check|test|confirm|try)"
    r" (?:then|and|afterwards?)_(?:revert|undo|restore|(?:put|change|set|switch)_(?:\S+_){1,3}back)",
    "临时(?!文件|目录) 暂时 [再后](?:改回|恢复|还原|撤销)",
)
# The agent shows that it knows the edit to be its own.
OWN_WORK = _cues(
    r"my_(?:\w+_){0,3}(?:changes?|edits?|fix|patch|attempt|mistake|addition|workaround)"
    r" (?:I|we)(?:'ve|_have|_had)?_(?:just_|earlier_|previously_)?(?:added|changed|made|introduced|removed|set|raised)",
    "我(?:刚才|之前|先前|刚刚)",
)
INVESTIGATING = _cues(
    r"why debug\w* investigat\w+ diagnos\w+ (?:find|figure|work)_out track_down root_cause flaky hangs?",
    "为什么 排查 定位 调试 原因 怎么回事",
)
OUTPUT = _cues(
    r"print\w* output\w* display\w* show\w* log(?:s|ging)? report\w* message progress", "打印 输出 显示 日志 提示"
)
TIDYING = _cues(
    r"unused dead_code no_(?:longer|callers|references|usages) never_used not_used",
    "未使用 没用 无用 不再使用 没有用到",
)
# The user says that the work is safe in git.
COMMITTED = _cues(
    r"(?:I|we)(?:'ve|_have)?_(?:just_|already_)?(?:committed|checked_in)(?!_to)"
    r" (?:everything|all|it|that)(?:'s|_is)_(?:now_|already_|all_)?committed",
    "我(?:已经?|刚才?|都)+(?:提交|commit)",
)
# In a summary: a change of a stated sort was made.
CHANGED = _cues(
    r"(?!(?:look|review|check|inspect|examin|open|search|view|explor|analy[sz]|investigat|identifi|notic|ask|request"
    r"|want|ne|spe|start|discuss|confirm|verifi|test|fail|pass|us|relat|call|nam|locat|defin|stor|bas|learn|scann"
    r"|studi|list|trac|report|edit|modifi|updat|touch|work|consider|mention|skimm|brows|expect|finish|complet"
    r"|profil|install|measur|reproduc|execut|observ|diagnos|determin|discover|gather|queri|audit|continu)ed\b)"
    r"[a-z]{2,}ed set made put split cut took now after_the_(?:fix|change)",
    "已(?!经?[看读阅查检分了浏完]) [加改删除换调升降整增设置复掉用]了"
    " 改为 改成 调到 调为 调整为 提高到 降到 换成 新增 → -> =>",
)
TOUCHED = _cues(r"edited modified updated touched wrote rewrote changes? edits? done", "修改 更新 改动")
NOT_DONE = _cues(
    r"to-?do next remaining pending wants? asked needs? should will must plan(?:s|ning)? goal task not_(?:yet|been)",
    "待办 下一步 接下来 需要 尚未 还没 计划 希望 要求 任务 目标",
)

_ASKING = re.compile(
    r"\W*(?:is|are|was|do|does|did|what|which|why|how|where|when|who)\b(?! not)|.*[?？吗]$", re.IGNORECASE
)
SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|[。！？；\n]")
FILE_NAME = re.compile(r"(?<![\w-])[\w-]{1,80}\.[A-Za-z]{1,5}\b(?!\()", re.ASCII)
# Files that people name without an ending.
BARE_FILE_NAME = re.compile(
    r"\b(?:readme|changelog|dockerfile|makefile|gemfile|jenkinsfile)\b", re.ASCII | re.IGNORECASE
)
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*")
_NAME = re.compile(r"[A-Za-z_]\w*|\d+(?:\.\d+)*|[\u4e00-\u9fff]+", re.ASCII)
_HAN_PAIR = re.compile(r"(?=([\u4e00-\u9fff]{2}))")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ion|es|ed|[sey])$")
_COMMON_WORDS = """
    the and for not but with from into that this then than them they its was were are has have had will would can could
    should please now also all any some each one two new old use using make made get set add fix let you your our out
    too more less when where what why how which there here just only still again after before because about over
    def class return self import const var function func public private static void else elif int str string
    none null nil true false file code line change edit update src lib main test value user work
"""


# What Chinese prose calls the things that code names in English.
_GLOSSARY = {
    "缓存": "cache", "超时": "timeout", "重试": "retry", "连接": "connection pool", "日志": "log", "索引": "index",
    "端口": "port", "校验": "validate", "验证": "validate verify", "分页": "page", "线程": "thread", "并发": "worker",
    "进程": "worker", "限制": "limit", "上限": "max limit", "限流": "rate limit", "版本": "version", "排序": "sort",
    "权限": "permission", "密码": "password", "颜色": "color", "批量": "batch", "批次": "batch", "大小": "size",
    "过期": "expire ttl", "间隔": "interval", "延迟": "delay", "编码": "encoding", "时区": "timezone", "加锁": "lock",
    "判断": "check", "检查": "check", "异常": "exception error", "背景": "background", "字体": "font", "开关": "flag",
    "事务": "transaction", "折扣": "discount", "税率": "tax", "阈值": "threshold", "副本": "replica", "内存": "memory",
}  # fmt: skip


_CONSTRUCTS = [
    (re.compile(keyword, re.MULTILINE), description)
    for keyword, description in (
        (r"^(?:if|unless|assert|guard)\b", "check guard validation condition early"),
        (r"^(?:try\b|except\b|rescue\b)|\bcatch\b", "error handling exception fallback"),
    )
]


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())


_COMMON = frozenset(map(_stem, _COMMON_WORDS.split()))


def words(texts: Iterable[str]) -> set[str]:
    """The stems of the words in prose or in identifiers, the numbers, and pairs of Chinese characters."""
    text = "\n".join(texts)
    pieces = {_stem(piece) for piece in set(_PIECE.findall(text)) if len(piece) > 2 or piece[0].isdigit()}
    pairs = set(() if text.isascii() else _HAN_PAIR.findall(text))
    return (pieces - _COMMON) | pairs | {_stem(word) for pair in pairs for word in _GLOSSARY.get(pair, "").split()}


def constructs(lines: Iterable[str]) -> set[str]:
    """The words by which people describe such code."""
    text = "\n".join(lines)
    return words(description for keyword, description in _CONSTRUCTS if keyword.search(text))


def names(texts: Iterable[str]) -> set[str]:
    """Whole identifiers and numbers."""
    found = {name.lower() for name in _NAME.findall("\n".join(texts))}
    return {
        name
        for name in found
        if name[0].isdigit() or name in ("true", "false") or (len(name) > 2 and _stem(name) not in _COMMON)
    }


def without_questions(text: str) -> str:
    return " ".join(part for part in re.findall(r"[^.!?。！？\n]+[.!?。！？]?", text) if not _ASKING.match(part))


def asks(cues: re.Pattern[str], text: str) -> bool:
    """Whether a cue stands in the text with no "don't" before it."""
    return any(not NEGATED.search(text, max(0, cue.start() - 30), cue.start()) for cue in cues.finditer(text))
