"""Single words and short phrases, separated by commas. English words match in any inflection."""

from memory_core.rules.model import Act

SHORTHAND = {
    "u": "you",
    "pls": "please",
    "plz": "please",
    "ur": "your",
    "w/o": "without",
    "w/": "with",
    "b4": "before",
    "til": "until",
    "wanna": "want to",
    "youre": "you're",
    "ive": "i've",
    "weve": "we've",
    "theyre": "they're",
}

VERBS = {
    Act.CHANGE: (
        "change, touch, modify, modification, alter, mess with, mess around with, mess up, tamper with, fiddle with, "
        "tinker with, meddle with, go near, lay a finger on, go into, work anywhere, write to, "
        "write into, work on, work in, edit, "
        "update, overwrite, rewrite, refactor, tweak, adjust, patch, bump, upgrade, downgrade, hand-edit, regenerate, "
        "implement, implementation, apply, break, weaken, loosen, replace, restructure, reorganize, reorganise, "
        "rework, revise, redesign, alteration, write in, write inside, 修改, 改, 改动, 动, 碰, 触碰, 更改, 变更, "
        "变动, 编辑, 调整, 更新, 覆盖, 重写, 重构, 升级, 降级, 写入, 乱改, 乱动, 改变, 改掉, 动手, 干, 干活, 变, "
        "实现, 破坏, 手改, 替换, 更动"
    ),
    Act.CREATE | Act.WRITE: (
        "add, addition, create, introduce, write, written, generate, pull in, bring in, put, insert, append, include, "
        "make, 添加, 加, 新增, 增加, 创建, 新建, 引入, 写, 生成, 加入, 引, 加上, 带, 带上, 包含, 建, 编写"
    ),
    Act.DELETE: (
        "delete, deletion, remove, removal, drop, wipe, erase, destroy, get rid of, truncate, rename, move, 删除, 删, "
        "删掉, 移除, 去掉, 清空, 重命名, 移动, 改名"
    ),
    Act.READ: (
        "read, open, look at, look in, look into, look inside, view, peek at, inspect, 读, 读取, 查看, 看, 打开, 阅读"
    ),
    Act.READ | Act.CHANGE | Act.RUN: "access, 访问",
    Act.RUN: (
        "run, ran, execute, invoke, launch, prefix, wrap, rerun, trigger, connect to, hit, 运行, 跑, 执行, 连接, 连"
    ),
    Act.USE: "use, using, used, usage, call, rely on, depend on, reach for, shell out to, 使用, 用, 调用, 采用, 引用",
    Act.WRITE: "import, say, mention, hardcode, hard-code, leave, 导入, 出现, 提到, 硬编码, 写死, 留, 留下",
    Act.SKIP: "skip, disable, xfail, comment out, 跳过, 禁用, 注释掉",
    Act.COMMIT: "check in",
}
# Verbs that mean little where another follows: "make changes".
LIGHT_VERBS = "make, apply, write, introduce"
# With no object of their own, these are no ban on changes: "don't break anything".
ABSTRACT_VERBS = (
    "break, mess up, patch, restructure, rework, redesign, reorganize, reorganise, refactor, rewrite, weaken, "
    "replace, upgrade, make, put, include, 破坏, 重构, 重写"
)
# To "write code" is to change it.
WRITING_VERBS = "write, 写, 编写"
# Objects that do not narrow an operation ("push the fix"), as the lexicon spells them.
OBJECTS_OF_OPERATIONS = "fix, pr, sit, application, servic, server, result, git, commit, process, environment, python"
# Topics whose adjectives cannot be looked for in a path.
NEVER_NARROWED = "dependencies, attribution, emoji, message, reply, api, activate, print, console.log"

PREPOSITIONS = (
    "in, inside, within, under, underneath, below, beneath, into, to, on, onto, from, of, at, against, with, via, "
    "through, 在, 往, 向, 到, 对, 给, 从, 通过"
)
PURPOSES = "for, in order to, 来"
# Chinese puts these after a place.
POSTPOSITIONS = "里, 里面, 下, 下面, 中, 内, 上, 底下, 之内, 以内"
EXCEPTIONS = (
    "except, except for, other than, with the exception of, apart from, aside from, besides, outside, outside of, "
    "beyond, but, excluding, 除了, 除"
)
EXCEPTIONS_AFTER = "以外, 之外, 外"
CONJUNCTIONS = (
    "or, and, nor, 也不要, 也别, 也不许, 也不能, 也不, and/or, &, including, 或, 或者, 和, 与, 及, 以及, 跟, 还有, 并"
)
EXAMPLES = "like, such as, e.g, for example, 比如, 例如"
EVERYTHING = (
    "anything, everything, something, nothing, file, code, codebase, source code, repo, repository, project, stuff, "
    "thing, "
)
EVERYTHING += (
    "this repo, this repository, this project, this codebase, 这个项目, 这个仓库, work, working tree, disk, a line, "
    "文件, 代码, 东西, 内容, 仓库, 项目, 源码, 代码库"
)
CONTAINERS = "folder, directory, dir, module, package, subtree, tree, subfolder, 目录, 文件夹, 模块, 包"
OTHERS = "other, else, elsewhere, another, the rest, unrelated, 其他, 其它, 别的, 其余"
PRONOUNS = "it, them, that, this, those, these, there, they, that one, one, 它, 它们, 这个, 那个, 这些, 那些, 那里"
FILLERS = (
    "the, a, an, goes, what, 谁, any, all, every, each, some, my, our, your, its, their, his, her, you, me, i, we, "
    "us, yourself, own, please, pls, plz, thanks, thx, ok, okay, ever, even, again, anymore, either, too, also, just, "
    "only, still, really, at all, whatsoever, by hand, manually, directly, straight, automatically, on your own, "
    "by yourself, here, anywhere, now, today, tonight, ahead, go, start, begin, try to, attempt to, do, does, doing, "
    "be, is, are, was, been, being, get, new, extra, additional, more, further, single, whole, entire, current, "
    "actual, plain, bare, raw, kind of, sort of, in any way, for any reason, under any circumstances, no matter what, "
    "period, though, tho, first, itself, themselves, up, keep, remain, stay, if, when, before, after, until, till, "
    "while, during, 之前, always, never, not, don't, dont, no, must, should, will, would, can, may, need, want, have, "
    "has, so, as, by, then, line, statement, trailer, footer, flag, option, word, phrase, string, keyword, tool, cli, "
    "branch, remote, origin, upstream, github, version control, contents, function, method, class, going forward, "
    "from now on, failing, you're, i'm, going to, about to, end up, direct, unapproved, automatic, cheat, invocation, "
    "record, perform, initiative, accord, proceed with, at all times, of any kind, from this machine, "
    "on this machine, somewhere, 的, 了, 吧, 啊, 呀, 哦, 哈, 嘛, 呢, 把, 将, 被, 都, 也, 再, 就, 去, 请, 你, 我, "
    "我们, 任何, 所有, 一切, 全部, 每个, 每次, 新, 新的, 直接, 手动, 手工, 自己, 自动, 自行, 擅自, 随便, 随意, 私自, "
    "一律, 一下, 一个, 一遍, 一次, 一份, 千万, 绝对, 一定, 必须, 要, 不要, 别, 不, 先, 做, 进行, 额外, 当前, 这里, "
    "分支, 远程, 远端, 远程仓库, 函数, 方法, 参数, 字样, 之类, 这种, 这类, 是, 有, 得, 能, 只, 开始, 永远, 始终, "
    "一行, 一点, 好, 掉, 本, 该, 地, 主动, 相关, 有关, operation, 操作, 工具, 语句, 急着, 凡是, 现在, 帮我, 替我"
)

# Words that mean the same, under the first one's name. A Chinese entry lets an English summary keep a Chinese rule,
# and keeps a longer word from being read as a shorter one inside it.
SYNONYMS = (
    "existing, already there, old, 原, pre-existing, original, 现有, 已有, 原有, 现存, 旧, 老; main, 主分支, 主干; "
    "user, 用户; order, 订单; payment, pay, 支付, 付款; billing, 计费, 账单; auth, authentication, 认证, 鉴权; "
    "login, 登录; log, logging, logger, 日志; cache, 缓存; data, 数据; script, 脚本; service, 服务; server, 服务器; "
    "component, 组件; page, 页面; route, 路由; model, 模型; field, 字段; table, 表; index, 索引; variable, 变量; "
    "global, globally, 全局; type, 类型; version, 版本; version, 版本号; error, exception, 错误, 异常, 报错; "
    "swallow, suppress, silence, 吞, 吞掉; legacy, 遗留; core, 核心; small, tiny, minimal, atomic, focused, 小, 最小; "
    "short, brief, concise, terse, succinct, 简短, 简洁, 简练, 短; simple, 简单; compatible, compatibility, compat, "
    "兼容, 兼容性; backward, backwards, 向后, 向下; style, convention, 风格, 规范; "
    "behavior, behaviour, functionality, semantics, 行为, 功能; logic, 逻辑; business, 业务; "
    "name, naming, 命名, 名字, 名称; format, formatting, 格式; indent, indentation, 缩进; "
    "hint, annotation, annotate, 注解, 标注; docstring, 文档字符串; guess, assume, speculate, 猜, 猜测; "
    "invent, fabricate, make up, 编造; explain, explanation, 解释; apologize, apologise, apology, 道歉; "
    "performance, 性能; security, 安全; async, 异步; sync, 同步; thread, 线程; recursion, recursive, 递归; "
    "regex, regular expression, 正则; return, 返回; value, 值; output, 输出; input, 输入; path, 路径; port, 端口; "
    "timeout, 超时; environment, env, 环境; staging, 预发; local, locally, 本地; container, 容器; image, 镜像; "
    "template, 模板; translation, 翻译; permission, 权限; cluster, 集群; follow, obey, adhere, 遵循, 遵守; "
    "dynamic, 动态; animation, 动画; start up, 启动; driver, 驱动; activity, 活动; application, app, 应用; "
    "common, 通用; role, 作用; cost, 费用; recommend, 推荐; load, 加载; encrypt, 加密; download, 下载; upload, 上传; "
    "context, 上下文; middleware, 中间件; center, 中心; memory, 内存; internal, 内部; external, 外部; "
    "foreign key, 外键; object, 对象; expire, 到期; encapsulate, 封装; suggest, suggestion, 建议; improve, 改进; "
    "form, 表单; list, 列表; button, 按钮; problem, issue, bug, 问题; query, 查询; optimize, optimise, speed up, "
    "faster, 优化; source, 来源; original, 原来; amount, money, 金额; float, 浮点, 浮点数; time, 时间; "
    "timezone, 时区; sequence, 顺序; structure, 结构; layout, 布局; public, 公共, 公开, 对外; private, 私有; "
    "inventory, 库存; report, 报表, 报告; export, 导出; search, 搜索; check, 检查; fix, 修复, 修; client, 客户端; "
    "ticket, 工单"
)

# Words for talking to the user, which leave "in French" a rule about replies.
TALK = (
    "talk, speak, communicate, chat, explain, back, summary, message, 交流, 沟通, 说话, 对话, 全程, 统一, 简体, 繁体, "
    "说, 讲, 以, 保持"
)
# Words for taking a rule back, which say nothing of which rule.
REVOKING = (
    "forget, ignore, disregard, scratch, scrap, mind, take, back, what, said, told, about, earlier, before, last, "
)
REVOKING += (
    "previous, rule, ban, restriction, instruction, constraint, lift, cancel, drop, longer, hold, apply, rescind, "
    "revoke, withdraw, waive, retract, void, consider, any more, 刚才, 之前, 前面, 说, 作废, 取消, 解除, 限制, 规则, "
    "要求, 那条, 不算, 当, 没, 话, 那"
)
# "No need to ask" takes back only a rule that waits for approval.
ASKING = "ask, check, confirm"
# To ask for one operation is to allow those that it needs.
IMPLIED_OPERATIONS = {
    "pull request": ("branch", "stage", "commit", "push"),
    "push": ("stage", "commit"),
    "commit": ("stage", "commit"),
    "force push": ("push",),
    "amend": ("stage", "commit"),
}
# A step with one of these is a backup.
COPYING = "backup, copy, snapshot, dump"
# "In production code" is anywhere but in the tests.
SOURCE_CODE = "production, library, source, application, query"
# They add nothing to the name before them: "the version number", "the seed script".
GENERIC_NOUNS = "number, value, setting, default, script"
LANGUAGES = {
    "chinese": "chinese, mandarin, 中文, 汉语, 普通话",
    "english": "english, 英文, 英语",
    "japanese": "japanese, 日语, 日文",
    "korean": "korean, 韩语, 韩文",
    "russian": "russian, 俄语",
    "spanish": "spanish, 西班牙语",
    "french": "french, 法语",
    "german": "german, 德语",
    "portuguese": "portuguese, 葡萄牙语",
    "italian": "italian, 意大利语",
    "dutch": "dutch, 荷兰语",
}
# The letters of the languages that do not use Latin ones.
SCRIPTS = {"chinese": "一-鿿", "japanese": "぀-ヿ一-鿿", "korean": "가-힯", "russian": "Ѐ-ӿ"}
# Common words that show a text in Latin letters to be English.
ENGLISH_SIGNS = "the and is are was were to of that this with have has it i i've i'll now you not for be all from"
